//! Narrows a finding's place to the XPath step or attribute that its rule's `#[underline]` relations name.

use rustc_hash::FxHashMap;

use super::finding::Place;
use super::subject::Subject;
use super::tuple::Tuple;

/// The `#[underline]` tuples, keyed by all columns but the last.
pub struct Underlines<'a>(FxHashMap<Vec<u32>, Vec<Tuple<'a>>>);

impl<'a> Underlines<'a> {
    pub fn new(tuples: impl Iterator<Item = Tuple<'a>>) -> Self {
        let mut all: FxHashMap<_, Vec<_>> = FxHashMap::default();
        tuples.for_each(|tuple| all.entry(tuple.row[..tuple.row.len() - 1].to_vec()).or_default().push(tuple));
        Underlines(all)
    }

    /// The place of a claim, narrowed to the mark that ends first, and of those the shortest.
    pub fn narrowed(&self, place: Place, claim: &Tuple<'_>, subject: &dyn Subject) -> Place {
        let lengths = (1..=claim.row.len()).filter(|_| !self.0.is_empty());
        let marks = lengths.flat_map(|length| {
            let fits = move |it: &&Tuple<'_>| {
                (0..length).all(|at| it.relation.columns[at].kind == claim.relation.columns[at].kind)
            };
            self.0.get(&claim.row[..length]).into_iter().flatten().filter(fits)
        });
        let narrowed =
            |mark: &Tuple<'_>| subject.narrowed(&place, &mark.relation.columns.last()?.kind, *mark.row.last()?);
        marks.filter_map(narrowed).min_by_key(|it| (it.mark.end(), std::cmp::Reverse(it.mark.start()))).unwrap_or(place)
    }
}
