//! A table as ascent sees it through one of its indexes, by its interface for custom data structures.

use std::iter::{self, Once};
use std::marker::PhantomData;

use ascent::internal::{
    RelFullIndexRead, RelFullIndexWrite, RelIndexMerge, RelIndexRead, RelIndexReadAll, RelIndexWrite, ToRelIndex,
};

use super::relations::{Insertion, Part};
use crate::datalog::table::{Columns, Matches, Table, take_first};

/// Some columns of a row, as ascent passes them around. A compiled relation with over nine columns does not build.
pub trait Tuple: Clone + 'static {
    type Borrowed<'a>;

    /// A row with these values in these columns.
    fn spread<const ARITY: usize>(&self, columns: Columns) -> [u32; ARITY];

    fn borrowed(row: &[u32], columns: Columns) -> Self::Borrowed<'_>;
}

macro_rules! tuples {
    ($( ($($field:tt $kind:ty),*) )*) => {$(
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple has no field")]
        impl Tuple for ($($kind,)*) {
            type Borrowed<'a> = ($(&'a $kind,)*);

            #[inline]
            fn spread<const ARITY: usize>(&self, mut columns: Columns) -> [u32; ARITY] {
                let mut row = [0; ARITY];
                $(row[take_first(&mut columns)] = self.$field;)*
                row
            }

            #[inline]
            fn borrowed(row: &[u32], mut columns: Columns) -> Self::Borrowed<'_> {
                ($(&row[take_first(&mut columns)] as &$kind,)*)
            }
        }
    )*};
}

tuples! {
    () (0 u32) (0 u32, 1 u32) (0 u32, 1 u32, 2 u32) (0 u32, 1 u32, 2 u32, 3 u32) (0 u32, 1 u32, 2 u32, 3 u32, 4 u32)
    (0 u32, 1 u32, 2 u32, 3 u32, 4 u32, 5 u32) (0 u32, 1 u32, 2 u32, 3 u32, 4 u32, 5 u32, 6 u32)
    (0 u32, 1 u32, 2 u32, 3 u32, 4 u32, 5 u32, 6 u32, 7 u32)
    (0 u32, 1 u32, 2 u32, 3 u32, 4 u32, 5 u32, 6 u32, 7 u32, 8 u32)
}

/// An index of a table `T` with `A` columns: the key `K` is in the columns `C`, and the value `V` in the others. ascent
/// stores the form with `T = ()`, since the table keeps its own indexes.
#[derive(Default)]
pub struct View<T, const A: usize, const C: Columns, K, V>(T, PhantomData<(K, V)>);

/// A table to read, which is None if it has no rows, with the [`Insertion`] of its relation.
pub struct Reading<'a, const S: u8>(Option<&'a Table>);

impl<const S: u8, const A: usize, const C: Columns, K: 'static, V: 'static> ToRelIndex<Part<A, S>>
    for View<(), A, C, K, V>
{
    type RelIndex<'a> = View<Reading<'a, S>, A, C, K, V>;
    type RelIndexWrite<'a> = View<&'a mut Part<A, S>, A, C, K, V>;

    #[inline(always)]
    fn to_rel_index<'a>(&'a self, rows: &'a Part<A, S>) -> Self::RelIndex<'a> {
        View(Reading(rows.table()), PhantomData)
    }

    #[inline(always)]
    fn to_rel_index_write<'a>(&'a mut self, rows: &'a mut Part<A, S>) -> Self::RelIndexWrite<'a> {
        View(rows, PhantomData)
    }
}

impl<T, const A: usize, const C: Columns, K, V> RelIndexMerge for View<T, A, C, K, V> {
    fn move_index_contents(_: &mut Self, _: &mut Self) {}

    fn merge_delta_to_total_new_to_delta(_: &mut Self, _: &mut Self, _: &mut Self) {}
}

impl<T, const A: usize, const C: Columns, K, V> RelIndexWrite for View<T, A, C, K, V> {
    type Key = K;
    type Value = V;

    fn index_insert(&mut self, _: K, _: V) {}
}

impl<const S: u8, const A: usize, const C: Columns, K: Tuple> RelFullIndexWrite for View<&mut Part<A, S>, A, C, K, ()> {
    type Key = K;
    type Value = ();

    #[inline(never)]
    fn insert_if_not_present(&mut self, row: &K, (): ()) -> bool {
        self.0.insert(&row.spread(C))
    }
}

impl<const S: u8, const A: usize, const C: Columns, K: Tuple> RelFullIndexRead<'_>
    for View<Reading<'_, S>, A, C, K, ()>
{
    type Key = K;

    /// ascent asks this only before it inserts. A lattice's rows are compared with the known ones at the end of the
    /// round.
    #[inline(always)]
    fn contains_key(&self, row: &K) -> bool {
        S == Insertion::Plain as u8 && has_row::<A, C, K>(self.0.0, row)
    }
}

#[inline(never)]
fn has_row<const A: usize, const C: Columns, K: Tuple>(table: Option<&Table>, row: &K) -> bool {
    table.is_some_and(|table| table.find(&row.spread::<A>(C)).is_some())
}

/// The values of the rows that have one key.
#[derive(Clone)]
pub struct Values<'a, const A: usize, const C: Columns, V>(Matches<'a, C, A>, PhantomData<V>);

impl<'a, const A: usize, const C: Columns, V: Tuple> Iterator for Values<'a, A, C, V> {
    type Item = V::Borrowed<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(|row| V::borrowed(row, !C))
    }
}

impl<'a, const S: u8, const A: usize, const C: Columns, K: Tuple, V: Tuple> RelIndexRead<'a>
    for View<Reading<'a, S>, A, C, K, V>
{
    type Key = K;
    type Value = V::Borrowed<'a>;
    type IteratorType = Values<'a, A, C, V>;

    #[inline]
    fn index_get(&'a self, key: &K) -> Option<Self::IteratorType> {
        Some(Values(self.0.0?.matching(key.spread(C)), PhantomData))
    }

    fn len_estimate(&self) -> usize {
        self.0.0.map_or(0, Table::len)
    }

    fn is_empty(&self) -> bool {
        self.0.0.is_none()
    }
}

/// Each row, as its key with a single value.
pub struct Entries<'a, const A: usize, const C: Columns, K, V>(&'a [[u32; A]], PhantomData<(K, V)>);

impl<'a, const A: usize, const C: Columns, K: Tuple, V: Tuple> Iterator for Entries<'a, A, C, K, V> {
    type Item = (K::Borrowed<'a>, Once<V::Borrowed<'a>>);

    fn next(&mut self) -> Option<Self::Item> {
        self.0.split_off_last().map(|row| (K::borrowed(row, C), iter::once(V::borrowed(row, !C))))
    }
}

impl<'a, const S: u8, const A: usize, const C: Columns, K: Tuple, V: Tuple> RelIndexReadAll<'a>
    for View<Reading<'a, S>, A, C, K, V>
{
    type Key = K::Borrowed<'a>;
    type Value = V::Borrowed<'a>;
    type ValueIteratorType = Once<V::Borrowed<'a>>;
    type AllIteratorType = Entries<'a, A, C, K, V>;

    fn iter_all(&'a self) -> Self::AllIteratorType {
        Entries(self.0.0.map_or(&[], Table::as_arrays), PhantomData)
    }
}
