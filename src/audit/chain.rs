//! The shortest cycle in a rule's `#[chain]` relations.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::finding::Spot;
use super::tuple::Tuple;
use crate::datalog::compiler::roles::{Message, Role};

pub struct Chain<'a> {
    /// The outgoing edges of each node, each with its message.
    steps: FxHashMap<Spot, Vec<(&'a Message, Tuple<'a>)>>,
}

impl<'a> Chain<'a> {
    pub fn new(tuples: Vec<(&'a Role, Tuple<'a>)>) -> Self {
        let mut steps: FxHashMap<Spot, Vec<_>> = FxHashMap::default();
        for (role, tuple) in tuples {
            if let Role::Chain { message, .. } = role {
                steps.entry(tuple.spots()[0]).or_default().push((message, tuple));
            }
        }
        Chain { steps }
    }

    /// The edges of a shortest cycle through `start`. Empty if there is no cycle.
    pub fn cycle_through(&self, start: Spot) -> Vec<(&'a Message, &Tuple<'a>)> {
        let mut arrived_by = FxHashMap::default();
        let mut queue = VecDeque::from([start]);
        while let Some(node) = queue.pop_front().filter(|_| !arrived_by.contains_key(&start)) {
            for (message, tuple) in self.steps.get(&node).into_iter().flatten() {
                let next = tuple.spots()[1];
                arrived_by.entry(next).or_insert_with(|| {
                    queue.push_back(next);
                    (*message, tuple)
                });
            }
        }
        let previous =
            |(_, tuple): &(_, &Tuple)| Some(tuple.spots()[0]).filter(|&it| it != start).map(|it| arrived_by[&it]);
        let mut cycle: Vec<_> = std::iter::successors(arrived_by.get(&start).copied(), previous).collect();
        cycle.reverse();
        cycle
    }
}
