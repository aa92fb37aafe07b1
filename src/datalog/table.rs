//! The rows of one relation, and the indexes through which all compiled files read them.

use std::cell::OnceCell;

/// A table this short is quicker to scan than to index.
const SHORT: usize = 6;
const NO_ROW: u32 = u32::MAX;

pub struct Table {
    arity: usize,
    length: usize,
    /// The rows, end to end.
    values: Vec<u32>,
    /// By the set of columns, as bits. Each is built when it is first asked.
    indexes: OnceCell<Box<[OnceCell<Index>]>>,
}

/// The first row in each bucket, and for each row the next in its bucket.
struct Index {
    first: Vec<u32>,
    next: Vec<u32>,
}

impl Table {
    pub fn new(arity: usize) -> Self {
        Table { arity, length: 0, values: Vec::new(), indexes: OnceCell::new() }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.length).map(|row| self.row(row))
    }

    pub fn row(&self, row: usize) -> &[u32] {
        &self.values[row * self.arity..][..self.arity]
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn push(&mut self, row: &[u32]) {
        self.values.extend_from_slice(row);
        self.length += 1;
        self.indexes.take();
    }

    pub fn replace_last(&mut self, row: usize, value: u32) {
        self.values[(row + 1) * self.arity - 1] = value;
        self.indexes.take();
    }

    pub fn remove_duplicates(&mut self) {
        if !self.rows().is_sorted_by(|one, next| one < next) {
            let mut rows: Vec<_> = self.rows().collect();
            rows.sort_unstable();
            rows.dedup();
            (self.length, self.values, self.indexes) = (rows.len(), rows.concat(), OnceCell::new());
        }
    }

    /// The rows that agree with the key in the columns whose bits are set.
    pub fn matching<const COLUMNS: usize, const ARITY: usize>(&self, key: [u32; ARITY]) -> Matches<'_, COLUMNS, ARITY> {
        if COLUMNS == 0 || self.length <= SHORT {
            return Matches { table: self, key, at: 0, next: None };
        }
        let index = self.index(COLUMNS);
        Matches { table: self, key, at: index.first[bucket(&key, COLUMNS, index.first.len())], next: Some(&index.next) }
    }

    fn index(&self, columns: usize) -> &Index {
        let indexes = self.indexes.get_or_init(|| (0..1 << self.arity).map(|_| OnceCell::new()).collect());
        indexes[columns].get_or_init(|| {
            let mut first = vec![NO_ROW; self.length.next_power_of_two() * 2];
            let mut next = vec![NO_ROW; self.length];
            for row in (0..self.length).rev() {
                let bucket = bucket(self.row(row), columns, first.len());
                next[row] = std::mem::replace(&mut first[bucket], row as u32);
            }
            Index { first, next }
        })
    }
}

/// Fibonacci hashing, which spreads the consecutive numbers that ids are.
#[inline]
fn bucket(row: &[u32], columns: usize, buckets: usize) -> usize {
    let keys = row.iter().enumerate().filter(|(column, _)| columns >> column & 1 == 1);
    let hash =
        keys.fold(0_u64, |hash, (_, &key)| (hash.rotate_left(26) ^ u64::from(key)).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    (hash >> (64 - buckets.trailing_zeros())) as usize
}

pub struct Matches<'t, const COLUMNS: usize, const ARITY: usize> {
    table: &'t Table,
    key: [u32; ARITY],
    at: u32,
    /// None for a scan.
    next: Option<&'t [u32]>,
}

impl<const COLUMNS: usize, const ARITY: usize> Iterator for Matches<'_, COLUMNS, ARITY> {
    type Item = [u32; ARITY];

    fn next(&mut self) -> Option<[u32; ARITY]> {
        while (self.at as usize) < self.table.length {
            let at = self.at as usize;
            let row = *self.table.values[at * ARITY..].first_chunk()?;
            self.at = self.next.map_or(self.at + 1, |next| next[at]);
            if (0..ARITY).all(|column| COLUMNS >> column & 1 == 0 || row[column] == self.key[column]) {
                return Some(row);
            }
        }
        None
    }
}
