//! The built-in rules together with a user's, and choosing among them.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::assumptions::ByEngine;
use super::query::{self, Query};
use super::rule::{Preset, Rule, UNUSED_SUPPRESSION};
use super::sources::{self, Additions};
use crate::datalog::compiler::program::Relation;
use crate::datalog::compiler::roles::{Level as Severity, Role};
use crate::datalog::compiler::strata::Recursion;
use crate::datalog::compiler::{Program, RuleError, suggestion};
use crate::datalog::interpreter::Plan;
use crate::model::{Memo, Process};
use crate::syntax::InputError;

pub struct RuleSet {
    pub program: Program,
    /// Ordered by pack, and then by file.
    pub all: Vec<Arc<Rule>>,
    /// The user's severity overrides, by rule id or pack name.
    pub severities: BTreeMap<String, Severity>,
    /// Whether a library file has been overridden, in which case the compiled ascent programs cannot be used.
    pub(super) has_overrides: bool,
    pub(super) assumptions: ByEngine,
    pub(super) recursion: Recursion,
    /// What the chosen rules, and the relations passed to `asking`, need of the estate.
    pub(super) query: Query,
    /// The relations that are marked `#[unchecked]`.
    pub(super) unchecked: Vec<usize>,
    /// Whether `unused-suppression` runs. It does beside any choice of rules, unless it is ignored.
    pub(super) judges_comments: bool,
    is_chosen: Vec<bool>,
    /// By file: whether it runs on the estate.
    runs_on_estate: Vec<bool>,
    /// The interpreter's plan for each file, built on first use.
    plans: Vec<OnceLock<Plan>>,
    /// By the files and the relations that were asked for, which are the same for most processes.
    schedules: Memo<[Vec<usize>; 2], Arc<Schedule>>,
}

/// The rule files to run on a process, in order.
pub(super) struct Schedule {
    pub files: Vec<usize>,
    /// By relation: whether it must be stored.
    pub wanted: Vec<bool>,
}

impl RuleSet {
    /// The built-in rules, with the default preset chosen.
    pub fn built_in() -> Self {
        RuleSet::with(Additions::default()).expect("the build has checked these files")
    }

    pub fn with(additions: Additions<'_>) -> Result<Self, RuleError> {
        RuleSet::of(sources::program(additions)?, !additions.overrides.is_empty())
    }

    /// The parameters of `program` must already be set.
    pub fn of(mut program: Program, has_overrides: bool) -> Result<Self, RuleError> {
        program.check_patterns()?;
        let runs_on_estate = query::place_files(&mut program)?;
        let recursion = Recursion::of(&program);
        let assumptions = ByEngine::new(&program, &recursion)?;
        let mut all: Vec<Rule> = Vec::new();
        for relation in &program.relations {
            let Some(Role::Finding(finding)) = &relation.role else { continue };
            match all.iter_mut().find(|rule| rule.id == finding.id) {
                Some(known) if known.file == relation.file => {
                    known.severity = known.severity.max(finding.severity);
                    let more = Rule::new(&program, relation, finding, None)?;
                    known.consequence = known.consequence.or(more.consequence);
                    known.claim = known.claim.or(more.claim);
                    known.is_for_mediators |= more.is_for_mediators;
                    known.obscures = std::array::from_fn(|index| known.obscures[index] || more.obscures[index]);
                }
                Some(replaced) => *replaced = Rule::new(&program, relation, finding, Some(&replaced.pack))?,
                None => all.push(Rule::new(&program, relation, finding, None)?),
            }
        }
        let all =
            all.into_iter().map(|rule| Arc::new(Rule { is_for_estate: runs_on_estate[rule.file], ..rule })).collect();
        let (plans, (severities, query, is_chosen, schedules)) =
            (program.files.iter().map(|_| OnceLock::new()).collect(), Default::default());
        let is_unchecked = |&it: &usize| matches!(program.relations[it].role, Some(Role::Unchecked { .. }));
        let rules = RuleSet {
            unchecked: (0..program.relations.len()).filter(is_unchecked).collect(),
            program,
            all,
            severities,
            has_overrides,
            assumptions,
            recursion,
            query,
            judges_comments: true,
            is_chosen,
            runs_on_estate,
            plans,
            schedules,
        };
        Ok(rules.choosing(|rule| Preset::Default.has(&rule.pack)))
    }

    pub fn choosing(mut self, is_wanted: impl Fn(&Rule) -> bool) -> Self {
        self.is_chosen = self.all.iter().map(|rule| is_wanted(rule)).collect();
        self.asking(Vec::new())
    }

    /// Makes the estate analysis derive these relations too.
    pub fn asking(mut self, relations: Vec<usize>) -> Self {
        self.query = Query::new(&self.program, &self.runs_on_estate, self.chosen().map(|rule| rule.file), relations);
        self
    }

    pub fn is_of_estate(&self, relation: usize) -> bool {
        self.runs_on_estate[self.program.relations[relation].file]
    }

    /// Whether any rule or question needs the estate.
    pub fn needs_estate(&self) -> bool {
        !self.query.is_empty()
    }

    /// A relation of the library that a command reads, as `NAME` or as `INSTANCE.NAME`.
    pub(super) fn built_in_relation(&self, name: &str, columns: usize) -> Result<usize, InputError> {
        let program = &self.program;
        let is_it =
            |it: &Relation| it.name == name && program.files[it.file].is_built_in && it.columns.len() == columns;
        let instance = || program.relations.iter().position(is_it).filter(|_| name.starts_with("asked"));
        let found = program.exported(name).filter(|&it| is_it(&program.relations[it])).or_else(instance);
        found.ok_or_else(|| InputError::new(format!("an override has changed `{name}`, which this needs")))
    }

    /// What it takes to derive `files`, and to store `relations` too.
    pub(super) fn schedule(&self, files: Vec<usize>, relations: &[usize]) -> Arc<Schedule> {
        let key = [files, relations.to_vec()];
        self.schedules.get(&key, || {
            let files = self.program.schedule(key[0].iter().copied());
            Arc::new(Schedule { wanted: self.wanted_by(&files, relations), files })
        })
    }

    /// By relation: whether it is an input of one of `files`, or is among `relations`.
    pub(super) fn wanted_by(&self, files: &[usize], relations: &[usize]) -> Vec<bool> {
        let mut wanted = vec![false; self.program.relations.len()];
        files
            .iter()
            .flat_map(|&file| &self.program.files[file].inputs)
            .chain(relations)
            .for_each(|&it| wanted[it] = true);
        wanted
    }

    /// Chooses the rules that `only` names, or else the loaded ones and those of the preset, without those that
    /// `except` names. A name is the id of a rule or of a pack.
    pub fn selecting(self, preset: Preset, only: &[String], except: &[String]) -> Result<Self, String> {
        only.iter().chain(except).try_for_each(|name| self.check_name(name))?;
        let names = |names: &[String], rule: &Rule| names.contains(&rule.id) || names.contains(&rule.pack);
        let is_offered =
            |rule: &Rule| if only.is_empty() { rule.is_loaded || preset.has(&rule.pack) } else { names(only, rule) };
        let mut chosen = self.choosing(|rule| is_offered(rule) && !names(except, rule));
        chosen.judges_comments = !names(except, &UNUSED_SUPPRESSION);
        if chosen.chosen().next().is_none() { Err("no rule is left to run".to_owned()) } else { Ok(chosen) }
    }

    /// Whether the rules on the estate may read more than the built-in ones do.
    pub(super) fn may_ask_anything(&self) -> bool {
        self.query.needs_everything || self.has_overrides
    }

    /// The rules that have a file, and then the one on comments.
    pub fn known(&self) -> impl Iterator<Item = &Arc<Rule>> {
        self.all.iter().chain([&*UNUSED_SUPPRESSION])
    }

    pub fn check_name(&self, name: &str) -> Result<(), String> {
        let known = || self.known().flat_map(|rule| [rule.id.as_str(), &rule.pack]);
        let unknown = || format!("there is no rule or pack `{name}`{}", suggestion(name, known()));
        known().find(|known| *known == name).map(drop).ok_or_else(unknown)
    }

    /// The severity to report, after the user's overrides. A note stays a note, unless the rule reports only notes.
    pub(super) fn severity(&self, rule: &Rule, own: Severity) -> Severity {
        let set = self.severities.get(&rule.id).or(self.severities.get(&rule.pack));
        set.copied().filter(|_| own > Severity::Note || rule.severity == Severity::Note).unwrap_or(own)
    }

    /// The stage under which `--timings` counts a file: the folder of its pack, or else its path.
    pub(super) fn stage_of(&self, file: usize) -> &str {
        let file = &self.program.files[file];
        let pack = file.path.rsplit_once('/').filter(|_| file.is_built_in && !file.is_library());
        pack.map_or(&file.path, |(folder, _)| folder)
    }

    /// A hint to `--ignore` the rule or pack that needs a file which exceeded a limit. Empty if several packs need the
    /// file, or if no rule would be left.
    pub(super) fn ignore_hint(&self, file: usize) -> String {
        let (needing, others): (Vec<_>, Vec<_>) =
            self.chosen().partition(|rule| self.program.schedule([rule.file]).contains(&file));
        match needing.first().filter(|first| !others.is_empty() && needing.iter().all(|rule| rule.pack == first.pack)) {
            Some(rule) => {
                format!("; --ignore {} leaves it out", if needing.len() == 1 { &rule.id } else { &rule.pack })
            }
            None => String::new(),
        }
    }

    /// The built-in rule files that can apply to the process, including any that a user's rule has replaced.
    pub(super) fn built_in_files(&self, process: &Process) -> impl Iterator<Item = usize> {
        let is_in_estate = process.definitions.project.is_some();
        let files = self.program.files.iter().enumerate().filter(|(_, file)| file.is_built_in && !file.is_library());
        files.map(|(index, _)| index).filter(move |&index| is_in_estate || !self.runs_on_estate[index])
    }

    pub fn chosen(&self) -> impl Iterator<Item = &Arc<Rule>> {
        self.all.iter().zip(&self.is_chosen).filter(|(_, is_chosen)| **is_chosen).map(|(rule, _)| rule)
    }

    pub fn chosen_for(&self, process: &Process) -> impl Iterator<Item = &Arc<Rule>> {
        let is_mediator = process.is_mediator;
        self.chosen().filter(move |rule| !rule.is_for_estate && (rule.is_for_mediators || !is_mediator))
    }

    pub fn runs_all_of(&self, pack: &str) -> bool {
        self.all.iter().zip(&self.is_chosen).all(|(rule, &is_chosen)| is_chosen || rule.pack != pack)
    }

    pub fn find(&self, id: &str) -> Result<&Arc<Rule>, String> {
        let hint = || suggestion(id, self.all.iter().map(|rule| rule.id.as_str()));
        self.all.iter().find(|rule| rule.id == id).ok_or_else(|| format!("there is no rule `{id}`{}", hint()))
    }

    pub(super) fn plan(&self, file: usize) -> &Plan {
        self.plans[file].get_or_init(|| Plan::new(&self.program, &self.recursion, file))
    }
}
