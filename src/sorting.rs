//! Stable sorting for lists that are short, or that an audit seldom sorts.
//!
//! The standard sort is compiled anew for each type and comparison, and a hundred copies of it slow the build by a
//! twentieth. These functions share one copy, which sorts indices. A B-tree is as slow to compile, so a list that is
//! sorted only once goes through [`distinct`] or [`grouped`].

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

/// The items in order, each once.
pub fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.arrange();
    items.dedup();
    items
}

/// Each key once and in order, with its values in the order in which they came.
pub fn grouped<Key: Ord, T>(pairs: impl IntoIterator<Item = (Key, T)>) -> Vec<(Key, Vec<T>)> {
    let (mut pairs, mut groups) = (Vec::from_iter(pairs), Vec::<(Key, Vec<T>)>::new());
    pairs.arrange_by(|one, other| one.0.cmp(&other.0));
    for (key, value) in pairs {
        match groups.last_mut() {
            Some((last, values)) if *last == key => values.push(value),
            _ => groups.push((key, vec![value])),
        }
    }
    groups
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
    use super::{Arrange, distinct, grouped};

    #[test]
    fn equal_keys_come_together() {
        assert_eq!(distinct([3, 1, 3, 2]), [1, 2, 3]);
        assert_eq!(grouped([(2, 'c'), (1, 'b'), (2, 'a')]), [(1, vec!['b']), (2, vec!['c', 'a'])]);
    }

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
