//! Sets that differ from one scenario to another, as binary decision diagrams with a trie at each leaf.
//!
//! From the root down, a diagram tests decisions (the latest first) and then whether weak assumptions are allowed. So a
//! transfer function rebuilds only a few nodes near the root. Every operation is exact.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::nodes::{EMPTY, FIRST_DECISION, FULL, Node, Operator, WEAK};
use super::trie::Tries;
use crate::limits::{self, Lease};

/// The operation cache is cleared past this many entries. Hits are mostly recent, and a small table is faster.
const MAX_REMEMBERED: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Task {
    Combine(Operator, u32, u32),
    Forget(u32, u32),
    Scenarios(u32),
}

/// The payload with which a store unwinds when its budget runs out.
pub struct OverBudget;

pub struct Store {
    tries: Tries,
    done: FxHashMap<Task, u32>,
    /// How many more decision nodes its operations may visit.
    budget: usize,
    lease: Lease,
}

impl Store {
    pub fn new(budget: usize) -> Self {
        Store { tries: Tries::new(), done: FxHashMap::default(), budget, lease: Lease::default() }
    }

    /// Clears the operation cache if it is large. Call it only between operations: clearing it during one could make
    /// that operation exponential.
    pub fn tidy(&mut self) {
        if self.done.len() > MAX_REMEMBERED {
            self.done.clear();
        }
    }

    pub fn weak(&mut self) -> u32 {
        self.node(WEAK, EMPTY, FULL)
    }

    pub fn when(&mut self, decision: u32, outcome: bool) -> u32 {
        self.node(FIRST_DECISION + decision, u32::from(!outcome), u32::from(outcome))
    }

    pub fn range(&mut self, elements: Range<u64>) -> u32 {
        self.tries.range(elements)
    }

    pub fn combine(&mut self, operator: Operator, left: u32, right: u32) -> u32 {
        if let Some(result) = operator.shortcut(left, right) {
            return result;
        }
        let level = self.get(left).level.max(self.get(right).level);
        let by_halves = |store: &mut Self| {
            let ((left_low, left_high), (right_low, right_high)) =
                (store.split(left, level), store.split(right, level));
            let low = store.combine(operator, left_low, right_low);
            let high = store.combine(operator, left_high, right_high);
            store.node(level, low, high)
        };
        match level {
            ..WEAK => self.tries.combine(operator, left, right),
            WEAK => by_halves(self),
            _ => self.remembered(Task::Combine(operator, left, right), by_halves),
        }
    }

    pub fn forget_all(&mut self, set: u32) -> u32 {
        self.merge_outcomes(set, FULL)
    }

    pub fn forget(&mut self, set: u32, decisions: u32) -> u32 {
        let decisions = self.in_any_scenario(decisions);
        self.merge_outcomes(set, decisions)
    }

    fn merge_outcomes(&mut self, set: u32, decisions: u32) -> u32 {
        let Node { level, low, high } = self.get(set);
        if level < FIRST_DECISION {
            return set;
        }
        self.remembered(Task::Forget(set, decisions), |store| {
            let (low, high) = (store.merge_outcomes(low, decisions), store.merge_outcomes(high, decisions));
            if store.tries.has(decisions, level - FIRST_DECISION) {
                store.combine(Operator::Or, low, high)
            } else {
                store.node(level, low, high)
            }
        })
    }

    pub fn scenarios(&mut self, set: u32) -> u32 {
        let Node { level, low, high } = self.get(set);
        match level {
            ..WEAK => return u32::from(set != EMPTY),
            WEAK => return self.node(WEAK, u32::from(low != EMPTY), u32::from(high != EMPTY)),
            _ => {}
        }
        self.remembered(Task::Scenarios(set), |store| {
            let (low, high) = (store.scenarios(low), store.scenarios(high));
            store.node(level, low, high)
        })
    }

    pub fn has(&mut self, set: u32, element: u32) -> bool {
        let plain = self.in_any_scenario(set);
        self.tries.has(plain, element)
    }

    pub fn elements(&mut self, set: u32, limit: usize) -> Vec<u32> {
        let plain = self.in_any_scenario(set);
        self.tries.elements(plain, limit)
    }

    fn in_any_scenario(&mut self, set: u32) -> u32 {
        let set = self.forget_all(set);
        let (firm, weak) = self.split(set, WEAK);
        self.combine(Operator::Or, firm, weak)
    }

    fn remembered(&mut self, task: Task, work: impl FnOnce(&mut Self) -> u32) -> u32 {
        if let Some(&result) = self.done.get(&task) {
            return result;
        }
        self.budget = self.budget.checked_sub(1).unwrap_or_else(|| limits::stop(OverBudget));
        limits::count_steps(1);
        let result = work(self);
        if self.done.len() == self.done.capacity() {
            self.lease.grow(self.done.len() * size_of::<(Task, u32)>());
        }
        self.done.insert(task, result);
        result
    }

    fn get(&self, set: u32) -> Node {
        self.tries.nodes.get(set)
    }

    fn split(&self, set: u32, level: u32) -> (u32, u32) {
        let node = self.get(set);
        if node.level == level { (node.low, node.high) } else { (set, set) }
    }

    fn node(&mut self, level: u32, low: u32, high: u32) -> u32 {
        if low == high { low } else { self.tries.nodes.intern(Node { level, low, high }) }
    }
}
