//! Sets as shared binary decision diagrams.
//!
//! From the root down, a diagram tests decisions (the latest first), then doubt, then the bits of an element (the
//! lowest first). So a step of an analysis rebuilds only a few nodes near the root. An operation that would visit too
//! many decisions drops them, which can only add elements: exact answers are NP-hard.

use std::ops::Range;

use rustc_hash::FxHashMap;

pub const EMPTY: u32 = 0;
pub const FULL: u32 = 1;

/// Bit 0 of an element is tested at this level, and bit 31 at level 1.
const FIRST_BIT: u32 = 32;
const DOUBT: u32 = 33;
const FIRST_DECISION: u32 = 34;

/// How many decision nodes one operation may visit.
const BUDGET: usize = 2048;
/// Past this many nodes the budget shrinks, which bounds memory.
const CROWDED: usize = 2_000_000;
const CROWDED_BUDGET: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operator {
    And,
    Or,
    Minus,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Task {
    Combine(Operator, u32, u32),
    /// Merges the outcomes of every decision with this operator.
    Collapse(Operator, u32),
    Forget(u32, u32),
    Scenarios(u32),
    Range(u32, u32, u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    level: u32,
    low: u32,
    high: u32,
}

pub struct Store {
    nodes: Vec<Node>,
    unique: FxHashMap<Node, u32>,
    done: FxHashMap<Task, u32>,
    /// For each level, the diagram in which that bit and all higher ones are 0.
    zeros: Vec<u32>,
    budget: usize,
}

impl Store {
    pub fn new() -> Self {
        let nodes = [EMPTY, FULL].map(|leaf| Node { level: 0, low: leaf, high: leaf }).to_vec();
        let mut store =
            Store { nodes, unique: FxHashMap::default(), done: FxHashMap::default(), zeros: vec![FULL], budget: 0 };
        for level in 1..=FIRST_BIT {
            let zero = store.node(level, store.zeros[level as usize - 1], EMPTY);
            store.zeros.push(zero);
        }
        store
    }

    pub fn doubtful(&mut self) -> u32 {
        self.node(DOUBT, EMPTY, FULL)
    }

    pub fn when(&mut self, decision: u32, outcome: bool) -> u32 {
        self.node(FIRST_DECISION + decision, u32::from(!outcome), u32::from(outcome))
    }

    pub fn only(&mut self, element: u32) -> u32 {
        let bits = u32::BITS - element.leading_zeros();
        (0..bits).rev().fold(self.zeros[(FIRST_BIT - bits) as usize], |rest, bit| {
            let (low, high) = if element >> bit & 1 == 1 { (EMPTY, rest) } else { (rest, EMPTY) };
            self.node(FIRST_BIT - bit, low, high)
        })
    }

    pub fn range(&mut self, elements: Range<u32>) -> u32 {
        self.range_at(FIRST_BIT, elements.start, elements.end)
    }

    fn range_at(&mut self, level: u32, start: u32, end: u32) -> u32 {
        match (start, end) {
            _ if start >= end => EMPTY,
            (0, 1) => self.zeros[level as usize],
            _ => self.remembered(Task::Range(level, start, end), |store| {
                let even = store.range_at(level - 1, start.div_ceil(2), end.div_ceil(2));
                let odd = store.range_at(level - 1, start / 2, end / 2);
                store.node(level, even, odd)
            }),
        }
    }

    pub fn combine(&mut self, operator: Operator, left: u32, right: u32) -> u32 {
        self.renew_budget();
        self.try_combine(operator, left, right).unwrap_or_else(|| {
            let merge_right = if operator == Operator::Minus { Operator::And } else { Operator::Or };
            let (left, right) = (self.anyway(left), self.collapse(merge_right, right));
            self.combine_plain(operator, left, right)
        })
    }

    /// Combines diagrams that test no decision, which costs no budget.
    fn combine_plain(&mut self, operator: Operator, left: u32, right: u32) -> u32 {
        self.try_combine(operator, left, right).expect("only decisions use up the budget")
    }

    fn try_combine(&mut self, operator: Operator, left: u32, right: u32) -> Option<u32> {
        match (operator, left, right) {
            (Operator::Minus, ..) if left == right => return Some(EMPTY),
            _ if left == right => return Some(left),
            (Operator::And, EMPTY, _) | (Operator::And, _, EMPTY) => return Some(EMPTY),
            (Operator::Minus, EMPTY, _) | (Operator::Minus, _, FULL) => return Some(EMPTY),
            (Operator::Or, FULL, _) | (Operator::Or, _, FULL) => return Some(FULL),
            (Operator::And, FULL, other) | (Operator::Or, EMPTY, other) => return Some(other),
            (Operator::And, other, FULL) | (Operator::Or | Operator::Minus, other, EMPTY) => return Some(other),
            _ => {}
        }
        let level = self.get(left).level.max(self.get(right).level);
        self.budgeted(Task::Combine(operator, left, right), level, |store| {
            let ((left_low, left_high), (right_low, right_high)) =
                (store.split(left, level), store.split(right, level));
            let low = store.try_combine(operator, left_low, right_low)?;
            let high = store.try_combine(operator, left_high, right_high)?;
            Some(store.node(level, low, high))
        })
    }

    pub fn anyway(&mut self, set: u32) -> u32 {
        self.collapse(Operator::Or, set)
    }

    fn collapse(&mut self, operator: Operator, set: u32) -> u32 {
        let Node { level, low, high } = self.get(set);
        if level < FIRST_DECISION {
            return set;
        }
        self.remembered(Task::Collapse(operator, set), |store| {
            let (low, high) = (store.collapse(operator, low), store.collapse(operator, high));
            store.combine_plain(operator, low, high)
        })
    }

    pub fn forget(&mut self, set: u32, decisions: u32) -> u32 {
        self.renew_budget();
        self.try_forget(set, decisions).unwrap_or_else(|| self.anyway(set))
    }

    fn try_forget(&mut self, set: u32, decisions: u32) -> Option<u32> {
        let Node { level, low, high } = self.get(set);
        if level < FIRST_DECISION {
            return Some(set);
        }
        self.budgeted(Task::Forget(set, decisions), level, |store| {
            let (low, high) = (store.try_forget(low, decisions)?, store.try_forget(high, decisions)?);
            if store.has(decisions, level - FIRST_DECISION) {
                store.try_combine(Operator::Or, low, high)
            } else {
                Some(store.node(level, low, high))
            }
        })
    }

    pub fn scenarios(&mut self, set: u32) -> u32 {
        let Node { level, low, high } = self.get(set);
        if level < DOUBT {
            return u32::from(set != EMPTY);
        }
        self.remembered(Task::Scenarios(set), |store| {
            let (low, high) = (store.scenarios(low), store.scenarios(high));
            store.node(level, low, high)
        })
    }

    pub fn has(&mut self, set: u32, element: u32) -> bool {
        let mut at = self.in_any_scenario(set);
        while at > FULL {
            let Node { level, low, high } = self.get(at);
            at = if element >> (FIRST_BIT - level) & 1 == 1 { high } else { low };
        }
        at == FULL
    }

    /// Up to `limit` of the elements.
    pub fn elements(&mut self, set: u32, limit: usize) -> Vec<u32> {
        let mut elements = Vec::new();
        let mut pending = vec![(self.in_any_scenario(set), FIRST_BIT, 0)];
        while let Some((at, level, bits)) = pending.pop().filter(|_| elements.len() < limit) {
            if at == self.zeros[level as usize] {
                elements.push(bits);
            } else if at != EMPTY {
                let (low, high) = self.split(at, level);
                pending.extend([(low, level - 1, bits), (high, level - 1, bits | 1 << (FIRST_BIT - level))]);
            }
        }
        elements
    }

    fn in_any_scenario(&mut self, set: u32) -> u32 {
        let set = self.anyway(set);
        let (firm, doubtful) = self.split(set, DOUBT);
        self.combine_plain(Operator::Or, firm, doubtful)
    }

    fn renew_budget(&mut self) {
        self.budget = if self.nodes.len() < CROWDED { BUDGET } else { CROWDED_BUDGET };
    }

    fn remembered(&mut self, task: Task, work: impl FnOnce(&mut Self) -> u32) -> u32 {
        self.budgeted(task, 0, |store| Some(work(store))).expect("only decisions use up the budget")
    }

    fn budgeted(&mut self, task: Task, level: u32, work: impl FnOnce(&mut Self) -> Option<u32>) -> Option<u32> {
        if let Some(&result) = self.done.get(&task) {
            return Some(result);
        }
        if level >= FIRST_DECISION {
            self.budget = self.budget.checked_sub(1)?;
        }
        let result = work(self)?;
        self.done.insert(task, result);
        Some(result)
    }

    fn get(&self, set: u32) -> Node {
        self.nodes[set as usize]
    }

    fn split(&self, set: u32, level: u32) -> (u32, u32) {
        let node = self.get(set);
        if node.level == level { (node.low, node.high) } else { (set, set) }
    }

    fn node(&mut self, level: u32, low: u32, high: u32) -> u32 {
        if low == high {
            return low;
        }
        let node = Node { level, low, high };
        *self.unique.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() as u32 - 1
        })
    }
}
