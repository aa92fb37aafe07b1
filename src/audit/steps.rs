//! The shortest path to a key, in the `#[step]` relations of a rule's file.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::subject::Subject;
use super::tuple::Tuple;
use crate::datalog::compiler::roles::{Message, Role};

type Step<'a> = (&'a Message, Tuple<'a>);

/// A step leads from the key in its first column to that in its second. A path starts with one from a key to itself.
pub struct Steps<'a> {
    /// By key: how many steps lie before it, and the last step of each path to it that is as short.
    arrivals: FxHashMap<u32, (usize, Vec<Step<'a>>)>,
}

impl<'a> Steps<'a> {
    pub fn new(tuples: Vec<(&'a Role, Tuple<'a>)>) -> Self {
        let (mut leaving, mut queue) = (FxHashMap::<u32, Vec<Step<'a>>>::default(), VecDeque::new());
        for (role, tuple) in tuples {
            match role {
                Role::Step { message } if tuple.row[0] == tuple.row[1] => queue.push_back((0, (message, tuple))),
                Role::Step { message } => leaving.entry(tuple.row[0]).or_default().push((message, tuple)),
                _ => {}
            }
        }
        let mut arrivals: FxHashMap<_, (usize, Vec<_>)> = FxHashMap::default();
        while let Some((length, step)) = queue.pop_front() {
            queue.extend(leaving.remove(&step.1.row[1]).into_iter().flatten().map(|next| (length + 1, next)));
            let (shortest, steps) = arrivals.entry(step.1.row[1]).or_insert((length, Vec::new()));
            steps.extend((*shortest == length).then_some(step));
        }
        Steps { arrivals }
    }

    /// Of several, it is the one whose steps come first in the source, whatever numbers the keys have.
    pub fn path_to(&self, key: u32, subject: &dyn Subject) -> Vec<&Step<'a>> {
        let wording = |(message, tuple): &Step<'_>| (tuple.spots(), subject.fill(message, tuple.relation, &tuple.row));
        let (mut path, mut keys) = (Vec::new(), vec![key]);
        loop {
            let steps = keys.iter().filter_map(|key| self.arrivals.get(key)).flat_map(|(_, steps)| steps);
            let Some(first) = steps.clone().min_by_key(|step| wording(step)) else { break };
            let alike = steps.filter(|step| wording(step) == wording(first) && step.1.row[0] != step.1.row[1]);
            let mut earlier: Vec<_> = alike.map(|step| step.1.row[0]).collect();
            earlier.sort_unstable();
            earlier.dedup();
            path.push(first);
            keys = earlier;
        }
        path.reverse();
        path
    }
}
