//! The nodes of all sets, hash-consed so that equal sets have equal handles.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::limits::{self, Lease};

pub const EMPTY: u32 = 0;
pub const FULL: u32 = 1;

/// Node levels. Level 0 is a word of 64 elements, the levels of a trie lie above it, and these three above those.
pub const COMPLEMENT: u32 = 32;
pub const WEAK: u32 = 33;
pub const FIRST_DECISION: u32 = 34;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operator {
    And,
    Or,
    Minus,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node {
    pub level: u32,
    pub low: u32,
    pub high: u32,
}

pub struct Nodes {
    /// Each node, with the first trie branch whose newer child it is, or `EMPTY`. Most nodes have only one such parent,
    /// which is then found here without a look-up in `unique`.
    all: Vec<(Node, u32)>,
    unique: HashTable<u32>,
    lease: Lease,
}

impl Nodes {
    pub fn new() -> Self {
        let mut nodes =
            Nodes { all: Vec::with_capacity(256), unique: HashTable::with_capacity(256), lease: Lease::default() };
        for level in [0, COMPLEMENT] {
            nodes.intern(Node { level, low: EMPTY, high: EMPTY });
        }
        nodes
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn get(&self, set: u32) -> Node {
        self.all[set as usize].0
    }

    pub fn intern(&mut self, node: Node) -> u32 {
        let Nodes { all, unique, lease } = self;
        limits::count_steps(1);
        lease.reserve(all, 1);
        if (1..COMPLEMENT).contains(&node.level) {
            let (younger, new) = (node.low.max(node.high) as usize, all.len() as u32);
            match all[younger].1 {
                EMPTY => {
                    all[younger].1 = new;
                    all.push((node, EMPTY));
                    return new;
                }
                first if all[first as usize].0 == node => return first,
                _ => {}
            }
        }
        let rehash = |&set: &u32| FxBuildHasher.hash_one(all[set as usize].0);
        let entry = unique.entry(FxBuildHasher.hash_one(node), |&set| all[set as usize].0 == node, rehash);
        let set = *entry.or_insert(all.len() as u32).get();
        if set as usize == all.len() {
            all.push((node, EMPTY));
        }
        set
    }
}

impl Operator {
    /// The terminal cases: the result, if it follows from the handles without recursion.
    pub fn shortcut(self, left: u32, right: u32) -> Option<u32> {
        match (self, left, right) {
            (Operator::Minus, ..) if left == right => Some(EMPTY),
            _ if left == right => Some(left),
            (Operator::And, EMPTY, _) | (Operator::And, _, EMPTY) => Some(EMPTY),
            (Operator::Minus, EMPTY, _) | (Operator::Minus, _, FULL) => Some(EMPTY),
            (Operator::Or, FULL, _) | (Operator::Or, _, FULL) => Some(FULL),
            (Operator::And, FULL, other) | (Operator::Or, EMPTY, other) => Some(other),
            (Operator::And, other, FULL) | (Operator::Or | Operator::Minus, other, EMPTY) => Some(other),
            _ => None,
        }
    }
}
