//! A finding and its places. The serialised fields are the JSON format.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::confirmation::Confirmation;
use super::fingerprint::Fingerprint;
use super::rule::Rule;
use crate::model::Document;
use crate::syntax::{Position, Source, Span};

pub use crate::datalog::compiler::roles::{Consequence, Level as Severity};

#[derive(Clone, Serialize)]
pub struct Finding {
    #[serde(serialize_with = "as_text")]
    pub rule: Arc<Rule>,
    /// The other rules that find this defect.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "all_as_text")]
    pub also: Vec<Arc<Rule>>,
    #[serde(skip)]
    pub aliases: Vec<Alias>,
    #[serde(skip)]
    pub causes: Vec<Cause>,
    /// The places that the rule marks as causes. `relocation` reports a finding at each, in place of this one.
    #[serde(skip)]
    pub(super) origins: Vec<Origin>,
    /// The findings that this one replaces, if it is reported at their cause.
    #[serde(skip)]
    pub symptoms: Vec<Symptom>,
    #[serde(skip)]
    pub restates: Option<String>,
    /// The relation and the tuple that produced the finding.
    #[serde(skip)]
    pub claim: (usize, Vec<u32>),
    /// The place of the tuple in `claim`. It differs from `place` if the finding has moved to a repeat or a cause.
    #[serde(skip)]
    pub claimed_at: Place,
    pub severity: Severity,
    pub consequence: Option<Consequence>,
    pub message: String,
    pub variable: Option<String>,
    #[serde(flatten)]
    pub place: Place,
    pub fingerprint: Fingerprint,
    #[serde(skip)]
    pub label: Option<String>,
    pub help: Option<String>,
    pub related: Vec<Related>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirmation: Option<Confirmation>,
}

/// The key by which a finding is deduplicated across audits: its file, its underlined span and its text.
pub type Sameness = (PathBuf, Span, String);

/// What a finding can point at.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Spot {
    Node(u32),
    Element(u32),
    Location(u32),
}

#[derive(Clone, Serialize)]
pub struct Place {
    /// The file that the place lies in. None for the audited file itself.
    #[serde(rename = "path", serialize_with = "by_name", skip_serializing_if = "Option::is_none")]
    pub file: Option<Arc<Document>>,
    pub activity: Option<String>,
    pub line: usize,
    pub column: usize,
    /// The position just past the last character of `mark`.
    #[serde(skip)]
    pub end: Position,
    /// The underlined range, which `line`, `column` and `end` refer to. It may be one step or attribute of `span`.
    #[serde(skip)]
    pub mark: Span,
    #[serde(skip)]
    pub span: Span,
    /// The start tag of its activity, branch or handler.
    #[serde(skip)]
    pub element: Span,
    /// None for a comment.
    #[serde(skip)]
    pub spot: Option<Spot>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Related {
    pub kind: RelatedKind,
    /// The severity of a repeat, which may be lower than the finding's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
    /// The position in a path or a cycle, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<usize>,
    pub message: String,
    #[serde(flatten)]
    pub place: Place,
    /// What a repeat would be as a finding of its own.
    #[serde(skip)]
    pub alone: Option<Alone>,
}

#[derive(Clone, PartialEq)]
pub struct Alone {
    pub message: String,
    pub fingerprint: Fingerprint,
    pub aliases: Vec<Alias>,
    pub claimed_at: Place,
}

/// The fingerprint that a place has under another rule which finds the same defect.
#[derive(Clone, PartialEq)]
pub struct Alias {
    pub rule: String,
    pub fingerprint: Fingerprint,
}

/// A place that a rule marks as the `cause` of a finding.
#[derive(Clone)]
pub(super) struct Origin {
    pub message: String,
    pub label: Option<String>,
    pub help: Option<String>,
    pub place: Place,
}

/// A place where a defect shows, when the finding is reported at its cause.
#[derive(Clone)]
pub struct Symptom {
    pub place: Place,
    pub severity: Severity,
    pub fingerprint: Fingerprint,
}

/// One of several data paths that each trigger a finding at the same place, such as the parts that are unset. A
/// baseline accepts each separately.
#[derive(Clone)]
pub struct Cause {
    /// The data path as text, which distinguishes the causes at one place.
    pub kind: String,
    pub severity: Severity,
    pub place: Place,
    pub alone: Alone,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RelatedKind {
    Evidence,
    /// The same defect again, or a symptom of it, folded into the finding.
    Repeat,
}

impl Spot {
    /// None for a kind of id that has no place.
    pub(super) fn of(kind: &str, value: u32) -> Option<Self> {
        match kind {
            "Node" => Some(Spot::Node(value)),
            "Element" => Some(Spot::Element(value)),
            "Location" => Some(Spot::Location(value)),
            _ => None,
        }
    }

    pub(super) fn value(self) -> u32 {
        let (Spot::Node(value) | Spot::Element(value) | Spot::Location(value)) = self;
        value
    }
}

/// Ignores `spot`, since several nodes can share one place.
impl PartialEq for Place {
    fn eq(&self, other: &Place) -> bool {
        (&self.file, self.span, self.element, &self.activity)
            == (&other.file, other.span, other.element, &other.activity)
    }
}

impl Place {
    /// A place that belongs to no activity.
    pub(super) fn new(file: Option<&Arc<Document>>, process: &Source, span: Span) -> Self {
        let source = file.map_or(process, |file| file.source());
        let (Position { line, column }, end) = (source.position(span.start()), source.position(span.end()));
        Place { file: file.cloned(), activity: None, line, column, end, mark: span, span, element: span, spot: None }
    }

    pub(super) fn marking(self, mark: Span, process: &Source) -> Self {
        Place {
            span: self.span,
            element: self.element,
            spot: self.spot,
            activity: self.activity,
            ..Place::new(self.file.as_ref(), process, mark)
        }
    }

    /// The path of the place's file, or `process` if it lies in the audited file.
    pub fn path<'a>(&'a self, process: &'a str) -> &'a str {
        self.file.as_ref().map_or(process, |file| &file.name)
    }

    pub fn source<'a>(&'a self, process: &'a Source) -> &'a Source {
        self.file.as_ref().map_or(process, |file| file.source())
    }
}

impl Related {
    pub(super) fn evidence(message: String, place: Place) -> Self {
        Related { kind: RelatedKind::Evidence, severity: None, step: None, message, place, alone: None }
    }

    pub(super) fn repeat(severity: Severity, message: String, place: Place, alone: Alone) -> Self {
        Related { kind: RelatedKind::Repeat, severity: Some(severity), step: None, message, place, alone: Some(alone) }
    }
}

impl Alone {
    pub(super) fn new(message: String, claimed_at: Place) -> Self {
        Alone { message, fingerprint: Fingerprint::default(), aliases: Vec::new(), claimed_at }
    }
}

impl Finding {
    pub(super) fn new(rule: Arc<Rule>, severity: Severity, message: String, place: Place) -> Self {
        Finding {
            consequence: rule.consequence,
            rule,
            also: Vec::new(),
            aliases: Vec::new(),
            causes: Vec::new(),
            origins: Vec::new(),
            symptoms: Vec::new(),
            restates: None,
            claim: Default::default(),
            claimed_at: place.clone(),
            severity,
            message,
            variable: None,
            place,
            fingerprint: Fingerprint::default(),
            label: None,
            help: None,
            related: Vec::new(),
            confirmation: None,
        }
    }

    /// The sort key for source order: file, offset, and then the most severe first.
    pub(super) fn order(&self) -> (String, usize, Reverse<Severity>) {
        (self.place.path("").to_owned(), self.place.span.start(), Reverse(self.severity))
    }

    pub fn rules(&self) -> impl Iterator<Item = &Arc<Rule>> {
        [&self.rule].into_iter().chain(&self.also)
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.rules().map(|rule| rule.id.as_str())
    }

    /// Such as `error[link-cycle, sa00072]`.
    pub fn heading(&self) -> String {
        format!("{}[{}]", self.severity, self.ids().collect::<Vec<_>>().join(", "))
    }

    /// Its own place, and those that were folded into it.
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        let repeats = self.related.iter().filter(|related| related.kind == RelatedKind::Repeat);
        [&self.place].into_iter().chain(repeats.map(|related| &related.place))
    }

    pub(super) fn each_place(&mut self, mut visit: impl FnMut(&mut Place)) {
        let related = self
            .related
            .iter_mut()
            .flat_map(|it| [&mut it.place].into_iter().chain(it.alone.as_mut().map(|it| &mut it.claimed_at)));
        let causes = self.causes.iter_mut().flat_map(|it| [&mut it.place, &mut it.alone.claimed_at]);
        let symptoms = self.symptoms.iter_mut().map(|it| &mut it.place);
        [&mut self.place, &mut self.claimed_at]
            .into_iter()
            .chain(related)
            .chain(causes)
            .chain(symptoms)
            .for_each(&mut visit);
    }

    /// Moves the finding to the first of its most severe remaining repeats. Returns false if it has no repeat.
    pub(super) fn move_to_a_repeat(&mut self) -> bool {
        self.related.retain(|related| related.alone.is_some());
        let next = (0..self.related.len()).min_by_key(|&at| Reverse(self.related[at].severity));
        let Some(Related { severity: Some(severity), place, alone: Some(alone), .. }) =
            next.map(|next| self.related.remove(next))
        else {
            return false;
        };
        let label = self.label.take().filter(|_| alone.claimed_at != place);
        let evidence = |message| Related::evidence(message, alone.claimed_at.clone());
        self.related.splice(..0, label.map(evidence));
        (self.severity, self.place, self.message) = (severity, place, alone.message);
        (self.fingerprint, self.aliases, self.claimed_at) = (alone.fingerprint, alone.aliases, alone.claimed_at);
        true
    }

    /// Whether the finding has a place in another file, so that other audits of the run may report it too.
    pub fn may_be_shared(&self) -> bool {
        self.places().any(|place| place.file.is_some())
    }

    pub fn sameness(&self, process: &Path) -> Sameness {
        let file = self.place.file.as_ref().map_or(process, |file| &file.path);
        (file.to_owned(), self.place.mark, self.heading() + &self.message)
    }

    /// Whether the finding violates `PROPERTIES[property]`.
    pub fn breaks(&self, property: usize) -> bool {
        self.severity > Severity::Note && self.rule.property == Some(property)
    }
}

fn by_name<S: Serializer>(file: &Option<Arc<Document>>, serializer: S) -> Result<S::Ok, S::Error> {
    file.as_ref().map(|file| &file.name).serialize(serializer)
}

fn all_as_text<S: Serializer>(rules: &[Arc<Rule>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(rules.iter().map(|rule| &rule.id))
}

fn as_text<S: Serializer>(value: &impl std::fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}
