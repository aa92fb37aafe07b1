//! Audits one process: reads it, builds its graph, runs the rules and summarises it for the estate.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use super::analysis::Analysis;
use super::evaluation::BackEnd;
use super::finding::{Finding, Severity};
use super::outcome::{Audit, FileKind, Verdicts, Withheld};
use super::reuse::Reuse;
use super::rule::PROPERTIES;
use super::rules::RuleSet;
use super::summary::{Summary, Tables};
use super::timings::Timings;
use super::{coverage, findings, merging, stack};
use crate::datalog::Set;
use crate::facts;
use crate::model::{self, Definitions, Library, Loader, Process, Profile};
use crate::syntax::{InputError, Xml};
use crate::xcfg::{self, Xcfg};

/// Reads and audits processes, and caches the files that they share.
pub struct Auditor {
    pub(super) library: Library,
    /// If None, the profile is detected for each process.
    profile: Option<Profile>,
    pub back_end: BackEnd,
    /// Whether to time each rule file apart. Otherwise their time counts towards the findings.
    pub times_rules: bool,
}

/// A hook that runs on each process of an estate before its rules do, to add the input facts of a query.
pub type Prepare<'a> = &'a (dyn Fn(&mut Analysis<'_>) -> Result<(), InputError> + Sync);

impl Auditor {
    pub fn new(loader: impl Loader + 'static, profile: Option<Profile>) -> Self {
        Auditor { library: Library::new(Box::new(loader)), profile, back_end: BackEnd::Compiled, times_rules: false }
    }

    pub fn read(&self, path: &Path) -> Result<Xml, InputError> {
        self.library.loader.read(path).map(Xml::new)
    }

    /// Audits `xml` as the file at `path`, without the estate rules. Also returns the summary, if those rules need one.
    /// `reuse` has the verdicts of earlier processes under the same rules, and is worth giving if this may be a copy.
    pub fn audit_alone(
        &self,
        path: &Path,
        xml: &Xml,
        rules: &RuleSet,
        reuse: Option<&Reuse>,
    ) -> Result<(Audit, Option<Summary>), InputError> {
        let mut timings = Timings::start();
        self.with_process(path, xml, rules, |process| {
            let identity = BuildHasherDefault::<DefaultHasher>::default().hash_one(process.identity());
            timings.lap("read");
            let mut verdicts = match reuse.and_then(|it| it.find(identity, process)) {
                Some(verdicts) => verdicts,
                None => {
                    let verdicts = self.judge(process, rules, &mut timings)?;
                    reuse.inspect(|it| it.keep(identity, process, &verdicts));
                    verdicts
                }
            };
            let summary = verdicts.summary.take().map(|tables| Summary::new(path, process, tables, &self.library));
            Ok((self.conclude(path, process, identity, verdicts, rules, timings), summary))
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
        self.summarise_by(&rules.query.summary, path, xml, rules, prepare)
    }

    /// A summary with only the calls, which is enough to find the callees.
    pub fn summarise_calls(&self, path: &Path, xml: &Xml, rules: &RuleSet) -> Result<Summary, InputError> {
        self.summarise_by(&[rules.built_in_relation("invokes", 4)?], path, xml, rules, &|_| Ok(()))
    }

    fn summarise_by(
        &self,
        relations: &[usize],
        path: &Path,
        xml: &Xml,
        rules: &RuleSet,
        prepare: Prepare<'_>,
    ) -> Result<Summary, InputError> {
        // Reading maps takes a third of the time, and the built-in rules on the estate ask nothing about them.
        let schedule = rules.schedule(files_of(relations, rules).collect(), relations);
        let follows_maps = rules.may_ask_anything() || facts::show_maps(&schedule.wanted);
        self.with_model(path, xml, rules, follows_maps, |process| {
            let graph = &xcfg::lower(process);
            let mut analysis = Analysis::of_files(graph, rules, files_of(relations, rules), relations);
            prepare(&mut analysis)?;
            analysis.derive(self.back_end, |_| {})?;
            Ok(Summary::new(path, process, Tables::of(&analysis), &self.library))
        })
    }

    pub fn with_process<T: Send>(
        &self,
        path: &Path,
        xml: &Xml,
        rules: &RuleSet,
        look: impl FnOnce(&Process) -> Result<T, InputError> + Send,
    ) -> Result<T, InputError> {
        self.with_model(path, xml, rules, true, look)
    }

    fn with_model<T: Send>(
        &self,
        path: &Path,
        xml: &Xml,
        rules: &RuleSet,
        follows_maps: bool,
        look: impl FnOnce(&Process) -> Result<T, InputError> + Send,
    ) -> Result<T, InputError> {
        let assume = |profile, is_legacy| rules.assumptions.get(profile, is_legacy);
        let read = || model::read_process(xml, path, self.profile, &self.library, &assume, follows_maps);
        stack::isolated("the process", || look(&read()?))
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

    fn judge(&self, process: &Process, rules: &RuleSet, timings: &mut Timings) -> Result<Verdicts, InputError> {
        let (graph, query) = (xcfg::lower(process), &rules.query);
        timings.lap("lower");
        let is_summarised = !query.is_empty() && (query.needs_everything || process.definitions.project.is_some());
        let summary = if is_summarised { &query.summary[..] } else { &[] };
        let files = rules.chosen_for(process).map(|rule| rule.file).chain(files_of(summary, rules));
        Set::with_own_store(|| {
            let mut analysis = Analysis::of_files(&graph, rules, files, summary);
            timings.lap("facts");
            analysis.derive(self.back_end, |file| {
                if self.times_rules {
                    timings.lap(rules.stage_of(file));
                }
            })?;
            let findings = findings::collect(&analysis, rules.chosen_for(process));
            Ok(Verdicts {
                not_checked: coverage::not_checked(&analysis, &findings),
                lost_precision: coverage::lost_precision(&analysis),
                summary: is_summarised.then(|| Tables::of(&analysis)),
                findings,
            })
        })
    }

    fn conclude(
        &self,
        path: &Path,
        process: &Process,
        identity: u64,
        Verdicts { findings, not_checked, lost_precision, .. }: Verdicts,
        rules: &RuleSet,
        timings: Timings,
    ) -> Audit {
        let mut audit = Audit {
            copies: 0,
            sort: if process.is_mediator { FileKind::Mediator } else { FileKind::Process },
            path: self.library.identity(path),
            identity,
            name: process.root.name.clone().unwrap_or_default(),
            source: process.source.clone(),
            directives: model::directives(process.root_element()),
            imports: Vec::new(),
            properties: if process.is_mediator { [None; 3] } else { properties(&findings, rules) },
            coverage: coverage::of(process, not_checked, lost_precision),
            findings: merging::merged(findings),
            withheld: Withheld::default(),
            timings,
        };
        process.documents().for_each(|file| audit.depend_on(file));
        audit.timings.lap("findings");
        audit
    }
}

fn files_of(relations: &[usize], rules: &RuleSet) -> impl Iterator<Item = usize> {
    relations.iter().map(|&relation| rules.program.relations[relation].file)
}

fn properties(findings: &[Finding], rules: &RuleSet) -> [Option<bool>; 3] {
    let loud = || findings.iter().filter(|finding| finding.severity > Severity::Note);
    std::array::from_fn(|index| {
        let pack = PROPERTIES[index].pack;
        let is_established = rules.runs_all_of(pack) && !loud().any(|finding| finding.rule.obscures[index]);
        if loud().any(|finding| finding.rule.pack == pack) { Some(false) } else { is_established.then_some(true) }
    })
}
