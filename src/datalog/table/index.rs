//! A hash index on some columns of a table.

use std::cell::OnceCell;

use crate::limits::Lease;

pub const NO_ROW: u32 = u32::MAX;

/// A set of columns, as bits. Only the first 64 can be in an index.
pub type Columns = u64;

pub struct Index {
    pub columns: Columns,
    /// Hash chains: `latest` has the newest row of each bucket, and `earlier` each row's predecessor in its bucket.
    latest: Vec<u32>,
    pub earlier: Vec<u32>,
    /// The indexes form a linked list, so that one can be added while others are borrowed.
    pub next: OnceCell<Box<Index>>,
    lease: Lease,
}

impl Index {
    pub fn new(columns: Columns, values: &[u32], arity: usize) -> Box<Self> {
        let (latest, earlier, next, lease) = Default::default();
        let mut index = Box::new(Index { columns, latest, earlier, next, lease });
        index.rebuild(values, arity);
        index
    }

    /// Adds the row that has just been appended to `values`.
    #[inline(always)]
    pub fn add_last(&mut self, row: &[u32], values: &[u32]) {
        if self.earlier.len() == self.latest.len() { self.rebuild(values, row.len()) } else { self.add(row) }
    }

    /// The newest row in the bucket of this key. The index's `columns` are passed in, since most callers have them as a
    /// constant.
    #[inline(always)]
    pub fn latest_like(&self, columns: Columns, key: impl Fn(usize) -> u32) -> u32 {
        self.latest[self.bucket(columns, key)]
    }

    #[inline(never)]
    fn rebuild(&mut self, values: &[u32], arity: usize) {
        let rows = values.len() / arity;
        // While an index is small, building it again costs more than the room that it wastes.
        let factor = if self.latest.len() < 4 << 10 { 4 } else { 2 };
        let buckets = (rows + 1).next_power_of_two().max(factor * self.latest.len()).max(32);
        self.lease.grow(2 * (buckets - self.latest.len()) * size_of::<u32>());
        (self.latest, self.earlier) = (vec![NO_ROW; buckets], Vec::with_capacity(buckets));
        // The usual columns are constants here, so that their hashes are unrolled.
        match self.columns {
            0b1 => self.link_all(0b1, values, arity),
            0b10 => self.link_all(0b10, values, arity),
            0b11 => self.link_all(0b11, values, arity),
            0b111 => self.link_all(0b111, values, arity),
            columns => self.link_all(columns, values, arity),
        }
    }

    #[inline(always)]
    fn link_all(&mut self, columns: Columns, values: &[u32], arity: usize) {
        let (mask, latest) = (self.latest.len() - 1, &mut self.latest[..]);
        self.earlier.resize(values.len() / arity, NO_ROW);
        for ((number, row), earlier) in (0..).zip(values.chunks_exact(arity)).zip(&mut self.earlier) {
            *earlier = std::mem::replace(&mut latest[hash(columns, |column| row[column]) & mask], number);
        }
    }

    #[inline(always)]
    fn add(&mut self, row: &[u32]) {
        let bucket = match self.columns {
            0b1 => self.bucket(0b1, |column| row[column]),
            0b11 => self.bucket(0b11, |column| row[column]),
            columns => self.bucket(columns, |column| row[column]),
        };
        let number = self.earlier.len() as u32;
        self.earlier.push(std::mem::replace(&mut self.latest[bucket], number));
    }

    #[inline(always)]
    fn bucket(&self, columns: Columns, key: impl Fn(usize) -> u32) -> usize {
        hash(columns, key) & (self.latest.len() - 1)
    }
}

/// Ids are visited more or less in order, so near values of the first column get near hashes.
#[inline(always)]
fn hash(mut columns: Columns, key: impl Fn(usize) -> u32) -> usize {
    let mixed = |hash: u64, key: u64| (hash.rotate_left(26) ^ key).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let first = u64::from(key(take_first(&mut columns)));
    let mut rest = mixed(0, first >> 6);
    while columns != 0 {
        rest = mixed(rest, key(take_first(&mut columns)).into());
    }
    (first + (rest >> 36)) as usize
}

/// Removes the lowest column from the set, and returns it.
#[inline]
pub fn take_first(columns: &mut Columns) -> usize {
    std::mem::replace(columns, *columns & (*columns - 1)).trailing_zeros() as usize
}
