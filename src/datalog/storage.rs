//! Lets ascent keep its relations in our tables, through its interface for custom data structures.
//!
//! Its own maps allocate for each key and read the clock in each round, which costs more than the rules do. A lattice
//! is a relation here too, whose table joins the sets of rows that agree otherwise.

use std::iter::{self, Once};
use std::marker::PhantomData;

use ascent::internal::{
    RelFullIndexRead, RelFullIndexWrite, RelIndexMerge, RelIndexRead, RelIndexReadAll, RelIndexWrite, ToRelIndex,
};

use super::set::Set;
use super::table::{Columns, Matches, Table};

/// One of the three parts of a relation: its new tuples, those of the last round, or the rest.
pub struct Part<const ARITY: usize, const IS_LATTICE: bool>(pub Table);

impl<const ARITY: usize, const IS_LATTICE: bool> Default for Part<ARITY, IS_LATTICE> {
    fn default() -> Self {
        Part(Table::new(ARITY))
    }
}

impl<const ARITY: usize, const IS_LATTICE: bool> RelIndexMerge for Part<ARITY, IS_LATTICE> {
    fn move_index_contents(from: &mut Self, to: &mut Self) {
        if to.0.len() == 0 {
            return std::mem::swap(from, to);
        }
        for row in from.0.rows() {
            // ascent has already compared the rows of a plain relation with the rest.
            _ = if IS_LATTICE { to.0.insert(row, true) } else { Some(to.0.push(row)) };
        }
        from.0.clear();
    }

    fn merge_delta_to_total_new_to_delta(new: &mut Self, delta: &mut Self, total: &mut Self) {
        if delta.0.len() > 0 {
            Self::move_index_contents(delta, total);
        }
        if new.0.len() > 0 {
            // A rule must see all of a set that has grown, and not only the growth.
            for row in (0..new.0.len()).take_while(|_| IS_LATTICE) {
                total.set_at(new.0.row(row)).map(|held| new.0.raise(row, held));
            }
            std::mem::swap(new, delta);
        }
    }
}

impl<const ARITY: usize, const IS_LATTICE: bool> Part<ARITY, IS_LATTICE> {
    /// The set that a lattice has for the other columns of this row.
    fn set_at(&self, row: &[u32]) -> Option<Set> {
        self.0.find(&row[..ARITY - 1]).map(|known| Set(self.0.row(known)[ARITY - 1]))
    }

    fn holds(&self, row: [u32; ARITY]) -> bool {
        match IS_LATTICE {
            true => self.set_at(&row).is_some_and(|held| held | Set(row[ARITY - 1]) == held),
            false => self.0.find(&row).is_some(),
        }
    }

    fn add(&mut self, row: [u32; ARITY]) -> bool {
        self.0.insert(&row, IS_LATTICE).is_some()
    }
}

/// Some columns of a row, as ascent passes them around.
pub trait Tuple: Clone + 'static {
    type Borrowed<'a>;

    /// A row with these values in these columns.
    fn spread<const ARITY: usize>(&self, columns: Columns) -> [u32; ARITY];

    fn borrowed(row: &[u32], columns: Columns) -> Self::Borrowed<'_>;
}

/// The lowest column of the set, which it leaves.
fn take_first(columns: &mut Columns) -> usize {
    std::mem::replace(columns, *columns & (*columns - 1)).trailing_zeros() as usize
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

/// A part as seen by the key `K` in these columns, with the values `V` in the others. With `()` for the part, it is what
/// ascent stores for an index: nothing, since the table has its own.
#[derive(Default)]
pub struct View<P, const COLUMNS: Columns, K, V>(P, PhantomData<(K, V)>);

impl<const A: usize, const L: bool, const C: Columns, K: 'static, V: 'static> ToRelIndex<Part<A, L>>
    for View<(), C, K, V>
{
    type RelIndex<'a> = View<&'a Part<A, L>, C, K, V>;
    type RelIndexWrite<'a> = View<&'a mut Part<A, L>, C, K, V>;

    fn to_rel_index<'a>(&'a self, part: &'a Part<A, L>) -> Self::RelIndex<'a> {
        View(part, PhantomData)
    }

    fn to_rel_index_write<'a>(&'a mut self, part: &'a mut Part<A, L>) -> Self::RelIndexWrite<'a> {
        View(part, PhantomData)
    }
}

impl<P, const C: Columns, K, V> RelIndexMerge for View<P, C, K, V> {
    fn move_index_contents(_: &mut Self, _: &mut Self) {}

    fn merge_delta_to_total_new_to_delta(_: &mut Self, _: &mut Self, _: &mut Self) {}
}

impl<P, const C: Columns, K, V> RelIndexWrite for View<P, C, K, V> {
    type Key = K;
    type Value = V;

    fn index_insert(&mut self, _: K, _: V) {}
}

impl<const A: usize, const L: bool, const C: Columns, K: Tuple> RelFullIndexWrite for View<&mut Part<A, L>, C, K, ()> {
    type Key = K;
    type Value = ();

    fn insert_if_not_present(&mut self, row: &K, (): ()) -> bool {
        self.0.add(row.spread(C))
    }
}

impl<const A: usize, const L: bool, const C: Columns, K: Tuple> RelFullIndexRead<'_> for View<&Part<A, L>, C, K, ()> {
    type Key = K;

    fn contains_key(&self, row: &K) -> bool {
        self.0.0.len() > 0 && self.0.holds(row.spread(C))
    }
}

/// The values of the rows that have one key.
#[derive(Clone)]
pub struct Values<'a, const C: Columns, const A: usize, V>(Matches<'a, C, A>, PhantomData<V>);

impl<'a, const C: Columns, const A: usize, V: Tuple> Iterator for Values<'a, C, A, V> {
    type Item = V::Borrowed<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(|row| V::borrowed(row, !C))
    }
}

impl<'a, const A: usize, const L: bool, const C: Columns, K: Tuple, V: Tuple> RelIndexRead<'a>
    for View<&'a Part<A, L>, C, K, V>
{
    type Key = K;
    type Value = V::Borrowed<'a>;
    type IteratorType = Values<'a, C, A, V>;

    fn index_get(&'a self, key: &K) -> Option<Self::IteratorType> {
        (self.0.0.len() > 0).then(|| Values(self.0.0.matching(key.spread(C)), PhantomData))
    }

    fn len_estimate(&self) -> usize {
        self.0.0.len()
    }

    fn is_empty(&self) -> bool {
        self.0.0.len() == 0
    }
}

/// Each row, as its key with a single value.
pub struct Entries<'a, const C: Columns, const A: usize, K, V>(Matches<'a, 0, A>, PhantomData<(K, V)>);

impl<'a, const C: Columns, const A: usize, K: Tuple, V: Tuple> Iterator for Entries<'a, C, A, K, V> {
    type Item = (K::Borrowed<'a>, Once<V::Borrowed<'a>>);

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(|row| (K::borrowed(row, C), iter::once(V::borrowed(row, !C))))
    }
}

impl<'a, const A: usize, const L: bool, const C: Columns, K: Tuple, V: Tuple> RelIndexReadAll<'a>
    for View<&'a Part<A, L>, C, K, V>
{
    type Key = K::Borrowed<'a>;
    type Value = V::Borrowed<'a>;
    type ValueIteratorType = Once<V::Borrowed<'a>>;
    type AllIteratorType = Entries<'a, C, A, K, V>;

    fn iter_all(&'a self) -> Self::AllIteratorType {
        Entries(self.0.0.matching([0; A]), PhantomData)
    }
}

/// Stands in for the list of all tuples, which ascent would keep beside the indexes.
#[derive(Default)]
pub struct NoList<T>(PhantomData<T>);

impl<T> NoList<T> {
    pub fn push(&mut self, _: T) {}

    pub fn len(&self) -> usize {
        0
    }

    pub fn iter(&self) -> iter::Empty<&T> {
        iter::empty()
    }
}

/// The macros by which ascent asks for the types. Their last argument is `(ARITY, IS_LATTICE)`.
pub mod provider {
    macro_rules! rel {
        ($name:ident, $row:ty, $indexes:expr, ser, $shape:tt) => { $crate::datalog::storage::NoList<$row> };
    }
    macro_rules! rel_ind_common {
        ($name:ident, $row:ty, $indexes:expr, ser, ($arity:literal, $is_lattice:literal)) => {
            $crate::datalog::storage::Part<$arity, $is_lattice>
        };
    }
    macro_rules! rel_full_ind {
        ($name:ident, $row:ty, $indexes:expr, ser, ($arity:literal, $is_lattice:literal), $key:ty, $value:ty) => {
            $crate::datalog::storage::View<(), { (1 << $arity) - 1 }, $key, $value>
        };
    }
    macro_rules! rel_ind {
        ($name:ident, $row:ty, $indexes:expr, ser, $shape:tt, [$($column:literal),*], $key:ty, $value:ty) => {
            $crate::datalog::storage::View<(), { 0 $(| 1 << $column)* }, $key, $value>
        };
    }
    pub(crate) use {ascent::rel::rel_codegen, rel, rel_full_ind, rel_ind, rel_ind_common};
}
