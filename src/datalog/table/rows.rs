//! The iterators over the rows that a search of a table finds.

use super::index::{Columns, NO_ROW};

#[derive(Clone)]
pub struct Candidates<'t> {
    pub(super) next: u32,
    /// None for a scan.
    pub(super) earlier: Option<&'t [u32]>,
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
    pub(super) values: &'t [u32],
    pub(super) candidates: Candidates<'t>,
    pub(super) key: [u32; ARITY],
}

impl<'t, const COLUMNS: Columns, const ARITY: usize> Iterator for Matches<'t, COLUMNS, ARITY> {
    type Item = &'t [u32; ARITY];

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let row: Self::Item = self.values.get(self.candidates.next()? * ARITY..)?.first_chunk()?;
            if (0..ARITY).all(|at| COLUMNS >> at & 1 == 0 || row[at] == self.key[at]) {
                return Some(row);
            }
        }
    }
}
