//! Loops and forEach. A body that installs compensation handlers is copied, up to the bound.

use super::builder::Builder;
use super::forks::Fork;
use super::state::escape::Reason;
use super::tail::{Stage, Tail};
use crate::bvm::automaton::Bound;
use crate::model::{Block, Condition, ForEach};

impl<'p> Builder<'p, '_> {
    /// The loop is inverted (tested again after its body), so the thread has a forward transition wherever it has a
    /// backward one.
    pub(super) fn while_loop(&mut self, condition: &'p Condition, body: &'p Block) {
        let test = |builder: &mut Self| {
            builder.open_occasion([condition]);
            let [done, again] = builder.decide(builder.current(), condition);
            builder.tail = again;
            done
        };
        let never_entered = test(self);
        self.repeat(self.semantics.bound, |builder| {
            builder.block(body);
            test(builder)
        });
        self.tail.merge(never_entered);
    }

    pub(super) fn repeat_until(&mut self, condition: &'p Condition, body: &'p Block) {
        self.repeat(self.semantics.bound, |builder| {
            builder.block(body);
            builder.open_occasion([condition]);
            let [again, done] = builder.decide(builder.current(), condition);
            builder.tail = again;
            done
        });
    }

    /// Builds a loop, unrolled up to `most_copies` times if it installs compensation handlers. `pass` builds one
    /// iteration: it returns the path that exits, and leaves the tail on the path that repeats.
    pub(super) fn repeat(&mut self, most_copies: u32, mut pass: impl FnMut(&mut Self) -> Tail<'p>) {
        let mut exits = Tail::default();
        for copy in 1..=most_copies {
            self.tail.stage = Stage::Busy;
            let (head, known_routines) = (self.step(), self.routines.len());
            self.unordered(|builder| exits.merge(pass(builder)));
            let installs = self.routines.len() > known_routines;
            if installs && copy == most_copies {
                self.tail.rest_on(Bound::Exceeded);
            }
            if !installs || copy == most_copies {
                self.jump(head);
                break;
            }
        }
        self.tail = exits;
    }

    pub(super) fn for_each(&mut self, for_each: &'p ForEach) {
        self.open_occasion(&for_each.has_passes);
        self.fallible(&for_each.bounds);
        let mut ends = if for_each.passes.is_none() { self.tail.clone() } else { Tail::default() };
        if let Some(condition) = &for_each.has_passes {
            [ends, self.tail] = self.outcomes(self.current(), condition);
        }
        let bound = self.semantics.bound;
        let copies = for_each.passes.map_or(bound, |passes| passes.min(bound.into()) as u32);
        if for_each.parallel && for_each.passes.is_none_or(|passes| passes > 1) {
            self.parallel_passes(for_each, copies);
        } else {
            ends.merge(self.serial_passes(for_each, copies));
        }
        self.tail.merge(ends);
    }

    /// Builds a sequential forEach. Returns the paths on which a completion condition ends it early.
    fn serial_passes(&mut self, for_each: &'p ForEach, copies: u32) -> Tail<'p> {
        let pass = |builder: &mut Self| {
            builder.step();
            builder.handler(&for_each.pass, |_| {});
            builder.tail.clone()
        };
        let mut early_ends = Tail::default();
        let Some(passes) = for_each.passes else {
            self.repeat(copies, pass);
            return early_ends;
        };
        for copy in 1..=copies {
            if copy == copies && passes > copies.into() {
                self.repeat(1, |builder| {
                    pass(builder);
                    builder.tail.rest_on(Bound::Exceeded);
                    builder.tail.clone()
                });
            } else if for_each.has_completion_condition && copy < copies {
                early_ends.merge(pass(self));
            } else {
                pass(self);
            }
        }
        early_ends
    }

    fn parallel_passes(&mut self, for_each: &'p ForEach, copies: u32) {
        let mut fork = Fork::default();
        let pass = |builder: &mut Self| {
            builder.handler(&for_each.pass, |_| {});
            if for_each.has_completion_condition {
                builder.escape(builder.tail.clone(), Reason::Enough, None);
            }
        };
        self.unordered(|builder| {
            (1..=copies).for_each(|number| builder.branch(&mut fork, "pass", Some(format!("pass {number}")), pass))
        });
        let before = std::mem::take(&mut self.tail);
        for count in if for_each.passes.is_some() { copies } else { 1 }..=copies {
            let mut tail = before.clone();
            self.start_branches(&mut tail, &fork, count as usize);
            match for_each.passes {
                None if count == copies => tail.rest_on(Bound::Reached),
                Some(passes) if passes > count.into() => tail.rest_on(Bound::Exceeded),
                _ => {}
            }
            self.tail.merge(tail);
        }
        for escape in self.framed(|builder| builder.await_branches(fork)) {
            if escape.reason == Reason::Enough {
                self.swallow([escape]);
            } else {
                self.escapes.push(escape);
            }
        }
        self.tail.known = before.known;
    }
}
