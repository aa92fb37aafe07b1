//! Runs the chosen rules on the facts, and turns their tuples into findings.

mod analysis;
pub mod baseline;
mod chain;
pub mod comparison;
mod confirmation;
mod coverage;
pub mod data_flow;
pub mod expectations;
pub mod explanation;
mod findings;
mod fingerprint;
mod merging;
mod outcome;
mod places;
mod precision;
mod rules;
pub mod stack;
pub mod suppression;
mod timings;

use std::path::Path;

pub use analysis::{Analysis, Engine};
pub use confirmation::{Claim, Confirmation, Moment, Outcome, Trace};
pub use findings::collect as findings;
pub use fingerprint::Fingerprint;
pub use outcome::*;
pub use rules::{PROPERTIES, Preset, Rule, RuleSet};
pub use timings::Timings;

use crate::bpel::{self, Imports, InputError, Loader, Process, Profile};
use crate::source::Source;
use crate::xcfg::{self, Xcfg};

/// Reads processes, and keeps their imports for the next one.
pub struct Auditor {
    loader: Box<dyn Loader>,
    /// Without one, each process gets the profile that it seems to be written for.
    profile: Option<Profile>,
    imports: Imports,
    pub engine: Engine,
}

impl Auditor {
    pub fn new(loader: impl Loader + 'static, profile: Option<Profile>) -> Self {
        Auditor { loader: Box::new(loader), profile, imports: Imports::default(), engine: Engine::Compiled }
    }

    pub fn read(&self, path: &Path) -> Result<Source, InputError> {
        self.loader.read(path)
    }

    pub fn audit(&self, path: &Path, rules: &RuleSet) -> Result<Audit, InputError> {
        self.audit_source(path, &self.read(path)?, rules)
    }

    /// Audits a text as if it were the file at this path.
    pub fn audit_source(&self, path: &Path, source: &Source, rules: &RuleSet) -> Result<Audit, InputError> {
        let mut timings = Timings::start();
        self.with_process(path, source, |process| {
            timings.lap("read");
            let graph = xcfg::lower(process);
            timings.lap("lower");
            let mut analysis = Analysis::new(&graph, rules);
            timings.lap("facts");
            analysis.derive(self.engine, |unit| timings.lap(rules.stage_of(unit)))?;
            let findings = findings::collect(&analysis);
            let (properties, coverage) = (verdicts(&findings, rules), coverage::of(&analysis, &findings));
            let (imports, findings) = (process.definitions.files.clone(), merging::merged(findings));
            timings.lap("findings");
            let (name, withheld) = (process.root.name.clone().unwrap_or_default(), Withheld::default());
            Ok(Audit { name, source: source.clone(), imports, properties, coverage, findings, withheld, timings })
        })
    }

    pub fn inspect<T: Send>(
        &self,
        path: &Path,
        source: &Source,
        look: impl FnOnce(&Xcfg<'_>) -> Result<T, InputError> + Send,
    ) -> Result<T, InputError> {
        self.with_process(path, source, |process| look(&xcfg::lower(process)))
    }

    pub fn with_process<T: Send>(
        &self,
        path: &Path,
        source: &Source,
        look: impl FnOnce(&Process) -> Result<T, InputError> + Send,
    ) -> Result<T, InputError> {
        stack::isolated(|| look(&bpel::read_process(source, path, self.profile, &self.imports, &*self.loader)?))
    }
}

fn verdicts(findings: &[Finding], rules: &RuleSet) -> [Option<bool>; 3] {
    PROPERTIES.map(|property| {
        let is_loud = |finding: &Finding| finding.rule.pack == property.pack && finding.severity > Severity::Note;
        if findings.iter().any(is_loud) { Some(false) } else { rules.runs_all_of(property.pack).then_some(true) }
    })
}
