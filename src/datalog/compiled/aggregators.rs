//! The aggregators that ascent lacks.

use std::iter;

use crate::datalog::set::Set;
use crate::datalog::symbols::Symbols;

/// Holds once if some tuple passes the test, and looks no further.
pub fn any<T, Tuples: Iterator<Item = T>>(test: impl Fn(T) -> bool) -> impl Fn(Tuples) -> std::option::IntoIter<()> {
    move |mut tuples| tuples.any(&test).then_some(()).into_iter()
}

pub fn union<'a>(sets: impl Iterator<Item = (&'a u32,)>) -> iter::Once<u32> {
    iter::once(Set::union_of(sets.map(|(&set,)| Set(set))).0)
}

/// The minimum or maximum of a column of numbers. Cells must be decoded, since their order is not numeric.
pub fn extreme<'a, Cells: Iterator<Item = (&'a u32,)>>(
    symbols: &Symbols<'_>,
    is_least: bool,
) -> impl Fn(Cells) -> std::option::IntoIter<u32> {
    move |cells| {
        let (cells, number) = (cells.map(|(&cell,)| cell), |&cell: &u32| symbols.number(cell));
        if is_least { cells.min_by_key(number) } else { cells.max_by_key(number) }.into_iter()
    }
}
