//! The set lattice of the rule language: a set of ids that may differ from one scenario to another.
//!
//! A scenario gives each decision an outcome, and says whether weak assumptions are allowed. A set is a handle
//! into a store that its thread owns, so it is cheap to copy and to compare, and equal sets are equal handles.

mod diagram;
mod nodes;
mod trie;

use std::cell::RefCell;
use std::mem;
use std::ops::{BitAnd, BitOr, Range, Sub};

use crate::limits;
use diagram::{OverBudget, Store};
use nodes::{EMPTY, FULL, Operator};

thread_local! {
    static STORE: RefCell<Store> = RefCell::new(Store::new(usize::MAX));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Set(pub u32);

impl Set {
    /// Runs `work` on a fresh store. No `Set` may pass into or out of it, since a handle is valid only in its own
    /// store.
    pub fn with_own_store<T>(work: impl FnOnce() -> T) -> T {
        let _outer = Outer(STORE.replace(Store::new(usize::MAX)));
        work()
    }

    /// Runs `work` on a fresh store, and returns whether it visits at most `budget` decision nodes. It is aborted if
    /// not.
    pub fn can_afford(budget: usize, work: impl FnOnce()) -> bool {
        let _outer = Outer(STORE.replace(Store::new(budget)));
        limits::caught::<_, OverBudget>(work).is_ok()
    }

    pub fn nothing() -> Set {
        Set(EMPTY)
    }

    pub fn everything() -> Set {
        Set(FULL)
    }

    /// Everything where weak assumptions are allowed, and otherwise nothing.
    pub fn weak() -> Set {
        made(Store::weak)
    }

    pub fn only(element: u32) -> Set {
        made(|store| store.range(element.into()..u64::from(element) + 1))
    }

    pub fn range(elements: Range<u32>) -> Set {
        made(|store| store.range(elements.start.into()..elements.end.into()))
    }

    /// Everything where the decision has this outcome (0 or 1), and otherwise nothing.
    pub fn when(decision: u32, outcome: u32) -> Set {
        made(|store| store.when(decision, outcome != 0))
    }

    /// The union of the sets, computed as a balanced tree. A left fold could rebuild the whole result at each step.
    pub fn union_of(sets: impl IntoIterator<Item = Set>) -> Set {
        let mut sets = sets.into_iter();
        let Some(first) = sets.next() else { return Set::nothing() };
        let Some(second) = sets.next() else { return first };
        Set::balanced_union(&mut [first, second].into_iter().chain(sets))
    }

    fn balanced_union(sets: &mut dyn Iterator<Item = Set>) -> Set {
        // Entry n is the union of 2^n sets, wherever the count so far has that bit.
        let mut pending = [Set::nothing(); usize::BITS as usize];
        let mut used = 0;
        for (count, set) in sets.enumerate() {
            let carries = count.trailing_ones() as usize;
            pending[carries] =
                pending[..carries].iter_mut().fold(set, |all, it| all | mem::replace(it, Set::nothing()));
            used = used.max(carries + 1);
        }
        pending[..used].iter().fold(Set::nothing(), |all, &it| all | it)
    }

    /// Existentially quantifies these decisions: the union of the set over all their outcomes.
    pub fn forget(self, decisions: Set) -> Set {
        if decisions == Set::nothing() { self } else { made(|store| store.forget(self.0, decisions.0)) }
    }

    /// Existentially quantifies all decisions.
    pub fn forget_all(self) -> Set {
        made(|store| store.forget_all(self.0))
    }

    /// Everything in the scenarios where the set is not empty.
    pub fn scenarios(self) -> Set {
        made(|store| store.scenarios(self.0))
    }

    pub fn some(self) -> bool {
        self != Set::nothing()
    }

    /// Whether the set holds the element in some scenario.
    pub fn has(self, element: u32) -> bool {
        STORE.with_borrow_mut(|store| store.has(self.0, element))
    }

    /// The elements that a finite set holds in some scenario.
    pub fn elements(self) -> Vec<u32> {
        self.first_elements(usize::MAX)
    }

    #[inline]
    fn combine(self, operator: Operator, other: Set) -> Set {
        operator.shortcut(self.0, other.0).map_or_else(|| made(|store| store.combine(operator, self.0, other.0)), Set)
    }

    pub fn first_elements(self, limit: usize) -> Vec<u32> {
        STORE.with_borrow_mut(|store| store.elements(self.0, limit))
    }
}

fn made(make: impl FnOnce(&mut Store) -> u32) -> Set {
    STORE.with_borrow_mut(|store| {
        store.tidy();
        Set(make(store))
    })
}

/// The thread's previous store, which is restored on drop.
struct Outer(Store);

impl Drop for Outer {
    fn drop(&mut self) {
        STORE.with_borrow_mut(|inner| mem::swap(inner, &mut self.0));
    }
}

impl BitAnd for Set {
    type Output = Set;

    fn bitand(self, other: Set) -> Set {
        self.combine(Operator::And, other)
    }
}

impl BitOr for Set {
    type Output = Set;

    fn bitor(self, other: Set) -> Set {
        self.combine(Operator::Or, other)
    }
}

impl Sub for Set {
    type Output = Set;

    fn sub(self, other: Set) -> Set {
        self.combine(Operator::Minus, other)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn sorted(set: Set) -> BTreeSet<u32> {
        set.elements().into_iter().collect()
    }

    #[test]
    fn agrees_with_ordinary_sets() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut set, mut model) = (Set::nothing(), BTreeSet::new());
        for _ in 0..2000 {
            let (start, length) = (random.u32(0..300), random.u32(0..60));
            let (range, members): (_, BTreeSet<_>) =
                (Set::range(start..start + length), (start..start + length).collect());
            (set, model) = match random.u8(0..20) {
                0 => (set & range, &model & &members),
                1..6 => (set - range, &model - &members),
                6..12 => (set | Set::only(start), &model | &BTreeSet::from([start])),
                _ => (set | range, &model | &members),
            };
            assert_eq!(sorted(set), model);
            assert_eq!(set.has(start + length), model.contains(&(start + length)));
        }
    }

    #[test]
    fn scenarios_exclude_each_other_until_forgotten() {
        let set = (Set::only(7) & Set::when(3, 1)) | (Set::only(8) & Set::when(3, 0) & Set::weak());
        assert_eq!(sorted(set & Set::when(3, 1)), [7].into());
        assert_eq!(sorted(set.forget(Set::only(3)) & Set::when(3, 1)), [7, 8].into());
        assert_eq!(set.forget(Set::only(4)), set);
        assert_eq!(set.forget_all() - Set::weak(), Set::only(7) - Set::weak());
        assert_eq!((set & Set::only(7)).scenarios(), Set::when(3, 1));
    }

    #[test]
    fn an_operation_is_exact_or_stops_its_work() {
        let each_by_its_own =
            |count| (0..count).fold(Set::nothing(), |set, it| set | (Set::only(it) & Set::when(it, 1)));
        assert!(!Set::can_afford(100_000, || _ = each_by_its_own(200)));
        let set = each_by_its_own(14);
        assert!((0..14).all(|element| set.has(element) && !(set & Set::when(element, 0)).has(element)));
    }
}
