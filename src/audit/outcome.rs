//! What the audit of one file yields. The serialised fields are the JSON format.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::finding::{Finding, Severity};
use super::rules::RuleSet;
use super::timings::Timings;
use crate::model::{Document, Gap, Lack, directives};
use crate::syntax::{Comment, Source, without_secrets};

pub struct Audit {
    /// How many other processes of the run are identical to it, and so are not shown.
    pub copies: usize,
    pub sort: Sort,
    /// The one path by which the estate knows its file.
    pub path: PathBuf,
    /// Equal for two processes that get the same findings on their own.
    pub identity: u64,
    /// That of the process, or `""`.
    pub name: String,
    pub source: Source,
    /// Its comments that speak to this tool.
    pub directives: Vec<Comment>,
    /// The other files that it depends on, as far as those have such comments.
    pub imports: Vec<Arc<Document>>,
    /// In the order of `PROPERTIES`. None where too little of the pack ran to tell.
    pub properties: [Option<bool>; 3],
    pub coverage: Coverage,
    pub findings: Vec<Finding>,
    pub withheld: Withheld,
    pub timings: Timings,
}

/// What a file is.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Process,
    Mediator,
    /// That of a project.
    Descriptor,
}

/// How many findings have been taken out, in whole or in part, by reason.
#[derive(Default, Serialize)]
pub struct Withheld {
    /// They lie below the least severity that was asked for.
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
    /// Those whose message, element or type has no definition, so that their parts and paths are not checked.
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

/// The analysis forgot outcomes of conditions or links that it would otherwise have followed.
#[derive(Serialize)]
pub struct LostPrecision {
    /// Where it first forgot one.
    pub line: usize,
}

/// Rules that found nothing, but could not look at everything.
#[derive(Serialize)]
pub struct NotChecked {
    pub reason: String,
    pub rules: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct NotUnderstood {
    pub what: String,
    pub line: usize,
    /// For an import, the argument of `--import-map` that would settle it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mapping: Option<String>,
    #[serde(skip)]
    pub is_import: bool,
}

impl NotUnderstood {
    pub fn new(gap: &Gap, source: &Source) -> Self {
        NotUnderstood {
            what: without_secrets(&gap.what).into_owned(),
            line: source.line_of(gap.span.start),
            mapping: gap.mapping.as_deref().map(|mapping| without_secrets(mapping).into_owned()),
            is_import: gap.lack == Lack::Import,
        }
    }
}

impl Audit {
    pub(super) fn sort(&mut self) {
        self.findings.sort_by_cached_key(|finding| (finding.place.path("").to_owned(), finding.place.span.start));
    }

    /// Whether the rule ran, and had all that it needs.
    pub fn has_checked(&self, id: &str, rules: &RuleSet) -> bool {
        let mut stopped = self.coverage.not_checked.iter().flat_map(|it| &it.rules);
        rules.chosen().any(|rule| rule.id == id) && stopped.all(|rule| rule != id)
    }

    /// Those of the process, and then those of each file that it imports.
    pub(super) fn all_directives(&self) -> impl Iterator<Item = (Option<&Arc<Document>>, &Comment)> {
        let imported =
            self.imports.iter().flat_map(|file| file.directives(directives).iter().map(move |it| (Some(file), it)));
        self.directives.iter().map(|comment| (None, comment)).chain(imported)
    }

    /// Says that the rules on the estate have not run.
    pub fn miss_estate(&mut self, reason: &str, rules: &RuleSet) {
        let missed = Vec::from_iter(rules.chosen().filter(|rule| rule.is_for_estate));
        for property in missed.iter().filter_map(|rule| rule.property) {
            self.properties[property].take_if(|holds| *holds);
        }
        let rules = missed.iter().map(|rule| rule.id.clone()).collect();
        self.coverage.not_checked.push(NotChecked { reason: reason.to_owned(), rules });
    }

    /// Keeps a file for its comments, if it has any that speak to this tool.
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
