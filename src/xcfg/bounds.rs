//! Comparisons such as `$tries < $most`, where one side only ever holds one number and so is as good as a literal.

use super::ids::NodeId;
use crate::model::{Access, Atom, Certainty, Overlap, Place, Value, VarId, finite_number};

pub type Write<'p> = (NodeId, &'p Access);

pub struct FixedBound<'a> {
    pub place: &'a Place,
    value: f64,
    /// The other side of the comparison.
    compared: &'a Place,
    /// Whether the atom is `compared < place`, and not the reverse.
    is_upper: bool,
}

impl<'a> FixedBound<'a> {
    pub fn of<'w>(atom: &'a Atom, writes_of: impl Fn(VarId) -> &'w [Write<'w>]) -> Option<Self> {
        let [lower, upper] = atom.order.as_ref().filter(|[lower, upper]| lower != upper)?;
        [(upper, lower, true), (lower, upper, false)].into_iter().find_map(|(place, compared, is_upper)| {
            Some(FixedBound { place, value: only_number(place, writes_of(place.variable))?, compared, is_upper })
        })
    }

    /// The outcome of the atom after this constant is written to this place, if that settles it.
    pub fn outcome_given(&self, place: &Place, constant: &str) -> Option<bool> {
        let number = finite_number(constant).filter(|_| place == self.compared)?;
        Some(if self.is_upper { number < self.value } else { self.value < number })
    }
}

/// The number that every write of the place puts there.
fn only_number(place: &Place, writes: &[Write<'_>]) -> Option<f64> {
    let written = |write: &Access| match (&write.value, write.certainty) {
        (Some(Value::Constant(constant)), Certainty::Sure) if write.place == *place => finite_number(constant),
        _ => None,
    };
    let mut numbers = writes.iter().filter(|(_, it)| it.place.overlap(place) != Overlap::Never).map(|it| written(it.1));
    let first = numbers.next()??;
    numbers.all(|it| it == Some(first)).then_some(first)
}
