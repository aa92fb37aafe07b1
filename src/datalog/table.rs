//! The rows of one relation, with an index for each set of columns by which it has been searched.

use std::cell::OnceCell;

use super::set::Set;
use crate::limits::{self, Lease};

/// A table this short is quicker to scan than to index.
const SHORT: usize = 6;
pub const MAX_ROWS: usize = 10_000_000;
pub const ROWS_LIMIT: &str = "10,000,000 tuples in a relation";
const NO_ROW: u32 = u32::MAX;

/// A set of columns, as bits. Only the first 64 can be in an index.
pub type Columns = u64;

pub struct Table {
    arity: usize,
    length: usize,
    /// The rows, end to end.
    values: Vec<u32>,
    /// The least and the greatest value of the first column, each with the first row that has it.
    extremes: [(u32, usize); 2],
    indexes: OnceCell<Box<Index>>,
    lease: Lease,
}

struct Index {
    columns: Columns,
    /// Hash chains: `latest` has the newest row of each bucket, and `earlier` each row's predecessor in its bucket.
    latest: Vec<u32>,
    earlier: Vec<u32>,
    /// The indexes form a linked list, so that one can be added while others are borrowed.
    next: OnceCell<Box<Index>>,
    lease: Lease,
}

impl Table {
    pub fn new(arity: usize) -> Self {
        let (values, extremes, indexes, lease) = Default::default();
        Table { arity, length: 0, values, extremes, indexes, lease }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.length).map(|row| self.row(row))
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[u32] {
        &self.values[row * self.arity..][..self.arity]
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn clear(&mut self) {
        self.values.clear();
        (self.length, self.indexes) = (0, OnceCell::new());
    }

    /// Adds a row, and returns its number unless the table is unchanged. In a lattice, the row's set is joined into any
    /// existing row with the same key.
    #[inline]
    pub fn insert(&mut self, row: &[u32], is_lattice: bool) -> Option<usize> {
        let Some(known) = self.find(&row[..row.len() - usize::from(is_lattice)]) else { return Some(self.push(row)) };
        is_lattice.then(|| self.raise(known, Set(row[row.len() - 1]))).flatten()
    }

    /// Joins a set to the last column of a row, and returns the row if that has grown.
    pub fn raise(&mut self, row: usize, more: Set) -> Option<usize> {
        let held = &mut self.values[(row + 1) * self.arity - 1];
        let joined = (Set(*held) | more).0;
        (std::mem::replace(held, joined) != joined).then_some(row)
    }

    /// Adds a row that is known to be new.
    pub fn push(&mut self, row: &[u32]) -> usize {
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
            index.catch_up(&self.values, self.arity, self.length);
            indexes = &mut index.next;
        }
        self.length - 1
    }

    /// The row that starts with these values.
    #[inline]
    pub fn find(&self, key: &[u32]) -> Option<usize> {
        let starts_with_key = |&row: &usize| key.iter().zip(self.row(row)).all(|(one, other)| one == other);
        // Rows mostly arrive sorted by their first column. Then scanning the last few is enough, with no index.
        let [least, greatest] = self.extremes;
        let earliest = match key.first() {
            Some(&first) if first < least.0 || first > greatest.0 => self.length,
            Some(&first) if first == least.0 => least.1,
            Some(&first) if first == greatest.0 => greatest.1,
            _ => 0,
        };
        if self.length.saturating_sub(earliest) <= SHORT {
            limits::count_steps(1);
            return (earliest..self.length).rev().find(starts_with_key);
        }
        let columns = Columns::MAX.checked_shr(Columns::BITS.saturating_sub(key.len() as u32)).unwrap_or(0);
        self.candidates(columns, key).find(starts_with_key)
    }

    /// The rows that agree with the key in these columns, the latest first.
    #[inline]
    pub fn matching<const COLUMNS: Columns, const ARITY: usize>(
        &self,
        key: [u32; ARITY],
    ) -> Matches<'_, COLUMNS, ARITY> {
        Matches { values: &self.values, candidates: self.candidates(COLUMNS, &key), key }
    }

    /// A superset of the rows that agree with the key in these columns, the latest first.
    #[inline]
    pub fn candidates(&self, columns: Columns, key: &[u32]) -> Candidates<'_> {
        limits::count_steps(if columns == 0 { self.length } else { 1 });
        match self.index(columns) {
            Some(index) => Candidates { next: index.latest[index.bucket(columns, key)], earlier: Some(&index.earlier) },
            None => Candidates { next: (self.length as u32).wrapping_sub(1), earlier: None },
        }
    }

    /// The candidate after this one, for a search during which rows are added.
    pub fn candidate_after(&self, columns: Columns, row: usize) -> Option<usize> {
        Candidates { next: row as u32, earlier: self.index(columns).map(|index| &*index.earlier) }.nth(1)
    }

    #[inline]
    fn index(&self, columns: Columns) -> Option<&Index> {
        let mut slot = (columns != 0 && self.length > SHORT).then_some(&self.indexes)?;
        loop {
            match slot.get_or_init(|| self.new_index(columns)) {
                index if index.columns == columns => return Some(index),
                other => slot = &other.next,
            }
        }
    }

    #[inline(never)]
    fn new_index(&self, columns: Columns) -> Box<Index> {
        let (latest, earlier, next, lease) = Default::default();
        let mut index = Index { columns, latest, earlier, next, lease };
        index.catch_up(&self.values, self.arity, self.length);
        Box::new(index)
    }
}

impl Index {
    fn catch_up(&mut self, values: &[u32], arity: usize, rows: usize) {
        if rows > self.latest.len() {
            let buckets = (2 * rows).next_power_of_two().max(64);
            self.lease.grow(2 * (buckets - self.latest.len()) * size_of::<u32>());
            self.latest = vec![NO_ROW; buckets];
            self.earlier = Vec::with_capacity(rows.max(64));
        }
        for row in self.earlier.len()..rows {
            let bucket = self.bucket(self.columns, &values[row * arity..][..arity]);
            self.earlier.push(std::mem::replace(&mut self.latest[bucket], row as u32));
        }
    }

    /// Ids are visited more or less in order, so near values of the first column get near buckets.
    #[inline]
    fn bucket(&self, columns: Columns, row: &[u32]) -> usize {
        let mut keys =
            row.iter().take(64).enumerate().filter(|(at, _)| columns >> at & 1 == 1).map(|(_, &key)| u64::from(key));
        let first = keys.next().unwrap_or_default();
        let mixed = |hash: u64, key: u64| (hash.rotate_left(26) ^ key).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let rest = keys.fold(mixed(0, first >> 6), mixed);
        (first + (rest >> 36)) as usize & (self.latest.len() - 1)
    }
}

#[derive(Clone)]
pub struct Candidates<'t> {
    next: u32,
    /// None for a scan.
    earlier: Option<&'t [u32]>,
}

impl Iterator for Candidates<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let row = (self.next != NO_ROW).then_some(self.next as usize)?;
        self.next = self.earlier.map_or(self.next.wrapping_sub(1), |earlier| earlier[row]);
        Some(row)
    }
}

#[derive(Clone)]
pub struct Matches<'t, const COLUMNS: Columns, const ARITY: usize> {
    values: &'t [u32],
    candidates: Candidates<'t>,
    key: [u32; ARITY],
}

impl<'t, const COLUMNS: Columns, const ARITY: usize> Iterator for Matches<'t, COLUMNS, ARITY> {
    type Item = &'t [u32; ARITY];

    fn next(&mut self) -> Option<Self::Item> {
        let fits = |row: &Self::Item| (0..ARITY).all(|at| COLUMNS >> at & 1 == 0 || row[at] == self.key[at]);
        self.candidates.by_ref().filter_map(|row| self.values[row * ARITY..].first_chunk()).find(fits)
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
            let (mut table, mut model) = (Table::new(2), HashSet::new());
            for step in 0..3_000i32 {
                let first = 1_000 + drift * step / 10 + if random.u8(..50) == 0 { random.i32(-9..9) } else { 0 };
                let row = [first as u32, random.u32(..12)];
                assert_eq!(table.insert(&row, false).is_some(), model.insert(row));
            }
        }
    }
}
