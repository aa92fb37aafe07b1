//! Narrows a very wide fork to the threads that one sighting needs.
//!
//! A breadth-first search of a fork with n branches has n² states after two steps. With the other branches held at
//! their start, every run is still a run of the whole automaton, so it can confirm that something happens.

use super::automaton::{Automaton, FIRST, Kind};
use super::predicate::FALSE;

/// Up to this many threads the full search is quick, and it finds a shortest run.
const MAX_PLAIN_THREADS: usize = 64;

/// A copy in which the siblings of these threads and of their ancestors never move. None if it would gain nothing.
pub fn narrowed<'p>(automaton: &Automaton<'p>, threads: &[usize]) -> Option<Automaton<'p>> {
    if threads.is_empty() || automaton.threads.len() <= MAX_PLAIN_THREADS {
        return None;
    }
    let (mut is_needed, mut is_held) = (vec![false; automaton.threads.len()], vec![false; automaton.threads.len()]);
    for &thread in threads {
        std::iter::successors(Some(thread), |&it| automaton.threads[it].parent).for_each(|it| is_needed[it] = true);
    }
    for transition in &automaton.transitions {
        let started = transition.assignments.iter().filter_map(|it| match automaton.variables[it.var.0].kind {
            Kind::Location(thread) if it.value == FIRST => Some(thread),
            _ => None,
        });
        if started.clone().any(|thread| is_needed[thread]) {
            started.for_each(|thread| is_held[thread] = !is_needed[thread]);
        }
    }
    let mut narrowed = automaton.clone();
    // A last resort is enabled only where nothing else is, which holding threads back would bring about wrongly.
    for transition in narrowed.transitions.iter_mut().filter(|it| is_held[it.thread] || it.is_last_resort) {
        transition.guard = FALSE;
    }
    Some(narrowed)
}
