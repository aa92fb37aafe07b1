//! The built-in rules together with a user's, and choosing among them.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

use super::confirmation::{CLAIMS, Claim};
use crate::datalog::compiler::program::{Finding, Level as Severity, Relation, Role};
use crate::datalog::compiler::{Program, RuleError, compile, suggestion};
use crate::datalog::interpreter::Plan;

const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));
/// The built-in files without their clauses. Checking them anew would take longer than most audits.
const OUTLINE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/outline.bin"));
static BUILT_IN: LazyLock<Program> =
    LazyLock::new(|| compile(SOURCES, &[]).expect("the build has checked these files"));
/// The pack of a loaded rule, unless it replaces a built-in one.
const LOADED: &str = "loaded";

pub struct RuleSet {
    /// It may lack the clauses.
    pub program: Program,
    /// By pack, and then by file.
    pub all: Vec<Arc<Rule>>,
    /// What a user has set, by the id of a rule or of a pack.
    pub severities: BTreeMap<String, Severity>,
    is_chosen: Vec<bool>,
    /// By unit, for the interpreter.
    plans: Vec<OnceLock<Plan>>,
}

pub struct Rule {
    pub id: String,
    pub pack: String,
    pub unit: usize,
    pub is_loaded: bool,
    /// The highest that it can report.
    pub severity: Severity,
    /// An index into `PROPERTIES`.
    pub property: Option<usize>,
    /// By property: whether one of its errors or warnings keeps that from being said to hold.
    pub obscures: [bool; 3],
    /// What `--confirm` tests of its findings.
    pub claim: Option<Claim>,
    pub docs: String,
}

/// A property holds when its pack has no error or warning.
#[derive(Clone, Copy)]
pub struct Property {
    pub name: &'static str,
    pub pack: &'static str,
}

pub const PROPERTIES: [Property; 3] = [
    Property { name: "def-use-consistent", pack: "def-use" },
    Property { name: "deadlock-free", pack: "deadlock" },
    Property { name: "reachable", pack: "reachability" },
];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Preset {
    /// The packs that look for defects at run time
    Default,
    /// The static analysis rules of WS-BPEL 2.0, and its grammar
    Standard,
    /// The three algorithms of the XCFG paper, as they are printed
    Paper,
    /// Every rule
    All,
}

impl Preset {
    pub fn has(self, pack: &str) -> bool {
        match self {
            Preset::Default => !matches!(pack, "standard" | "paper"),
            Preset::Standard => pack == "standard",
            Preset::Paper => pack == "paper",
            Preset::All => true,
        }
    }
}

impl RuleSet {
    /// With the default preset chosen.
    pub fn built_in() -> Self {
        RuleSet::with(&[]).expect("the build has checked these files")
    }

    /// The built-in rules and those of these files, given as path and text.
    pub fn with(loaded: &[(&str, &str)]) -> Result<Self, RuleError> {
        let program = match loaded {
            [] => postcard::from_bytes(OUTLINE).expect("the build has written this"),
            _ => compile(SOURCES, loaded)?,
        };
        let mut all: Vec<Rule> = Vec::new();
        for relation in &program.relations {
            let Some(Role::Finding(finding)) = &relation.role else { continue };
            match all.iter_mut().find(|rule| rule.id == finding.id) {
                Some(known) if known.unit == relation.unit => {
                    known.severity = known.severity.max(finding.severity);
                    let more = Rule::new(&program, relation, finding, None)?;
                    known.claim = known.claim.or(more.claim);
                    known.obscures = std::array::from_fn(|index| known.obscures[index] || more.obscures[index]);
                }
                Some(replaced) => *replaced = Rule::new(&program, relation, finding, Some(&replaced.pack))?,
                None => all.push(Rule::new(&program, relation, finding, None)?),
            }
        }
        let is_chosen = all.iter().map(|rule| Preset::Default.has(&rule.pack)).collect();
        let plans = program.units.iter().map(|_| OnceLock::new()).collect();
        Ok(RuleSet {
            program,
            all: all.into_iter().map(Arc::new).collect(),
            severities: BTreeMap::new(),
            is_chosen,
            plans,
        })
    }

    pub fn choosing(mut self, is_wanted: impl Fn(&Rule) -> bool) -> Self {
        self.is_chosen = self.all.iter().map(|rule| is_wanted(rule)).collect();
        self
    }

    /// Chooses the rules that `only` names, or else the loaded ones and those of the preset, without those that
    /// `except` names. A name is the id of a rule or of a pack.
    pub fn selecting(self, preset: Preset, only: &[String], except: &[String]) -> Result<Self, String> {
        only.iter().chain(except).try_for_each(|name| self.check_name(name))?;
        let names = |names: &[String], rule: &Rule| names.contains(&rule.id) || names.contains(&rule.pack);
        let is_offered =
            |rule: &Rule| if only.is_empty() { rule.is_loaded || preset.has(&rule.pack) } else { names(only, rule) };
        let chosen = self.choosing(|rule| is_offered(rule) && !names(except, rule));
        if chosen.chosen().next().is_none() { Err("no rule is left to run".to_owned()) } else { Ok(chosen) }
    }

    pub fn check_name(&self, name: &str) -> Result<(), String> {
        let known = || self.all.iter().flat_map(|rule| [rule.id.as_str(), &rule.pack]);
        let unknown = || format!("there is no rule or pack `{name}`{}", suggestion(name, known()));
        known().find(|known| *known == name).map(drop).ok_or_else(unknown)
    }

    /// The severity to report in place of the rule's own. What rests on a weak assumption stays a note.
    pub(super) fn severity(&self, rule: &Rule, own: Severity) -> Severity {
        let set = self.severities.get(&rule.id).or(self.severities.get(&rule.pack));
        set.copied().filter(|_| own > Severity::Note || rule.severity == Severity::Note).unwrap_or(own)
    }

    /// What the time of a file counts under: its pack, or else its path.
    pub(super) fn stage_of(&self, unit: usize) -> &str {
        let unit = &self.program.units[unit];
        let pack = unit.path.rsplit_once('/').filter(|_| unit.is_built_in && !unit.is_library());
        pack.map_or(&unit.path, |(folder, _)| folder)
    }

    /// Advice for a file that has passed a limit, if only one of several chosen packs needs it.
    pub(super) fn way_round(&self, unit: usize) -> String {
        let (needing, others): (Vec<_>, Vec<_>) =
            self.chosen().partition(|rule| self.program.schedule([rule.unit]).contains(&unit));
        match needing.first().filter(|first| !others.is_empty() && needing.iter().all(|rule| rule.pack == first.pack)) {
            Some(rule) => {
                format!("; --ignore {} leaves it out", if needing.len() == 1 { &rule.id } else { &rule.pack })
            }
            None => String::new(),
        }
    }

    pub fn chosen(&self) -> impl Iterator<Item = &Arc<Rule>> {
        self.all.iter().zip(&self.is_chosen).filter(|(_, is_chosen)| **is_chosen).map(|(rule, _)| rule)
    }

    pub fn runs_all_of(&self, pack: &str) -> bool {
        self.all.iter().zip(&self.is_chosen).all(|(rule, &is_chosen)| is_chosen || rule.pack != pack)
    }

    pub fn find(&self, id: &str) -> Result<&Arc<Rule>, String> {
        let hint = || suggestion(id, self.all.iter().map(|rule| rule.id.as_str()));
        self.all.iter().find(|rule| rule.id == id).ok_or_else(|| format!("there is no rule `{id}`{}", hint()))
    }

    /// The program with its clauses.
    pub(super) fn in_full(&self) -> &Program {
        if self.program.units.len() > SOURCES.len() { &self.program } else { &BUILT_IN }
    }

    pub(super) fn plan(&self, unit: usize) -> &Plan {
        self.plans[unit].get_or_init(|| Plan::new(self.in_full(), unit))
    }
}

impl Rule {
    fn new(program: &Program, relation: &Relation, finding: &Finding, pack: Option<&str>) -> Result<Self, RuleError> {
        let unit = &program.units[relation.unit];
        let pack = pack.unwrap_or(if unit.is_built_in { unit.folder() } else { LOADED }).to_owned();
        let property =
            PROPERTIES.iter().position(|it| finding.property.as_ref().map_or(it.pack == pack, |name| it.name == name));
        let obscured = || finding.obscures.iter().flat_map(|names| names.split_whitespace());
        let mut named = finding.property.as_deref().into_iter().chain(obscured());
        if let Some(name) = named.find(|name| PROPERTIES.iter().all(|it| it.name != *name)) {
            let message =
                format!("there is no property `{name}`; use one of {}", PROPERTIES.map(|it| it.name).join(", "));
            return Err(RuleError { path: unit.path.clone(), line: relation.line, message });
        }
        let claim = CLAIMS.iter().find(|(name, _)| finding.confirm.as_deref() == Some(name)).map(|&(_, claim)| claim);
        if let (None, Some(name)) = (claim, &finding.confirm) {
            let message = format!("`{name}` cannot be confirmed; use one of {}", CLAIMS.map(|it| it.0).join(", "));
            return Err(RuleError { path: unit.path.clone(), line: relation.line, message });
        }
        let docs = if unit.docs.is_empty() { &relation.docs } else { &unit.docs }.clone();
        let (id, severity, is_loaded) = (finding.id.clone(), finding.severity, !unit.is_built_in);
        let obscures = PROPERTIES.map(|property| obscured().any(|name| name == property.name));
        Ok(Rule { id, pack, unit: relation.unit, is_loaded, severity, property, obscures, claim, docs })
    }

    /// The first paragraph of its documentation.
    pub fn summary(&self) -> String {
        self.docs.lines().take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

impl std::fmt::Display for Rule {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(&self.id)
    }
}
