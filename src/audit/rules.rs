//! The built-in rules, and choosing among them.

use std::sync::LazyLock;

use super::Severity;
use crate::datalog::compiler::program::Role;
use crate::datalog::compiler::{Program, compile, suggestion};

const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

pub static PROGRAM: LazyLock<Program> = LazyLock::new(|| compile(SOURCES).expect("the build has checked these files"));

/// By pack, then by id.
pub static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let mut rules: Vec<Rule> = Vec::new();
    for relation in &PROGRAM.relations {
        let Some(Role::Finding(finding)) = &relation.role else { continue };
        if let Some(known) = rules.iter_mut().find(|rule| rule.id == finding.id) {
            known.severity = known.severity.max(finding.severity);
            continue;
        }
        let unit = &PROGRAM.units[relation.unit];
        let pack = unit.path.split('/').nth(1).unwrap_or_default();
        let docs = if unit.docs.is_empty() { &relation.docs } else { &unit.docs };
        rules.push(Rule { id: &finding.id, pack, unit: relation.unit, severity: finding.severity, docs });
    }
    rules
});

#[derive(PartialEq)]
pub struct Rule {
    pub id: &'static str,
    pub pack: &'static str,
    pub unit: usize,
    /// The highest that it can report.
    pub severity: Severity,
    pub docs: &'static str,
}

impl Rule {
    /// The first paragraph of its documentation.
    pub fn summary(&self) -> String {
        self.docs.lines().take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

impl std::fmt::Display for Rule {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(self.id)
    }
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
    /// Every rule
    All,
}

impl Preset {
    fn has(self, pack: &str) -> bool {
        self == Preset::All || !matches!(pack, "standard" | "paper")
    }
}

/// The rules that `only` names, or else those of the preset, without those that `except` names.
/// A name is the id of a rule or of a pack.
pub fn select(preset: Preset, only: &[String], except: &[String]) -> Result<Vec<&'static Rule>, String> {
    let known = || RULES.iter().flat_map(|rule| [rule.id, rule.pack]);
    if let Some(name) = only.iter().chain(except).find(|name| known().all(|known| known != *name)) {
        return Err(format!("there is no rule or pack `{name}`{}", suggestion(name, known())));
    }
    let names = |names: &[String], rule: &Rule| names.iter().any(|name| name == rule.id || name == rule.pack);
    let chosen = RULES.iter().filter(|rule| if only.is_empty() { preset.has(rule.pack) } else { names(only, rule) });
    let chosen: Vec<_> = chosen.filter(|rule| !names(except, rule)).collect();
    if chosen.is_empty() { Err("no rule is left to run".to_owned()) } else { Ok(chosen) }
}
