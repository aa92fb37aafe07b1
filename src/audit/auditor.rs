//! Audits one process: reads it, builds its graph, runs the rules and summarises it for the estate.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use super::analysis::Analysis;
use super::evaluation::Engine;
use super::finding::{Finding, Severity};
use super::outcome::{Audit, Sort, Withheld};
use super::rules::{PROPERTIES, RuleSet};
use super::summary::Summary;
use super::timings::Timings;
use super::{coverage, findings, merging, stack};
use crate::datalog::Set;
use crate::model::{self, Definitions, Library, Loader, Process, Profile};
use crate::syntax::{InputError, Xml};
use crate::xcfg::{self, Xcfg};

/// Reads and audits processes, and caches the files that they share.
pub struct Auditor {
    pub(super) library: Library,
    /// If None, the profile is detected for each process.
    profile: Option<Profile>,
    pub engine: Engine,
    /// Whether to time each rule file apart. Otherwise their time counts towards the findings.
    pub times_rules: bool,
}

/// A hook that runs on each process of an estate before its rules do, to add the input facts of a query.
pub type Prepare<'a> = &'a (dyn Fn(&mut Analysis<'_>) -> Result<(), InputError> + Sync);

impl Auditor {
    pub fn new(loader: impl Loader + 'static, profile: Option<Profile>) -> Self {
        Auditor { library: Library::new(Box::new(loader)), profile, engine: Engine::Compiled, times_rules: false }
    }

    pub fn read(&self, path: &Path) -> Result<Xml, InputError> {
        self.library.loader.read(path).map(Xml::new)
    }

    /// Audits `xml` as the file at `path`, without the estate rules. Also returns the summary, if those rules need one.
    pub fn audit_alone(&self, path: &Path, xml: &Xml, rules: &RuleSet) -> Result<(Audit, Option<Summary>), InputError> {
        let mut timings = Timings::start();
        self.with_process(path, xml, rules, |process| {
            timings.lap("read");
            let graph = xcfg::lower(process);
            timings.lap("lower");
            Set::with_own_store(|| self.run(path, &graph, rules, timings))
        })
    }

    /// Runs only what the estate needs of the process.
    pub fn summarise(
        &self,
        path: &Path,
        xml: &Xml,
        rules: &RuleSet,
        prepare: Prepare<'_>,
    ) -> Result<Summary, InputError> {
        self.with_graph(path, xml, rules, |graph| {
            let mut analysis = Analysis::of_files(graph, rules, summary_files(rules), &rules.query.summary);
            prepare(&mut analysis)?;
            analysis.derive(self.engine, |_| {})?;
            Ok(Summary::new(path, &analysis, &self.library))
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
        stack::isolated("the process", || look(&model::read_process(xml, path, self.profile, &self.library, &assume)?))
    }

    /// Far quicker than [`Auditor::with_process`], since it reads no activity and no map.
    pub fn definitions(&self, path: &Path, xml: &Xml) -> Result<Definitions, InputError> {
        stack::isolated("the process", || model::read_definitions(xml, path, self.profile, &self.library))
    }

    pub fn with_graph<T: Send>(
        &self,
        path: &Path,
        xml: &Xml,
        rules: &RuleSet,
        look: impl FnOnce(&Xcfg<'_>) -> Result<T, InputError> + Send,
    ) -> Result<T, InputError> {
        self.with_process(path, xml, rules, |process| look(&xcfg::lower(process)))
    }

    fn run(
        &self,
        path: &Path,
        graph: &Xcfg<'_>,
        rules: &RuleSet,
        mut timings: Timings,
    ) -> Result<(Audit, Option<Summary>), InputError> {
        let (process, query) = (graph.process, &rules.query);
        let is_summarised = !query.is_empty() && (query.needs_everything || process.definitions.project.is_some());
        let files =
            rules.chosen_for(process).map(|rule| rule.file).chain(summary_files(rules).filter(|_| is_summarised));
        let mut analysis = Analysis::of_files(graph, rules, files, if is_summarised { &query.summary } else { &[] });
        timings.lap("facts");
        analysis.derive(self.engine, |file| {
            if self.times_rules {
                timings.lap(rules.stage_of(file));
            }
        })?;
        let findings = findings::collect(&analysis, rules.chosen_for(process));
        let properties = if process.is_mediator { [None; 3] } else { verdicts(&findings, rules) };
        let coverage = coverage::of(&analysis, &findings);
        let summary = is_summarised.then(|| Summary::new(path, &analysis, &self.library));
        let mut audit = Audit {
            copies: 0,
            sort: if process.is_mediator { Sort::Mediator } else { Sort::Process },
            path: self.library.identity(path),
            identity: BuildHasherDefault::<DefaultHasher>::default().hash_one(process.identity()),
            name: process.root.name.clone().unwrap_or_default(),
            source: process.source.clone(),
            directives: model::directives(process.root_element()),
            imports: Vec::new(),
            properties,
            coverage,
            findings: merging::merged(findings),
            withheld: Withheld::default(),
            timings,
        };
        process.documents().for_each(|file| audit.depend_on(file));
        audit.timings.lap("findings");
        Ok((audit, summary))
    }
}

fn summary_files(rules: &RuleSet) -> impl Iterator<Item = usize> {
    rules.query.summary.iter().map(|&relation| rules.program.relations[relation].file)
}

fn verdicts(findings: &[Finding], rules: &RuleSet) -> [Option<bool>; 3] {
    let loud = || findings.iter().filter(|finding| finding.severity > Severity::Note);
    std::array::from_fn(|index| {
        let pack = PROPERTIES[index].pack;
        let is_established = rules.runs_all_of(pack) && !loud().any(|finding| finding.rule.obscures[index]);
        if loud().any(|finding| finding.rule.pack == pack) { Some(false) } else { is_established.then_some(true) }
    })
}
