//! Finds the rows of a table by some of their columns. An index is built when it is first asked, and kept up after.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

use crate::datalog::table::Table;

pub struct Index {
    pub columns: Vec<usize>,
    /// The latest row with each hash, and for each row the one before it.
    latest: FxHashMap<u64, u32>,
    earlier: Vec<Option<u32>>,
}

impl Index {
    pub fn new(columns: &[usize]) -> Self {
        Index { columns: columns.to_vec(), latest: FxHashMap::default(), earlier: Vec::new() }
    }

    /// The latest row that may have these values in the columns. The caller still has to compare them.
    pub fn first(&mut self, table: &Table, value_in: impl Fn(usize) -> u32) -> Option<u32> {
        for row in self.earlier.len()..table.len() {
            let hash = self.hash(|column| table.row(row)[column]);
            self.earlier.push(self.latest.insert(hash, row as u32));
        }
        self.latest.get(&self.hash(value_in)).copied()
    }

    pub fn next(&self, row: u32) -> Option<u32> {
        self.earlier[row as usize]
    }

    fn hash(&self, value_in: impl Fn(usize) -> u32) -> u64 {
        let mut hasher = FxHasher::default();
        self.columns.iter().for_each(|&column| hasher.write_u32(value_in(column)));
        hasher.finish()
    }
}
