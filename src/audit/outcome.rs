//! What an audit yields. The serialised fields are the JSON format.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::{Confirmation, Rule};
pub use crate::datalog::compiler::program::Level as Severity;
use crate::source::{Source, Span};

pub struct Audit {
    pub source: Source,
    /// In the order of `PROPERTIES`. None where too little of the pack ran to tell.
    pub properties: [Option<bool>; 3],
    pub coverage: Coverage,
    pub findings: Vec<Finding>,
}

/// What the analysis assumed, and what it lacked.
#[derive(Default, Serialize)]
pub struct Coverage {
    pub profile: Option<&'static str>,
    pub not_understood: Vec<NotUnderstood>,
    /// Those whose message, element or type has no definition, so that their parts and paths are not checked.
    pub undefined_variables: Vec<String>,
}

#[derive(Serialize)]
pub struct NotUnderstood {
    pub what: String,
    pub line: usize,
    #[serde(skip)]
    pub is_import: bool,
}

#[derive(Serialize)]
pub struct Finding {
    #[serde(serialize_with = "as_text")]
    pub rule: Arc<Rule>,
    /// The relation and the tuple that it comes from.
    #[serde(skip)]
    pub claim: (usize, Vec<u32>),
    #[serde(serialize_with = "as_text")]
    pub severity: Severity,
    pub message: String,
    pub variable: Option<String>,
    #[serde(flatten)]
    pub place: Place,
    pub fingerprint: String,
    #[serde(skip)]
    pub label: Option<String>,
    pub help: Option<String>,
    pub related: Vec<Related>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirmation: Option<Confirmation>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Place {
    pub activity: Option<String>,
    pub line: usize,
    pub column: usize,
    #[serde(skip)]
    pub span: Span,
    /// The start tag of its activity, branch or handler.
    #[serde(skip)]
    pub element: Span,
}

#[derive(PartialEq, Serialize)]
pub struct Related {
    pub kind: RelatedKind,
    /// That of a repeat, which may be lower than the finding's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<String>,
    pub message: String,
    #[serde(flatten)]
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RelatedKind {
    Evidence,
    /// The same defect again, folded into the finding.
    Repeat,
}

impl Finding {
    /// Its own place, and those that were folded into it.
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        let repeats = self.related.iter().filter(|related| related.kind == RelatedKind::Repeat);
        [&self.place].into_iter().chain(repeats.map(|related| &related.place))
    }

    /// Whether it breaks the property of this index.
    pub fn breaks(&self, property: usize) -> bool {
        self.severity > Severity::Note && self.rule.property == Some(property)
    }
}

fn as_text<S: Serializer>(value: &impl std::fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}
