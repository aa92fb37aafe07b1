//! What the audit of one file yields. The serialised fields are the JSON format.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::finding::{Finding, Severity};
use super::rules::RuleSet;
use super::summary::Tables;
use super::timings::Timings;
use crate::model::{Document, Gap, Lack, directives};
use crate::sorting::Arrange;
use crate::syntax::{Comment, Source, without_secrets};

pub struct Audit {
    /// The number of other processes in the run that are identical to this one, and so are not shown.
    pub copies: usize,
    pub sort: FileKind,
    /// The canonical path, which identifies the file in the estate.
    pub path: PathBuf,
    /// A hash that is equal for two processes with the same findings, apart from those of estate rules.
    pub identity: u64,
    /// The name of the process or descriptor, or `""`.
    pub name: String,
    pub source: Source,
    /// The file's `bpel-audit:` and `expect:` comments.
    pub directives: Vec<Comment>,
    /// The other files that the audit depends on, but only those that contain directives.
    pub imports: Vec<Arc<Document>>,
    /// Whether each of `PROPERTIES` holds. None if the audit cannot tell, as when only part of the pack ran.
    pub properties: [Option<bool>; 3],
    pub coverage: Coverage,
    pub findings: Vec<Finding>,
    pub withheld: Withheld,
    pub timings: Timings,
}

/// What the rules say of a process, which is the same for each copy of it.
#[derive(Clone)]
pub(super) struct Verdicts {
    pub findings: Vec<Finding>,
    pub not_checked: Vec<NotChecked>,
    pub lost_precision: Option<LostPrecision>,
    pub summary: Option<Tables>,
}

/// The kind of an audited file.
#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    Process,
    Mediator,
    /// A project's descriptor, such as `composite.xml`.
    Descriptor,
}

/// How many findings were withheld, wholly or partly, for each reason.
#[derive(Default, Serialize)]
pub struct Withheld {
    /// The findings below the minimum severity.
    #[serde(serialize_with = "as_count")]
    pub hidden: Vec<Hidden>,
    pub suppressed: usize,
    pub baselined: usize,
}

#[derive(Clone, Serialize)]
pub struct Hidden {
    rule: String,
    severity: Severity,
}

/// What the analysis assumed, and what it lacked.
#[derive(Default, Serialize)]
pub struct Coverage {
    pub profile: Option<&'static str>,
    pub not_understood: Vec<NotUnderstood>,
    /// Variables whose message, element or type has no definition, so that their parts and paths are not checked.
    pub undefined_variables: Vec<String>,
    pub not_checked: Vec<NotChecked>,
    pub lost_precision: Option<LostPrecision>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub references: Option<References>,
}

/// How many addresses a project calls, and how many of those lead to something in the estate.
#[derive(Clone, Copy, Default, Serialize)]
pub struct References {
    pub total: usize,
    pub found: usize,
}

/// The analysis stopped tracking some conditions or links that were still live, to bound its cost.
#[derive(Clone, Serialize)]
pub struct LostPrecision {
    /// The line at which that first happened.
    pub line: usize,
}

/// Rules that found nothing, but could not look at everything.
#[derive(Clone, Serialize)]
pub struct NotChecked {
    pub reason: String,
    pub rules: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct NotUnderstood {
    pub what: String,
    pub line: usize,
    /// For a missing import, the argument of `--import-map` that would resolve it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mapping: Option<String>,
    #[serde(skip)]
    pub is_import: bool,
}

impl NotUnderstood {
    pub fn new(gap: &Gap, source: &Source) -> Self {
        NotUnderstood {
            what: without_secrets(&gap.what).into_owned(),
            line: source.line_of(gap.span.start()),
            mapping: gap.mapping.as_deref().map(|mapping| without_secrets(mapping).into_owned()),
            is_import: gap.lack == Lack::Import,
        }
    }
}

impl Audit {
    pub(super) fn sort_findings(&mut self) {
        self.findings.arrange_by_key(Finding::order);
    }

    /// Whether the rule ran, and had all that it needs.
    pub fn has_checked(&self, id: &str, rules: &RuleSet) -> bool {
        let mut stopped = self.coverage.not_checked.iter().flat_map(|it| &it.rules);
        rules.chosen().any(|rule| rule.id == id) && stopped.all(|rule| rule != id)
    }

    /// The directives of the process, and then those of each file that it imports.
    pub(super) fn all_directives(&self) -> impl Iterator<Item = (Option<&Arc<Document>>, &Comment)> {
        let imported =
            self.imports.iter().flat_map(|file| file.directives(directives).iter().map(move |it| (Some(file), it)));
        self.directives.iter().map(|comment| (None, comment)).chain(imported)
    }

    /// Records that the estate rules could not check all of this process.
    pub fn miss_estate(&mut self, reason: &str, rules: &RuleSet) {
        let missed = rules.chosen().filter(|rule| rule.is_for_estate).map(|rule| rule.id.clone()).collect();
        self.miss(NotChecked { reason: reason.to_owned(), rules: missed }, rules);
    }

    /// Records that these rules could not pass, so that their properties are no longer said to hold.
    pub(super) fn miss(&mut self, missed: NotChecked, rules: &RuleSet) {
        for property in rules.chosen().filter(|rule| missed.rules.contains(&rule.id)).filter_map(|rule| rule.property) {
            self.properties[property].take_if(|holds| *holds);
        }
        self.coverage.not_checked.push(missed);
    }

    /// Adds the file to `imports`, if it contains directives.
    pub(super) fn depend_on(&mut self, file: &Arc<Document>) {
        if !file.directives(directives).is_empty() && file.path != self.path && !self.imports.contains(file) {
            self.imports.push(file.clone());
        }
    }

    pub fn hide_below(&mut self, least: Severity) {
        let hidden = self.findings.extract_if(.., |finding| finding.severity < least);
        self.withheld.hidden = hidden.map(|it| Hidden { rule: it.rule.id.clone(), severity: it.severity }).collect();
    }
}

fn as_count<S: serde::Serializer>(hidden: &[Hidden], serializer: S) -> Result<S::Ok, S::Error> {
    hidden.len().serialize(serializer)
}
