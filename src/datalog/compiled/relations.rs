//! Our tables as the data structures behind ascent's relations.
//!
//! ascent's own maps allocate for each key, and each file would have to copy and index all that it reads.

use std::cell::RefCell;
use std::iter;
use std::marker::PhantomData;
use std::rc::Rc;

use ascent::internal::RelIndexMerge;

use super::views::{MAX_ARITY, Rows, Tuple};
use crate::datalog::table::Table;

thread_local! {
    /// The tables on loan. ascent creates its data structures by `Default`, so they can only find them here.
    static LENT: RefCell<Vec<Rc<Table>>> = RefCell::default();
}

/// Lends the tables of a database to ascent until it is dropped.
pub struct Lent<'d>(&'d mut Vec<Rc<Table>>);

/// A relation that another file has derived, or an input.
pub struct Finished<const RELATION: usize>(Rc<Table>);

/// One semi-naive part of a relation that is being derived: `new`, `delta` or `total`.
pub struct Part<const ARITY: usize>(pub Table);

/// ascent's list of all the tuples of a relation, which is its result.
pub struct List<T>(pub Table, PhantomData<T>);

/// Replaces `List` for a relation whose result nothing will read.
#[derive(Default)]
pub struct NoList<T>(PhantomData<T>);

impl<'d> Lent<'d> {
    pub fn new(tables: &'d mut Vec<Rc<Table>>) -> Self {
        LENT.set(std::mem::take(tables));
        Lent(tables)
    }
}

impl Drop for Lent<'_> {
    fn drop(&mut self) {
        *self.0 = LENT.take();
    }
}

#[inline(never)]
fn lent(relation: usize) -> Rc<Table> {
    LENT.with_borrow(|tables| tables[relation].clone())
}

/// Builds a table from the rows of a lattice, which must be distinct.
pub fn table_of<const ARITY: usize>(rows: impl Iterator<Item = [u32; ARITY]>) -> Table {
    let mut table = Table::new(ARITY);
    rows.for_each(|row| _ = table.push(&row));
    table
}

impl<const RELATION: usize> Default for Finished<RELATION> {
    fn default() -> Self {
        Finished(lent(RELATION))
    }
}

impl<const RELATION: usize> Rows for Finished<RELATION> {
    fn table(&self) -> &Table {
        &self.0
    }

    fn table_mut(&mut self) -> &mut Table {
        unreachable!("no rule adds to a finished relation")
    }
}

impl<const ARITY: usize> Default for Part<ARITY> {
    fn default() -> Self {
        Part(Table::new(ARITY))
    }
}

impl<const ARITY: usize> Rows for Part<ARITY> {
    fn table(&self) -> &Table {
        &self.0
    }

    fn table_mut(&mut self) -> &mut Table {
        &mut self.0
    }
}

impl<const ARITY: usize> RelIndexMerge for Part<ARITY> {
    fn move_index_contents(from: &mut Self, to: &mut Self) {
        move_rows(&mut from.0, &mut to.0);
    }

    #[inline]
    fn merge_delta_to_total_new_to_delta(new: &mut Self, delta: &mut Self, total: &mut Self) {
        next_round(&mut new.0, &mut delta.0, &mut total.0);
    }
}

#[inline(never)]
fn next_round(new: &mut Table, delta: &mut Table, total: &mut Table) {
    if delta.len() > 0 {
        move_rows(delta, total);
    }
    if new.len() > 0 {
        std::mem::swap(new, delta);
    }
}

/// Moves all rows without checking for duplicates, which ascent has already done.
fn move_rows(from: &mut Table, to: &mut Table) {
    if to.len() == 0 {
        return std::mem::swap(from, to);
    }
    from.rows().for_each(|row| _ = to.push(row));
    from.clear();
}

impl<T: Tuple> Default for List<T> {
    fn default() -> Self {
        List(Table::new(T::ARITY), PhantomData)
    }
}

impl<T: Tuple> List<T> {
    pub fn push(&mut self, tuple: T) {
        self.0.push(&tuple.spread::<MAX_ARITY>(!0)[..T::ARITY]);
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The initial tuples of the relation, which ascent asks for. There are none.
    pub fn iter(&self) -> iter::Empty<&T> {
        iter::empty()
    }
}

impl<T> NoList<T> {
    pub fn push(&mut self, _: T) {}

    pub fn len(&self) -> usize {
        0
    }

    pub fn iter(&self) -> iter::Empty<&T> {
        iter::empty()
    }
}
