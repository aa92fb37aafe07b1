//! Cooperative scheduling, for an engine that switches between parallel branches only where one blocks.

use rustc_hash::FxHashSet;

use super::automaton::{Automaton, FIRST, IDLE, Kind, Mark, Transition};
use super::predicate::Var;
use crate::model::{Process, Purpose};

/// Restricts the automaton so that a thread runs until it may block, or reaches a (thread, location) in `switches`.
pub fn switch_only_when_blocked(
    automaton: &mut Automaton<'_>,
    process: &Process,
    mut switches: FxHashSet<(usize, u32)>,
) {
    let mut blocking = FxHashSet::default();
    process.root.walk(&mut |activity| {
        let blocks = [activity.kind, &activity.element].iter().any(|it| process.assumptions.blocks.contains(*it));
        blocking.extend((blocks || activity.kind == "pick").then(|| activity.offset()));
    });
    let is_shared =
        |var: Var| matches!(automaton.variables[var.0].kind, Kind::Location(_) | Kind::Control | Kind::Link);
    let may_wait = |transition: &&Transition<'_>| {
        transition.guard.variables().into_iter().any(is_shared)
            || transition.marks().any(|mark| match mark {
                Mark::Enters(offset) => blocking.contains(offset),
                Mark::Accesses { access, .. } => access.purpose == Purpose::Response,
                Mark::Awaits(_) | Mark::Receives { .. } => true,
                _ => false,
            })
    };
    switches.extend(automaton.transitions.iter().filter(may_wait).map(|it| (it.thread, it.from)));

    // `turn` is 0 when any thread may run, and otherwise the index of the running thread plus one.
    let turn = automaton.add_variable(Kind::Control, "turn".to_owned(), automaton.threads.len() as u32 + 1);
    for transition in &mut automaton.transitions {
        let own = transition.thread as u32 + 1;
        transition.guard = transition.guard.clone().and(turn.is(0).or(turn.is(own)));
        let ends_turn = matches!(transition.to, IDLE | FIRST) || switches.contains(&(transition.thread, transition.to));
        transition.assign(turn, if ends_turn { 0 } else { own });
    }
}
