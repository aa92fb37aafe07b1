//! One rule, the properties that rules decide, and the presets of packs.

use std::sync::{Arc, LazyLock};

use super::confirmation::{CLAIMS, Claim};
use crate::datalog::compiler::program::Relation;
use crate::datalog::compiler::roles::{Consequence, Finding, Level as Severity, Role};
use crate::datalog::compiler::{Program, RuleError};

/// The pack of a loaded rule, unless it replaces a built-in one.
const LOADED: &str = "loaded";

pub struct Rule {
    pub id: String,
    pub pack: String,
    pub file: usize,
    /// The relations of its file that have a role in its findings.
    pub(super) relations: Vec<usize>,
    pub is_loaded: bool,
    /// The highest severity that the rule can report.
    pub severity: Severity,
    /// The first consequence that the rule's file declares. It is the default for findings that declare none.
    pub consequence: Option<Consequence>,
    /// An index into `PROPERTIES`.
    pub property: Option<usize>,
    /// By property: whether an error or warning of this rule prevents reporting that the property holds.
    pub obscures: [bool; 3],
    /// What `--confirm` tests of its findings.
    pub claim: Option<Claim>,
    /// Whether the rule runs on mediators as well as on processes.
    pub is_for_mediators: bool,
    /// Whether the rule runs once on the estate, instead of on each process.
    pub is_for_estate: bool,
    pub docs: String,
}

/// This checks comments and not the process, so it has no rule file.
pub static UNUSED_SUPPRESSION: LazyLock<Arc<Rule>> = LazyLock::new(|| {
    Arc::new(Rule {
        id: "unused-suppression".to_owned(),
        pack: "comments".to_owned(),
        file: 0,
        relations: Vec::new(),
        is_loaded: false,
        severity: Severity::Note,
        consequence: None,
        property: None,
        obscures: [false; 3],
        claim: None,
        is_for_mediators: true,
        is_for_estate: false,
        docs: "A `bpel-audit: ignore` comment suppresses nothing.\n".to_owned(),
    })
});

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

impl Rule {
    pub(super) fn new(
        program: &Program,
        relation: &Relation,
        finding: &Finding,
        pack: Option<&str>,
    ) -> Result<Self, RuleError> {
        let file = &program.files[relation.file];
        let pack = pack.unwrap_or(if file.is_built_in { &file.folder } else { LOADED }).to_owned();
        let property =
            PROPERTIES.iter().position(|it| finding.property.as_ref().map_or(it.pack == pack, |name| it.name == name));
        let obscured = || finding.obscures.iter().flat_map(|names| names.split_whitespace());
        let mut named = finding.property.as_deref().into_iter().chain(obscured());
        if let Some(name) = named.find(|name| PROPERTIES.iter().all(|it| it.name != *name)) {
            let message =
                format!("there is no property `{name}`; use one of {}", PROPERTIES.map(|it| it.name).join(", "));
            return Err(program.located(relation.span.error(message)));
        }
        let claim = CLAIMS.iter().find(|(name, _)| finding.confirm.as_deref() == Some(name)).map(|&(_, claim)| claim);
        if let (None, Some(name)) = (claim, &finding.confirm) {
            let message = format!("`{name}` cannot be confirmed; use one of {}", CLAIMS.map(|it| it.0).join(", "));
            return Err(program.located(relation.span.error(message)));
        }
        let docs = if file.docs.is_empty() { &relation.docs } else { &file.docs }.clone();
        let (id, severity, is_loaded) = (finding.id.clone(), finding.severity, !file.is_built_in);
        let obscures = PROPERTIES.map(|property| obscured().any(|name| name == property.name));
        let is_its = |role: &Role| role.rule_id().is_none_or(|own| own == id);
        let relations = program.relations_of(relation.file).filter(|(_, it)| it.role.as_ref().is_some_and(is_its));
        let relations = relations.map(|(index, _)| index).collect();
        let (consequence, is_for_mediators) = (finding.consequence, finding.is_for_mediators);
        Ok(Rule {
            id,
            pack,
            file: relation.file,
            relations,
            is_loaded,
            severity,
            consequence,
            property,
            obscures,
            claim,
            is_for_mediators,
            is_for_estate: false,
            docs,
        })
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
