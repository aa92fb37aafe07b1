//! The steps and attributes that a rule's `#[underline]` relations single out.

use rustc_hash::FxHashMap;

use super::analysis::Analysis;
use super::outcome::{Place, Spot};
use super::tuple::Tuple;
use crate::datalog::compiler::types::Type;
use crate::syntax::Span;

/// By the values of their leading columns.
pub struct Underlines<'a>(FxHashMap<Vec<u32>, Vec<Tuple<'a>>>);

impl<'a> Underlines<'a> {
    pub fn new(tuples: impl Iterator<Item = Tuple<'a>>) -> Self {
        let mut all: FxHashMap<_, Vec<_>> = FxHashMap::default();
        tuples.for_each(|tuple| all.entry(tuple.row[..tuple.row.len() - 1].to_vec()).or_default().push(tuple));
        Underlines(all)
    }

    /// The place of a claim, narrowed to the mark that ends first, and of those the shortest.
    pub fn narrowed(&self, place: Place, claim: &Tuple<'_>, analysis: &Analysis<'_>) -> Place {
        let lengths = (1..=claim.row.len()).filter(|_| !self.0.is_empty());
        let marks = lengths.flat_map(|length| {
            let fits = move |it: &&Tuple<'_>| {
                (0..length).all(|at| it.relation.columns[at].kind == claim.relation.columns[at].kind)
            };
            self.0.get(&claim.row[..length]).into_iter().flatten().filter(fits)
        });
        let spans = marks.filter_map(|mark| span_of(mark, &place, analysis));
        match spans.min_by_key(|span| (span.end, std::cmp::Reverse(span.start))) {
            Some(span) => place.marking(span, &analysis.graph.process.source),
            None => place,
        }
    }
}

fn span_of(mark: &Tuple<'_>, place: &Place, analysis: &Analysis<'_>) -> Option<Span> {
    let value = *mark.row.last()?;
    match (&mark.relation.columns.last()?.kind, place.spot?) {
        (Type::Text, Spot::Element(element)) => {
            let mut attributes = analysis.numbering.element(element).attributes();
            attributes
                .find(|it| it.name() == analysis.text(value) && it.namespace().is_none())
                .map(|it| it.range().into())
        }
        (Type::Text, Spot::Node(_) | Spot::Location(_)) => None,
        _ => analysis.numbering.span_of_term(value).filter(|_| place.file.is_none()),
    }
}
