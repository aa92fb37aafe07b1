//! The built-in explicit-state CTL model checker.

mod ctl;
mod labelling;
mod layout;
mod model;
mod reduction;
mod space;

pub use ctl::Ctl;

use super::automaton::Automaton;
use super::run::Run;
use crate::limits;
use labelling::View;
use model::Model;
use reduction::{Preserve, Reduction};
use space::Space;

/// How much work is done between two reports of progress, as `Space::work` counts it.
const BATCH: usize = 1 << 16;

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub max_states: usize,
    pub max_bytes: usize,
    pub reduces: bool,
    /// Called with the number of states so far, many times a second.
    pub progress: &'a (dyn Fn(usize) + Sync),
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Limit {
    States,
    Memory,
    /// The automaton itself is too large to build.
    Size,
    /// Code that is not understood could change the verdict.
    NotUnderstood,
}

pub struct Answer {
    pub holds: Result<bool, Limit>,
    /// More instances than the bound allows might give another verdict.
    pub rests_on_bound: bool,
    pub counterexample: Run,
}

impl Answer {
    pub fn unknown(limit: Limit) -> Self {
        Answer { holds: Err(limit), rests_on_bound: false, counterexample: Run::default() }
    }
}

/// Checks the formulas in one exploration, which ends once all are decided. Also returns the number of states.
pub fn check(automaton: &Automaton<'_>, formulas: &[Ctl], search: Search<'_>) -> (Vec<Answer>, usize) {
    let observed: Vec<_> = formulas.iter().flat_map(Ctl::predicates).collect();
    let mut answers: Vec<_> = formulas.iter().map(|_| Answer::unknown(Limit::Memory)).collect();
    let Some(model) = Model::new(automaton, &observed, search.max_bytes) else { return (answers, 0) };
    let preserve = formulas.iter().map(Ctl::needs).max().filter(|&it| search.reduces && it < Preserve::Everything);
    let mut space = Space::new(&model, preserve.map(|preserve| Reduction::new(&model, &observed, preserve)));

    let limit_of = |space: &Space<'_>| match () {
        () if space.len() > search.max_states => Some(Limit::States),
        () if space.bytes() > search.max_bytes => Some(Limit::Memory),
        () => None,
    };
    let mut next_look = BATCH;
    loop {
        let batch_end = space.work() + BATCH;
        space.explore(|space| space.work() >= batch_end || limit_of(space).is_some());
        (search.progress)(space.len());
        let lacks_room = || (!limits::has_room_to_grow(space.bytes())).then_some(Limit::Memory);
        let limit = if space.is_complete() { Some(Limit::NotUnderstood) } else { limit_of(&space).or_else(lacks_room) };
        if limit.is_some() || space.work() >= next_look {
            next_look = 4 * space.work();
            settle(&space, formulas, &mut answers, limit.unwrap_or(Limit::States));
            if limit.is_some() || answers.iter().all(|answer| answer.holds.is_ok()) {
                return (answers, space.len());
            }
        }
    }
}

/// Answers the undecided formulas as far as the explored space allows.
fn settle(space: &Space<'_>, formulas: &[Ctl], answers: &mut [Answer], limit: Limit) {
    let mut open: Vec<_> = formulas.iter().zip(answers).filter(|(_, answer)| answer.holds.is_err()).collect();
    // Try first without trusting the bound, since such a verdict is stronger.
    for trusts_bound in [false, true].into_iter().filter(|&trusts| !trusts || space.has_met_bound) {
        let view = View::new(space, trusts_bound);
        for (formula, answer) in open.iter_mut().filter(|(_, answer)| answer.holds.is_err()) {
            let labelling = view.label(formula);
            let holds = labelling.verdict().ok_or(limit);
            let counterexample = if holds == Ok(false) { labelling.counterexample() } else { Run::default() };
            **answer = Answer { holds, rests_on_bound: trusts_bound && holds.is_ok(), counterexample };
        }
    }
}
