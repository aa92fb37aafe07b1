//! Sets that are the same in every scenario: a binary trie over words of 64 elements, or the complement of one.
//!
//! A node of level n splits its elements at 32 << n. One whose upper half would be empty is left out, so a set of a
//! small process is a single word.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::nodes::{COMPLEMENT, EMPTY, Node, Nodes, Operator};

const MAX_REMEMBERED: usize = 1 << 13;

pub struct Tries {
    pub nodes: Nodes,
    /// A direct-mapped cache of the results of operations.
    recent: Vec<((Operator, u32, u32), u32)>,
}

impl Tries {
    pub fn new() -> Self {
        Tries { nodes: Nodes::new(), recent: Vec::new() }
    }

    pub fn range(&mut self, elements: Range<u64>) -> u32 {
        if elements.is_empty() {
            return EMPTY;
        }
        let Some(top) = ((elements.end - 1) >> 6).checked_ilog2() else {
            return self.word((u64::MAX >> (64 - elements.end)) & (u64::MAX << elements.start));
        };
        let (level, half) = (top + 1, 64 << top);
        let low = self.range(elements.start..half);
        let is_whole = elements == (0..2 * half);
        let high = if is_whole { low } else { self.range(elements.start.saturating_sub(half)..elements.end - half) };
        self.branch(level, low, high)
    }

    pub fn combine(&mut self, operator: Operator, left: u32, right: u32) -> u32 {
        use Operator::{And, Minus, Or};
        let ((is_left_inverse, left), (is_right_inverse, right)) = (self.finite_part(left), self.finite_part(right));
        let (is_inverse, operator, left, right) = match (operator, is_left_inverse, is_right_inverse) {
            (_, false, false) => (false, operator, left, right),
            (And, false, true) => (false, Minus, left, right),
            (And, true, false) | (Minus, true, true) => (false, Minus, right, left),
            (And, true, true) | (Minus, true, false) => (true, Or, left, right),
            (Minus, false, true) => (false, And, left, right),
            (Or, false, true) => (true, Minus, right, left),
            (Or, true, false) => (true, Minus, left, right),
            (Or, true, true) => (true, And, left, right),
        };
        let finite = self.combine_finite(operator, left, right);
        if is_inverse { self.nodes.intern(Node { level: COMPLEMENT, low: finite, high: EMPTY }) } else { finite }
    }

    fn combine_finite(&mut self, operator: Operator, left: u32, right: u32) -> u32 {
        if let Some(result) = operator.shortcut(left, right) {
            return result;
        }
        let level = self.nodes.get(left).level.max(self.nodes.get(right).level);
        if level == 0 {
            let (one, other) = (self.bits(left), self.bits(right));
            let bits = match operator {
                Operator::And => one & other,
                Operator::Or => one | other,
                Operator::Minus => one & !other,
            };
            return if bits == one {
                left
            } else if bits == other {
                right
            } else {
                self.word(bits)
            };
        }
        let task = (operator, left, right);
        if let (known, result) = *self.memory_of(task)
            && known == task
        {
            return result;
        }
        let (one, other) = (self.split(left, level), self.split(right, level));
        let halves = (self.combine_finite(operator, one.0, other.0), self.combine_finite(operator, one.1, other.1));
        let result = if halves == one {
            left
        } else if halves == other {
            right
        } else {
            self.branch(level, halves.0, halves.1)
        };
        *self.memory_of(task) = (task, result);
        result
    }

    fn memory_of(&mut self, task: (Operator, u32, u32)) -> &mut ((Operator, u32, u32), u32) {
        if self.recent.len() < self.nodes.len().min(MAX_REMEMBERED) {
            self.recent = vec![((Operator::And, EMPTY, EMPTY), EMPTY); (2 * self.nodes.len()).next_power_of_two()];
        }
        let slot = FxBuildHasher.hash_one(task) as usize & (self.recent.len() - 1);
        &mut self.recent[slot]
    }

    pub fn has(&self, set: u32, element: u32) -> bool {
        let ((is_inverse, mut at), mut rest) = (self.finite_part(set), u64::from(element));
        loop {
            let Node { level, low, high } = self.nodes.get(at);
            (at, rest) = match (level, rest >> (5 + level)) {
                (_, 2..) => return is_inverse,
                (0, _) => return is_inverse != (self.bits(at) >> rest & 1 == 1),
                (_, 0) => (low, rest),
                _ => (high, rest - (32 << level)),
            };
        }
    }

    /// Up to `limit` of the elements, from the least.
    pub fn elements(&self, set: u32, limit: usize) -> Vec<u32> {
        let (is_inverse, finite) = self.finite_part(set);
        if is_inverse {
            return (0..=u32::MAX).filter(|&element| self.has(set, element)).take(limit).collect();
        }
        let (mut elements, mut pending) = (Vec::new(), vec![(finite, 0)]);
        while let Some((at, first)) = pending.pop().filter(|_| elements.len() < limit) {
            match self.nodes.get(at) {
                Node { level: 0, .. } => {
                    let rests = std::iter::successors(Some(self.bits(at)), |bits| Some(bits & bits.wrapping_sub(1)));
                    elements.extend(rests.take_while(|&bits| bits != 0).map(|bits| first + bits.trailing_zeros()));
                }
                Node { level, low, high } => pending.extend([(high, first + (32 << level)), (low, first)]),
            }
        }
        elements.truncate(limit);
        elements
    }

    /// `(true, s)` if the set is the complement of `s`, and otherwise `(false, set)`.
    fn finite_part(&self, set: u32) -> (bool, u32) {
        let node = self.nodes.get(set);
        if node.level == COMPLEMENT { (true, node.low) } else { (false, set) }
    }

    fn split(&self, set: u32, level: u32) -> (u32, u32) {
        let node = self.nodes.get(set);
        if node.level == level { (node.low, node.high) } else { (set, EMPTY) }
    }

    fn branch(&mut self, level: u32, low: u32, high: u32) -> u32 {
        if high == EMPTY { low } else { self.nodes.intern(Node { level, low, high }) }
    }

    fn word(&mut self, bits: u64) -> u32 {
        self.nodes.intern(Node { level: 0, low: bits as u32, high: (bits >> 32) as u32 })
    }

    fn bits(&self, word: u32) -> u64 {
        let Node { low, high, .. } = self.nodes.get(word);
        u64::from(high) << 32 | u64::from(low)
    }
}
