//! Sets that differ from one scenario to another, as binary decision diagrams with a trie at each leaf.
//!
//! From the root down, a diagram tests decisions (the latest first) and then doubt. So a step of an analysis rebuilds
//! only a few nodes near the root. An operation that would visit too many decisions drops them, which can only add
//! elements: exact answers are NP-hard.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::nodes::{DOUBT, EMPTY, FIRST_DECISION, FULL, Node, Operator};
use super::trie::Tries;

/// How many decision nodes one operation may visit at most, and at least.
const MAX_BUDGET: usize = 2048;
const MIN_BUDGET: usize = 12;
/// Operations draw on a reserve, to which each adds a little. So the total work is linear in their number.
const RESERVE: usize = 60_000;
const INCOME: usize = 3;
/// Past this many results, they are forgotten. The recent ones come back soon, and a small table is quick.
const MAX_REMEMBERED: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Task {
    Combine(Operator, u32, u32),
    /// Merges the outcomes of every decision with this operator.
    Collapse(Operator, u32),
    Forget(u32, u32),
    Scenarios(u32),
}

pub struct Store {
    tries: Tries,
    done: FxHashMap<Task, u32>,
    budget: usize,
    reserve: usize,
}

impl Store {
    pub fn new() -> Self {
        Store { tries: Tries::new(), done: FxHashMap::default(), budget: 0, reserve: RESERVE }
    }

    pub fn doubtful(&mut self) -> u32 {
        self.node(DOUBT, EMPTY, FULL)
    }

    pub fn when(&mut self, decision: u32, outcome: bool) -> u32 {
        self.node(FIRST_DECISION + decision, u32::from(!outcome), u32::from(outcome))
    }

    pub fn range(&mut self, elements: Range<u64>) -> u32 {
        self.tries.range(elements)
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
        if let Some(result) = operator.shortcut(left, right) {
            return Some(result);
        }
        let level = self.get(left).level.max(self.get(right).level);
        if level < DOUBT {
            return Some(self.tries.combine(operator, left, right));
        }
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
        match level {
            ..DOUBT => return u32::from(set != EMPTY),
            DOUBT => return self.node(DOUBT, u32::from(low != EMPTY), u32::from(high != EMPTY)),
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
        let set = self.anyway(set);
        let (firm, doubtful) = self.split(set, DOUBT);
        self.combine_plain(Operator::Or, firm, doubtful)
    }

    fn renew_budget(&mut self) {
        if self.done.len() > MAX_REMEMBERED {
            self.done.clear();
        }
        self.reserve += INCOME;
        self.budget = self.reserve.clamp(MIN_BUDGET, MAX_BUDGET);
    }

    fn remembered(&mut self, task: Task, work: impl FnOnce(&mut Self) -> u32) -> u32 {
        if let Some(&result) = self.done.get(&task) {
            return result;
        }
        let result = work(self);
        self.done.insert(task, result);
        result
    }

    fn budgeted(&mut self, task: Task, level: u32, work: impl FnOnce(&mut Self) -> Option<u32>) -> Option<u32> {
        if level < FIRST_DECISION {
            return work(self);
        }
        if let Some(&result) = self.done.get(&task) {
            return Some(result);
        }
        (self.budget, self.reserve) = (self.budget.checked_sub(1)?, self.reserve.saturating_sub(1));
        let result = work(self)?;
        self.done.insert(task, result);
        Some(result)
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
