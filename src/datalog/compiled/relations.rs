//! Our tables as the data structures behind ascent's relations.
//!
//! ascent's own maps allocate for each key, and a result would have to be copied and indexed again for the files that
//! read it. The generated code moves a relation in and out of every stratum, so it is one pointer.

use std::marker::PhantomData;
use std::{iter, mem};

use ascent::internal::RelIndexMerge;

use crate::datalog::table::{LazyTable, Table};

/// How a relation takes a tuple.
pub enum Insertion {
    Plain,
    /// No tuple is derived twice, so none need be looked for.
    Distinct,
    Lattice,
}

/// One semi-naive part of a relation that is being derived: `new`, `delta` or `total`.
///
/// In a lattice, `new` has the sets that this round adds to each key, and `delta` the whole sets of the keys that grew
/// in the last round.
#[derive(Default)]
pub struct Part<const ARITY: usize, const INSERTION: u8>(pub LazyTable);

/// Replaces ascent's list of all the tuples of a relation, since `total` has them.
#[derive(Default)]
pub struct NoList<T>(PhantomData<T>);

impl<const ARITY: usize, const INSERTION: u8> Part<ARITY, INSERTION> {
    const IS_LATTICE: bool = INSERTION == Insertion::Lattice as u8;

    /// None if there are no rows.
    #[inline]
    pub fn table(&self) -> Option<&Table> {
        self.0.get().filter(|table| table.len() > 0)
    }

    /// Returns whether the table has changed.
    #[inline]
    pub fn insert(&mut self, row: &[u32; ARITY]) -> bool {
        let table = self.0.get_or_create(ARITY, Self::IS_LATTICE);
        table.gets_no_duplicates = INSERTION == Insertion::Distinct as u8;
        if Self::IS_LATTICE { table.join_array(row) } else { table.insert_array(row) }.is_some()
    }
}

impl<const ARITY: usize, const INSERTION: u8> RelIndexMerge for Part<ARITY, INSERTION> {
    fn move_index_contents(from: &mut Self, to: &mut Self) {
        move_rows::<ARITY>(&mut from.0, &mut to.0);
    }

    #[inline(never)]
    fn merge_delta_to_total_new_to_delta(new: &mut Self, delta: &mut Self, total: &mut Self) {
        if delta.0.len() > 0 {
            move_rows::<ARITY>(&mut delta.0, &mut total.0);
        }
        match (&mut new.0.0, total.table()) {
            (Some(new), Some(total)) if Self::IS_LATTICE && new.len() > 0 => {
                delta.0.get_or_create(ARITY, true).take_growth::<ARITY>(new, total)
            }
            _ => mem::swap(new, delta),
        }
    }
}

fn move_rows<const ARITY: usize>(from: &mut LazyTable, to: &mut LazyTable) {
    match (&mut from.0, to.0.as_mut().filter(|it| it.len() > 0)) {
        (Some(source), Some(target)) => target.take_rows::<ARITY>(source),
        _ => mem::swap(from, to),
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
