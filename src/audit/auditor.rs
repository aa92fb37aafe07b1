//! From a file to its audit.

use std::path::Path;

use super::analysis::{Analysis, Engine};
use super::outcome::{Audit, Finding, Severity, Withheld};
use super::rules::{PROPERTIES, RuleSet};
use super::timings::Timings;
use super::{coverage, findings, merging, stack};
use crate::datalog::Set;
use crate::model::{self, Library, Loader, Process, Profile};
use crate::syntax::{InputError, Xml};
use crate::xcfg::{self, Xcfg};

/// Reads processes, and keeps the files around them for the next one.
pub struct Auditor {
    library: Library,
    /// Without one, each process gets the profile that it seems to be written for.
    profile: Option<Profile>,
    pub engine: Engine,
}

impl Auditor {
    pub fn new(loader: impl Loader + 'static, profile: Option<Profile>) -> Self {
        Auditor { library: Library::new(Box::new(loader)), profile, engine: Engine::Compiled }
    }

    pub fn read(&self, path: &Path) -> Result<Xml, InputError> {
        self.library.loader.read(path).map(Xml::new)
    }

    /// Audits a text as if it were the file at this path.
    pub fn audit(&self, path: &Path, xml: &Xml, rules: &RuleSet) -> Result<Audit, InputError> {
        self.audit_then(path, xml, rules, |audit, _| Ok(audit))
    }

    /// The same, and goes on with the graph still at hand.
    pub fn audit_then<T: Send>(
        &self,
        path: &Path,
        xml: &Xml,
        rules: &RuleSet,
        then: impl FnOnce(Audit, &Xcfg<'_>) -> Result<T, InputError> + Send,
    ) -> Result<T, InputError> {
        let mut timings = Timings::start();
        self.with_process(path, xml, rules, |process| {
            timings.lap("read");
            let graph = xcfg::lower(process);
            timings.lap("lower");
            then(Set::with_own_store(|| self.run(&graph, rules, timings))?, &graph)
        })
    }

    pub fn with_process<T: Send>(
        &self,
        path: &Path,
        xml: &Xml,
        rules: &RuleSet,
        look: impl FnOnce(&Process) -> Result<T, InputError> + Send,
    ) -> Result<T, InputError> {
        let assume = |profile, is_legacy| rules.assumptions.get(profile, is_legacy);
        stack::isolated(|| look(&model::read_process(xml, path, self.profile, &self.library, &assume)?))
    }

    fn run(&self, graph: &Xcfg<'_>, rules: &RuleSet, mut timings: Timings) -> Result<Audit, InputError> {
        let (process, mut analysis) = (graph.process, Analysis::new(graph, rules));
        timings.lap("facts");
        analysis.derive(self.engine, |file| timings.lap(rules.stage_of(file)))?;
        let findings = findings::collect(&analysis);
        let properties = if process.is_mediator { [None; 3] } else { verdicts(&findings, rules) };
        let coverage = coverage::of(&analysis, &findings);
        let findings = merging::merged(findings);
        timings.lap("findings");
        Ok(Audit {
            copies: 0,
            is_mediator: process.is_mediator,
            name: process.root.name.clone().unwrap_or_default(),
            source: process.source.clone(),
            directives: model::directives(process.root_element()),
            imports: process.documents().cloned().collect(),
            properties,
            coverage,
            findings,
            withheld: Withheld::default(),
            timings,
        })
    }
}

fn verdicts(findings: &[Finding], rules: &RuleSet) -> [Option<bool>; 3] {
    let loud = || findings.iter().filter(|finding| finding.severity > Severity::Note);
    std::array::from_fn(|index| {
        let pack = PROPERTIES[index].pack;
        let is_established = rules.runs_all_of(pack) && !loud().any(|finding| finding.rule.obscures[index]);
        if loud().any(|finding| finding.rule.pack == pack) { Some(false) } else { is_established.then_some(true) }
    })
}
