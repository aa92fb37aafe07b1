//! Event handlers. Each instance that can run at once is a thread that listens, runs, and listens again.

use super::builder::{Builder, title};
use super::forks::Fork;
use super::state::listeners::Listeners;
use super::tail::Tail;
use crate::bvm::automaton::{Bound, Kind};
use crate::bvm::predicate::{Predicate, TRUE, Var};
use crate::model::{EventHandler, Scope};

const NOT_YET: u32 = 0;
const OPEN: u32 = 1;
const CLOSED: u32 = 2;

/// One of the threads that run the instances of an event handler.
struct Slot {
    /// Symmetry reduction: a slot accepts an event only while the previous slot is busy.
    is_needed: Predicate,
    busy: Option<Var>,
    is_last_of_many: bool,
}

impl<'p> Builder<'p, '_> {
    pub(super) fn body_with_events(&mut self, scope: &'p Scope) {
        let name = title(self.current());
        let phase = self.enumeration(Kind::Control, format!("events_{name}"), &["not_yet", "open", "closed"]);
        let (listeners, is_late) = (Listeners { handlers: &scope.events, phase }, scope.body.starts());
        self.tail.assign(phase, NOT_YET);
        if !is_late {
            self.install_listeners(listeners);
        }
        let mut fork = Fork::default();
        self.unordered(|builder| {
            builder.late_listeners.extend(Some(listeners).filter(|_| is_late));
            builder.branch(&mut fork, &format!("body_of_{name}"), None, |builder| {
                builder.block(&scope.body);
                // The body may end with the start activity, and an event may still come in between.
                if is_late {
                    builder.step();
                }
                builder.tail.assign(phase, CLOSED);
            });
            builder.late_listeners.retain(|other| other.phase != phase);
            scope.events.iter().for_each(|event| builder.event_handler(&mut fork, event, phase));
        });
        self.run_all(fork);
    }

    fn install_listeners(&mut self, Listeners { handlers, phase }: Listeners<'p>) {
        handlers.iter().flat_map(|handler| &handler.timers).for_each(|timer| self.fallible(timer));
        self.tail.assign_if(&phase.is(NOT_YET), phase, OPEN);
    }

    pub(super) fn install_late_listeners(&mut self) {
        self.late_listeners.clone().into_iter().for_each(|listeners| self.install_listeners(listeners));
    }

    fn event_handler(&mut self, fork: &mut Fork<'p>, event: &'p EventHandler, phase: Var) {
        let kind = event.handler.kind;
        let overlaps = event.repeats && (kind != "onAlarm" || !self.process.assumptions.runs_alarms_in_turn);
        let (slots, mut is_needed) = (if overlaps { self.semantics.bound } else { 1 }, TRUE);
        for slot in 1..=slots {
            let busy = (slot < slots).then(|| self.variable(Kind::Control, format!("busy_{kind}"), 2));
            self.tail.each(|draft| draft.reset(busy));
            let is_needed = std::mem::replace(&mut is_needed, busy.map_or(TRUE, |busy| busy.is(1)));
            let instance = (slots > 1).then(|| format!("instance {slot}"));
            let slot = Slot { is_needed, busy, is_last_of_many: overlaps && slot == slots };
            self.branch(fork, kind, instance, |builder| {
                if event.repeats {
                    builder.repeat(builder.semantics.bound, |builder| builder.listen(event, &slot, phase));
                } else {
                    let never_run = builder.listen(event, &slot, phase);
                    builder.tail.merge(never_run);
                }
            });
        }
    }

    /// Runs the handler once. Returns the path on which the scope has stopped listening.
    fn listen(&mut self, event: &'p EventHandler, slot: &Slot, phase: Var) -> Tail<'p> {
        let mut closed = self.tail.clone();
        if !self.semantics.lets_events_cease {
            closed.assume(&phase.is(CLOSED));
        }
        self.tail.assume(&phase.is(OPEN).and(slot.is_needed.clone()));
        if slot.is_last_of_many {
            self.tail.rest_on(Bound::Reached);
        }
        slot.busy.inspect(|&busy| self.tail.assign(busy, 1));
        // In 1.1 the message goes into a variable that all instances share, so they can race to write it.
        if event.handler.variables.is_empty() && !event.handler.entry.accesses.is_empty() {
            self.step();
        }
        self.handler(&event.handler, |_| {});
        self.tail.each(|draft| draft.reset(slot.busy));
        closed
    }
}
