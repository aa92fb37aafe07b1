//! The shortest path to a key, in the `#[step]` relations of a rule's file.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::subject::Subject;
use super::tuple::Tuple;
use crate::datalog::compiler::roles::{Message, Role};
use crate::sorting::distinct;

type Step<'a> = (&'a Message, Tuple<'a>);

/// A step is an edge from the key in its first column to the key in its second. A self-loop marks the start of a path.
pub struct Steps<'a> {
    /// By key: its distance from a start, and the last step of each shortest path to it.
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

    /// A shortest path to `key`. Ties are broken by source order and message, so the numbering of keys does not matter.
    pub fn path_to(&self, key: u32, subject: &dyn Subject) -> Vec<&Step<'a>> {
        let wording = |(message, tuple): &Step<'_>| (tuple.spots(), subject.fill(message, tuple.relation, &tuple.row));
        let (mut path, mut keys) = (Vec::new(), vec![key]);
        loop {
            let steps = keys.iter().filter_map(|key| self.arrivals.get(key)).flat_map(|(_, steps)| steps);
            let Some(first) = steps.clone().min_by_key(|step| wording(step)) else { break };
            let alike = steps.filter(|step| wording(step) == wording(first) && step.1.row[0] != step.1.row[1]);
            let earlier = distinct(alike.map(|step| step.1.row[0]));
            path.push(first);
            keys = earlier;
        }
        path.reverse();
        path
    }
}
