//! States packed into words. A set of variables is a mask with the same layout.

use crate::bvm::automaton::Automaton;
use crate::bvm::predicate::Var;

pub struct Layout {
    fields: Vec<Field>,
    pub words: usize,
}

/// The bits of one variable. A variable outside the cone of influence has none, so it is always 0.
#[derive(Clone, Copy, Default)]
struct Field {
    word: usize,
    shift: u32,
    mask: u64,
}

impl Layout {
    pub fn new(automaton: &Automaton<'_>, is_kept: &[bool]) -> Self {
        let (mut word, mut used) = (0, 0);
        let field = |(size, &is_kept): (u32, &bool)| {
            if !is_kept {
                return Field::default();
            }
            let bits = size.next_power_of_two().ilog2().max(1);
            if used + bits > u64::BITS {
                (word, used) = (word + 1, 0);
            }
            used += bits;
            Field { word, shift: used - bits, mask: ((1 << bits) - 1) << (used - bits) }
        };
        let fields = automaton.variables.iter().map(|variable| variable.size).zip(is_kept).map(field).collect();
        Layout { fields, words: word + 1 }
    }

    pub fn has(&self, var: Var) -> bool {
        self.fields[var.0].mask != 0
    }

    pub fn get(&self, state: &[u64], var: Var) -> u32 {
        let Field { word, shift, mask } = self.fields[var.0];
        ((state[word] & mask) >> shift) as u32
    }

    pub fn set(&self, state: &mut [u64], var: Var, value: u32) {
        let Field { word, shift, mask } = self.fields[var.0];
        state[word] = state[word] & !mask | u64::from(value) << shift & mask;
    }

    pub fn include(&self, mask: &mut [u64], variables: impl IntoIterator<Item = Var>) {
        variables.into_iter().for_each(|var| mask[self.fields[var.0].word] |= self.fields[var.0].mask);
    }

    pub fn mask(&self, variables: impl IntoIterator<Item = Var>) -> Vec<u64> {
        let mut mask = vec![0; self.words];
        self.include(&mut mask, variables);
        mask
    }
}

/// Rows of one width: states, or masks.
pub struct Rows {
    width: usize,
    words: Vec<u64>,
}

impl Rows {
    pub fn new(width: usize, count: usize) -> Self {
        Rows { width, words: vec![0; width * count] }
    }

    pub fn len(&self) -> usize {
        self.words.len() / self.width
    }

    pub fn push(&mut self, row: &[u64]) {
        self.words.extend_from_slice(row);
    }
}

impl std::ops::Index<usize> for Rows {
    type Output = [u64];

    fn index(&self, row: usize) -> &[u64] {
        &self.words[row * self.width..][..self.width]
    }
}

impl std::ops::IndexMut<usize> for Rows {
    fn index_mut(&mut self, row: usize) -> &mut [u64] {
        &mut self.words[row * self.width..][..self.width]
    }
}

pub fn unite(mask: &mut [u64], other: &[u64]) {
    mask.iter_mut().zip(other).for_each(|(word, other)| *word |= other);
}

pub fn subtract(mask: &mut [u64], other: &[u64]) {
    mask.iter_mut().zip(other).for_each(|(word, other)| *word &= !other);
}

pub fn intersects(mask: &[u64], other: &[u64]) -> bool {
    mask.iter().zip(other).any(|(word, other)| word & other != 0)
}
