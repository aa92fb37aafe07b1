//! Runs the chosen rules on the facts, and turns their tuples into findings.

mod analysis;
mod chain;
pub mod comparison;
mod confirmation;
mod coverage;
pub mod expectations;
pub mod explanation;
mod findings;
mod fingerprint;
mod merging;
mod outcome;
mod places;
mod rules;
pub mod stages;

use std::path::Path;

pub use analysis::{Analysis, Engine};
pub use confirmation::{Claim, Confirmation, Moment, Outcome, Trace};
pub use findings::collect as findings;
pub use outcome::*;
pub use rules::{PROPERTIES, Preset, Rule, RuleSet};

use crate::bpel::{self, Imports, InputError, Loader, Process, Profile};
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
    pub engine: Engine,
}

impl<'a> Auditor<'a> {
    pub fn new(loader: &'a dyn Loader, profile: Option<Profile>) -> Self {
        Auditor { loader, profile, imports: Imports::default(), engine: Engine::Compiled }
    }

    pub fn read(&self, path: &Path) -> Result<Source, InputError> {
        bpel::decode(&self.loader.read(path).map_err(|error| InputError::unreadable(&error))?)
    }

    pub fn audit(&mut self, path: &Path, rules: &RuleSet) -> Result<Audit, InputError> {
        self.audit_source(path, self.read(path)?, rules)
    }

    /// Audits a text as if it were the file at this path.
    pub fn audit_source(&mut self, path: &Path, source: Source, rules: &RuleSet) -> Result<Audit, InputError> {
        let engine = self.engine;
        let (findings, coverage, imports) = self.inspect(path, &source, |graph| {
            let analysis = Analysis::new(graph, rules).derived(engine)?;
            let findings = findings::collect(&analysis);
            let coverage = coverage::of(&analysis, &findings);
            Ok((findings, coverage, graph.process.definitions.files.clone()))
        })?;
        let verdict = |pack: &str| {
            let is_loud = |finding: &Finding| finding.rule.pack == pack && finding.severity > Severity::Note;
            if findings.iter().any(is_loud) { Some(false) } else { rules.runs_all_of(pack).then_some(true) }
        };
        let properties = PROPERTIES.map(|property| verdict(property.pack));
        Ok(Audit { source, imports, properties, coverage, findings: merging::merged(findings) })
    }

    pub fn inspect<T: Send>(
        &mut self,
        path: &Path,
        source: &Source,
        look: impl FnOnce(&Xcfg<'_>) -> Result<T, InputError> + Send,
    ) -> Result<T, InputError> {
        self.with_process(path, source, |process| look(&xcfg::lower(process)))
    }

    /// Reads a process and looks at it, on a thread of its own that has a deep stack and a fresh store of sets.
    pub fn with_process<T: Send>(
        &mut self,
        path: &Path,
        source: &Source,
        look: impl FnOnce(&Process) -> Result<T, InputError> + Send,
    ) -> Result<T, InputError> {
        let work = || look(&bpel::read_process(source, path, self.profile, &mut self.imports, self.loader)?);
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            let thread = thread.map_err(|error| InputError::new(format!("cannot start the analysis: {error}")))?;
            thread.join().unwrap_or_else(|_| Err(InputError::new("the analysis failed, which is a bug in bpel-audit")))
        })
    }
}
