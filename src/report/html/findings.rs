//! A finding as the page stores it, with each place resolved to a document.

use serde::Serialize;

use crate::audit::{self, Confirmation, Consequence, RelatedKind, Severity};
use crate::report::trace::sentence;
use crate::report::worst::{Rank, rank};
use crate::syntax::Position;

#[derive(Serialize)]
pub struct Finding {
    /// Identifies the finding in the page's URL, and is stable from one report to the next.
    pub id: String,
    rules: Vec<String>,
    pub severity: Severity,
    consequence: Option<&'static str>,
    message: String,
    label: Option<String>,
    help: Option<String>,
    activity: Option<String>,
    place: Place,
    /// The documents whose audits report the finding.
    pub owners: Vec<usize>,
    copies: usize,
    related: Vec<Remark>,
    confirmation: Option<Run>,
    #[serde(skip)]
    pub rank: Rank,
}

#[derive(Serialize)]
pub struct Place {
    pub document: usize,
    #[serde(flatten)]
    pub start: Position,
    pub end: Position,
}

#[derive(Serialize)]
struct Remark {
    message: String,
    place: Place,
    kind: RelatedKind,
    step: Option<usize>,
}

#[derive(Serialize)]
struct Run {
    outcome: String,
    steps: Vec<Remark>,
    repeats_from: Option<usize>,
}

impl Finding {
    /// `own` is the index of the document whose audit reports the finding.
    pub fn new(it: &audit::Finding, own: usize, copies: usize, mut locate: impl FnMut(&audit::Place) -> Place) -> Self {
        let place = locate(&it.place);
        let remark = |audit::Related { message, place, kind, step, .. }: &audit::Related| Remark {
            message: message.clone(),
            place: locate(place),
            kind: *kind,
            step: *step,
        };
        Finding {
            id: it.fingerprint.to_string(),
            rules: it.ids().map(str::to_owned).collect(),
            severity: it.severity,
            consequence: it.consequence.map(Consequence::clause),
            message: it.message.clone(),
            label: it.label.clone(),
            help: it.help.clone(),
            activity: it.place.activity.clone(),
            place,
            owners: Vec::new(),
            copies,
            related: it.related.iter().map(remark).collect(),
            confirmation: it.confirmation.as_ref().map(|it| run(it, own)),
            rank: rank(it),
        }
    }
}

fn run(confirmation: &Confirmation, document: usize) -> Run {
    let step = |moment: &audit::Moment| {
        let start = Position { line: moment.line, column: moment.column };
        let place = Place { document, start, end: start };
        Remark { message: sentence(moment), place, kind: RelatedKind::Evidence, step: None }
    };
    let (steps, repeats_from) =
        (confirmation.trace.moments.iter().map(step).collect(), confirmation.trace.repeats_from);
    Run { outcome: confirmation.to_string(), steps, repeats_from }
}
