//! Stable sorting for lists that are short, or that an audit seldom sorts.
//!
//! The standard sort is compiled anew for each type and comparison, and a hundred copies of it slow the build by a
//! twentieth. These methods share one copy, which sorts indices.

use std::cmp::Ordering;

pub trait Arrange<T> {
    fn arrange_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// Computes each key once.
    fn arrange_by_key<Key: Ord>(&mut self, key: impl FnMut(&T) -> Key);

    fn arrange(&mut self)
    where
        T: Ord,
    {
        self.arrange_by(T::cmp);
    }
}

impl<T> Arrange<T> for [T] {
    fn arrange_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let order = sorted_indices(self.len(), &mut |one, other| compare(&self[one], &self[other]));
        permute(order, &mut |one, other| self.swap(one, other));
    }

    fn arrange_by_key<Key: Ord>(&mut self, key: impl FnMut(&T) -> Key) {
        let keys: Vec<_> = self.iter().map(key).collect();
        let order = sorted_indices(keys.len(), &mut |one, other| keys[one].cmp(&keys[other]));
        permute(order, &mut |one, other| self.swap(one, other));
    }
}

#[inline(never)]
fn sorted_indices(length: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..length);
    indices.sort_by(|&one, &other| compare(one, other));
    indices
}

/// Moves the item at `order[at]` to `at`, by following each cycle of the permutation.
#[inline(never)]
fn permute(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut at = start;
        while order[at] != start {
            let source = std::mem::replace(&mut order[at], at);
            swap(at, source);
            at = source;
        }
        order[at] = at;
    }
}

#[cfg(test)]
mod tests {
    use super::Arrange;

    #[test]
    fn it_gives_the_order_of_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..200 {
            let mut expected: Vec<_> = (0..length).map(|index| (random.u8(..12), index)).collect();
            let (mut by_key, mut compared) = (expected.clone(), expected.clone());
            expected.sort_by_key(|it| it.0);
            by_key.arrange_by_key(|it| it.0);
            compared.arrange_by(|one, other| one.0.cmp(&other.0));
            assert_eq!([&by_key, &compared], [&expected; 2]);
        }
    }
}
