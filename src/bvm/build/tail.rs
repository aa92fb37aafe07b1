//! The open end of the automaton being built: drafts, which are transitions that have no target location yet.

use fixedbitset::FixedBitSet;

use crate::bvm::automaton::{Bound, Event, Mark, Transition};
use crate::bvm::predicate::{FALSE, Predicate, Var};

/// The drafts that reach the current place. If there are none, the place is unreachable.
#[derive(Clone, Default)]
pub struct Tail<'p> {
    pub drafts: Vec<Transition<'p>>,
    pub stage: Stage,
    /// The data variables that must be set here, so that a read needs no guard.
    pub known: FixedBitSet,
}

/// How much the drafts have done.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stage {
    Blank,
    /// The drafts have only entered structured activities, so the next activity can start in the same transition.
    Opening,
    #[default]
    Busy,
}

impl<'p> Tail<'p> {
    pub fn is_dead(&self) -> bool {
        self.drafts.is_empty()
    }

    pub fn each(&mut self, extend: impl FnMut(&mut Transition<'p>)) {
        self.drafts.iter_mut().for_each(extend);
        self.stage = Stage::Busy;
    }

    pub fn assume(&mut self, predicate: &Predicate) {
        self.each(|draft| draft.assume(predicate));
        self.drafts.retain(|draft| draft.guard != FALSE);
    }

    /// Removes and returns the paths on which the predicate holds.
    pub fn split_off(&mut self, predicate: Predicate) -> Self {
        let mut taken = self.clone();
        taken.assume(&predicate);
        self.assume(&!predicate);
        taken
    }

    pub fn assign(&mut self, var: Var, value: u32) {
        self.each(|draft| draft.assign(var, value));
    }

    pub fn assign_if(&mut self, when: &Predicate, var: Var, value: u32) {
        self.each(|draft| draft.assign_if(when, var, value));
    }

    pub fn mark(&mut self, mark: Mark<'p>) {
        self.each(|draft| draft.mark(mark.clone()));
    }

    pub fn tell(&mut self, event: Event<'p>) {
        self.each(|draft| draft.events.push(event.clone()));
    }

    pub fn rest_on(&mut self, bound: Bound) {
        self.each(|draft| draft.bound = draft.bound.max(bound));
    }

    pub fn merge(&mut self, other: Self) {
        if self.is_dead() {
            self.known = other.known;
        } else if !other.is_dead() {
            self.known.intersect_with(&other.known);
        }
        self.drafts.extend(other.drafts);
        self.stage = Stage::Busy;
    }
}
