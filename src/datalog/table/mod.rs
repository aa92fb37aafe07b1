//! The rows of one relation, with an index for each set of columns by which it has been searched.

mod index;
mod rows;

use std::cell::{Cell, OnceCell};

use index::Index;
pub use index::{Columns, take_first};
use rows::Candidates;
pub use rows::Matches;

use super::set::Set;
use crate::limits::{self, Lease};

/// A table this short is quicker to scan than to index.
const SHORT: usize = 6;
/// So many of the latest rows are quicker to scan for a duplicate than all rows are to index.
const SHORT_RUN: usize = 24;
/// Many tables are searched only once or twice, and this many scans cost less than building an index.
const FREE_SCANS: u8 = 3;
pub const MAX_ROWS: usize = 10_000_000;
pub const ROWS_LIMIT: &str = "10,000,000 tuples in a relation";

pub struct Table {
    arity: usize,
    /// The last column is a set, and there is one row for each value of the other columns.
    is_lattice: bool,
    /// No row is inserted twice, so none need be looked for.
    pub(super) gets_no_duplicates: bool,
    length: usize,
    /// The rows, end to end.
    values: Vec<u32>,
    /// The least and the greatest value of the first column, each with the first row that has it.
    extremes: [(u32, usize); 2],
    indexes: OnceCell<Box<Index>>,
    scans: Cell<u8>,
    lease: Lease,
}

/// A table that is allocated when it gets its first row, since most relations of a process stay empty.
#[derive(Default)]
pub struct LazyTable(pub Option<Box<Table>>);

impl LazyTable {
    #[inline]
    pub fn get(&self) -> Option<&Table> {
        self.0.as_deref()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.get().map_or(0, Table::len)
    }

    #[inline]
    pub fn get_or_create(&mut self, arity: usize, is_lattice: bool) -> &mut Table {
        self.0.get_or_insert_with(|| Table::new(arity, is_lattice))
    }
}

impl Table {
    #[inline(never)]
    pub fn new(arity: usize, is_lattice: bool) -> Box<Self> {
        let (values, extremes, indexes, scans, lease) = Default::default();
        Box::new(Table {
            arity,
            is_lattice,
            gets_no_duplicates: false,
            length: 0,
            values,
            extremes,
            indexes,
            scans,
            lease,
        })
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.length).map(|row| self.row(row))
    }

    /// All rows, counted as visited. The arity must not be 0.
    #[inline]
    pub fn as_arrays<const ARITY: usize>(&self) -> &[[u32; ARITY]] {
        limits::count_steps(self.length);
        self.values.as_chunks().0
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[u32] {
        &self.values[row * self.arity..][..self.arity]
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.length
    }

    #[inline]
    pub fn clear(&mut self) {
        self.values.clear();
        (self.length, self.scans) = (0, Cell::new(0));
        self.indexes.take();
    }

    /// Adds a row, and returns its number unless the table is unchanged. In a lattice, the row's set is joined into any
    /// existing row with the same key.
    pub fn insert(&mut self, row: &[u32]) -> Option<usize> {
        match *row {
            [key, set] if self.is_lattice => self.join_array(&[key, set]),
            _ if self.is_lattice => self.join(row),
            [a] => self.insert_array(&[a]),
            [a, b] => self.insert_array(&[a, b]),
            [a, b, c] => self.insert_array(&[a, b, c]),
            _ => self.insert_slice(row),
        }
    }

    /// [`Table::insert`] for a plain relation. With a constant width, each comparison, hash and copy is unrolled.
    #[inline(never)]
    pub fn insert_array<const ARITY: usize>(&mut self, row: &[u32; ARITY]) -> Option<usize> {
        self.insert_plain(row)
    }

    /// [`Table::insert`] for a lattice.
    #[inline(never)]
    pub fn join_array<const ARITY: usize>(&mut self, row: &[u32; ARITY]) -> Option<usize> {
        self.join(row)
    }

    #[inline(never)]
    fn insert_slice(&mut self, row: &[u32]) -> Option<usize> {
        self.insert_plain(row)
    }

    /// Moves all rows of `source` here. In a plain relation they must be new, and in a lattice each set must hold the
    /// one that its key has so far.
    #[inline(never)]
    pub fn take_rows<const ARITY: usize>(&mut self, source: &mut Table) {
        for row in (0..source.length).map(|row| &source.values[row * ARITY..][..ARITY]) {
            match self.is_lattice.then(|| self.search(&row[..ARITY - 1])).flatten() {
                Some(known) => self.values[(known + 1) * ARITY - 1] = row[ARITY - 1],
                None => _ = self.append(row),
            }
        }
        source.clear();
    }

    /// Empties the lattice `new`, and adds each of its keys that it raises above `total`, with the whole set.
    #[inline(never)]
    pub fn take_growth<const ARITY: usize>(&mut self, new: &mut Table, total: &Table) {
        for row in new.values.chunks_exact(ARITY) {
            let held = total.search(&row[..ARITY - 1]).map(|known| total.values[(known + 1) * ARITY - 1]);
            let joined = held.map_or(row[ARITY - 1], |held| (Set(held) | Set(row[ARITY - 1])).0);
            if held != Some(joined) {
                self.append(row);
                *self.values.last_mut().expect("the row has a set") = joined;
            }
        }
        new.clear();
    }

    #[inline(always)]
    fn insert_plain(&mut self, row: &[u32]) -> Option<usize> {
        debug_assert!(!self.gets_no_duplicates || self.search(row).is_none(), "{row:?} is inserted twice");
        (self.gets_no_duplicates || self.search(row).is_none()).then(|| self.append(row))
    }

    #[inline(always)]
    fn join(&mut self, row: &[u32]) -> Option<usize> {
        match self.search(&row[..row.len() - 1]) {
            Some(known) => self.raise(known, Set(row[row.len() - 1])),
            None => Some(self.append(row)),
        }
    }

    /// Joins a set to the last column of a row, and returns the row if that has grown.
    fn raise(&mut self, row: usize, more: Set) -> Option<usize> {
        let held = &mut self.values[(row + 1) * self.arity - 1];
        let joined = (Set(*held) | more).0;
        (std::mem::replace(held, joined) != joined).then_some(row)
    }

    #[inline(always)]
    fn append(&mut self, row: &[u32]) -> usize {
        limits::require(self.length < MAX_ROWS, ROWS_LIMIT);
        self.lease.reserve(&mut self.values, row.len());
        self.values.extend_from_slice(row);
        if let ([least, greatest], &[first, ..]) = (&mut self.extremes, row) {
            if self.length == 0 || first < least.0 {
                *least = (first, self.length);
            }
            if self.length == 0 || first > greatest.0 {
                *greatest = (first, self.length);
            }
        }
        self.length += 1;
        let mut indexes = &mut self.indexes;
        while let Some(index) = indexes.get_mut() {
            index.add_last(row, &self.values);
            indexes = &mut index.next;
        }
        self.length - 1
    }

    /// The row that starts with these values.
    pub fn find(&self, key: &[u32]) -> Option<usize> {
        match *key {
            [a] => self.search(&[a]),
            [a, b] => self.search(&[a, b]),
            _ => self.search(key),
        }
    }

    #[inline(always)]
    fn search(&self, key: &[u32]) -> Option<usize> {
        let starts_with_key =
            |row: usize| key.iter().zip(&self.values[row * self.arity..][..key.len()]).all(|(one, other)| one == other);
        // Rows mostly arrive sorted by their first column. Then scanning the last few is enough, with no index.
        let [least, greatest] = self.extremes;
        let earliest = match key.first() {
            Some(&first) if first < least.0 || first > greatest.0 => self.length,
            Some(&first) if first == least.0 => least.1,
            Some(&first) if first == greatest.0 => greatest.1,
            _ => 0,
        };
        let columns = Columns::MAX.checked_shr(Columns::BITS.saturating_sub(key.len() as u32)).unwrap_or(0);
        let rows = match self.length.saturating_sub(earliest) {
            0 => return None,
            count if count <= SHORT || (count <= SHORT_RUN && self.indexes.get().is_none()) => {
                return (self.length - count..self.length).rev().find(|&row| starts_with_key(row));
            }
            _ => self.candidates(columns, |column| key[column]),
        };
        #[allow(clippy::manual_find, reason = "`find` is not inlined here, and loses the key's constant width")]
        for row in rows {
            if starts_with_key(row) {
                return Some(row);
            }
        }
        None
    }

    /// The rows that agree with the key in these columns, the latest first.
    #[inline(never)]
    pub fn matching<const COLUMNS: Columns, const ARITY: usize>(
        &self,
        key: [u32; ARITY],
    ) -> Matches<'_, COLUMNS, ARITY> {
        Matches { values: &self.values, candidates: self.candidates(COLUMNS, |column| key[column]), key }
    }

    /// A superset of the rows that agree with the key in these columns, the latest first. `key` gives a column's value.
    #[inline(always)]
    pub fn candidates(&self, columns: Columns, key: impl Fn(usize) -> u32) -> Candidates<'_> {
        match (columns != 0 && self.length > SHORT).then(|| self.index(columns)).flatten() {
            Some(index) => {
                limits::count_steps(1);
                Candidates { next: index.latest_like(columns, key), earlier: Some(&index.earlier) }
            }
            None => {
                limits::count_steps(self.length);
                Candidates { next: (self.length as u32).wrapping_sub(1), earlier: None }
            }
        }
    }

    /// The candidate after this one, for a search during which rows are added.
    pub fn candidate_after(&self, columns: Columns, row: usize) -> Option<usize> {
        Candidates { next: row as u32, earlier: self.built_index(columns).map(|index| &*index.earlier) }.nth(1)
    }

    #[inline]
    fn index(&self, columns: Columns) -> Option<&Index> {
        self.built_index(columns).or_else(|| self.new_index(columns))
    }

    #[inline]
    fn built_index(&self, columns: Columns) -> Option<&Index> {
        let mut index = self.indexes.get()?;
        while index.columns != columns {
            index = index.next.get()?;
        }
        Some(index)
    }

    /// None while a scan is still the cheaper way.
    #[inline(never)]
    fn new_index(&self, columns: Columns) -> Option<&Index> {
        if self.scans.get() < FREE_SCANS {
            self.scans.update(|scans| scans + 1);
            return None;
        }
        let index = Index::new(columns, &self.values, self.arity);
        let last = std::iter::successors(Some(&self.indexes), |slot| Some(&slot.get()?.next)).last()?;
        Some(last.get_or_init(|| index))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::Table;

    #[test]
    fn a_row_is_new_only_once_in_whatever_order_rows_come() {
        let mut random = fastrand::Rng::with_seed(1);
        for drift in [-1, 0, 1] {
            let (mut table, mut model) = (Table::new(2, false), HashSet::new());
            for step in 0..3_000i32 {
                let first = 1_000 + drift * step / 10 + if random.u8(..50) == 0 { random.i32(-9..9) } else { 0 };
                let row = [first as u32, random.u32(..12)];
                assert_eq!(table.insert(&row).is_some(), model.insert(row));
            }
        }
    }
}
