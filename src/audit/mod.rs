//! Runs the chosen rules on the facts, and turns their tuples into findings.

mod analysis;
mod chain;
mod findings;
mod fingerprint;
mod outcome;
mod rules;
pub mod stages;

use std::path::Path;

pub use analysis::Analysis;
pub use outcome::*;
pub use rules::{PROGRAM, PROPERTIES, Preset, RULES, Rule, select};

use crate::bpel::{self, Imports, InputError, Loader, Origin, Process, Profile};
use crate::source::Source;
use crate::xcfg::{self, Xcfg};

/// Enough for the deepest nesting that the limits allow. Only the pages that are touched take memory.
const STACK_BYTES: usize = 512 << 20;

/// Reads processes, and keeps their imports for the next one.
pub struct Auditor<'a> {
    loader: &'a dyn Loader,
    /// Without one, each process gets the profile that it seems to be written for.
    profile: Option<Profile>,
    imports: Imports,
}

impl<'a> Auditor<'a> {
    pub fn new(loader: &'a dyn Loader, profile: Option<Profile>) -> Self {
        Auditor { loader, profile, imports: Imports::default() }
    }

    pub fn audit(&mut self, path: &Path, rules: &[&'static Rule]) -> Result<Audit, InputError> {
        let (source, (findings, coverage)) = self.inspect(path, |source, graph| {
            let analysis = Analysis::new(graph, rules.iter().map(|rule| rule.unit), &[]).derived();
            (findings::collect(&analysis, source, rules), coverage(source, graph.process))
        })?;
        let verdict = |pack: &str| {
            let is_loud = |finding: &Finding| finding.rule.pack == pack && finding.severity > Severity::Note;
            let ran_whole = RULES.iter().filter(|rule| rule.pack == pack).all(|rule| rules.contains(&rule));
            if findings.iter().any(is_loud) { Some(false) } else { ran_whole.then_some(true) }
        };
        let properties = PROPERTIES.map(|property| verdict(property.pack));
        Ok(Audit { source, properties, coverage, findings })
    }

    /// Lowers a process and looks at its graph, on a thread of its own that has a deep stack and a fresh store of sets.
    pub fn inspect<T: Send>(
        &mut self,
        path: &Path,
        look: impl FnOnce(&Source, &Xcfg<'_>) -> T + Send,
    ) -> Result<(Source, T), InputError> {
        let bytes =
            self.loader.read(path).map_err(|error| InputError::new(format!("cannot read the file: {error}")))?;
        let source = bpel::decode(&bytes)?;
        let work = || {
            let process = bpel::read_process(&source, path, self.profile, &mut self.imports, self.loader)?;
            Ok(look(&source, &xcfg::lower(&process)))
        };
        let result = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            let thread = thread.map_err(|error| InputError::new(format!("cannot start the analysis: {error}")))?;
            thread.join().unwrap_or_else(|_| Err(InputError::new("the analysis failed, which is a bug in bpel-audit")))
        });
        Ok((source, result?))
    }
}

fn coverage(source: &Source, process: &Process) -> Coverage {
    let gap = |gap: &bpel::Gap| NotUnderstood {
        what: gap.what.clone(),
        line: source.line_of(gap.span.start),
        is_import: gap.is_import,
    };
    let declared = process.variables.iter().filter(|variable| variable.origin != Origin::External);
    let undefined = declared.filter(|variable| !process.definitions.defines(&variable.content));
    Coverage {
        profile: Some(process.profile.name()),
        not_understood: process.not_understood.iter().map(gap).collect(),
        undefined_variables: undefined.map(|variable| variable.name.clone()).collect(),
    }
}
