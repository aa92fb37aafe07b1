//! Scopes, with their fault and termination handlers.

use fixedbitset::FixedBitSet;

use super::builder::Builder;
use super::state::escape::{Escape, Reason};
use super::tail::{Stage, Tail};
use crate::bvm::automaton::{Aspect, Mark};
use crate::model::{Activity, Catch, FaultClass, Handler, Scope};
use crate::model::{Cause, catching};

type Arrivals<'p> = Vec<(FaultClass, Tail<'p>)>;

/// Past this many (fault, catch) pairs, the faults of each class are merged at one location before they are dispatched.
const MAX_DIRECT_CATCHES: usize = 2_000;

impl<'p> Builder<'p, '_> {
    pub(super) fn scope(&mut self, activity: &'p Activity, scope: &'p Scope) {
        let start = self.survey.has_replay.then(|| self.step());
        let escapes = self.framed(|builder| {
            builder.declaring(&scope.variables, &scope.start, |builder| builder.instance_of(activity, scope));
        });
        for escape in escapes {
            match start.filter(|_| escape.reason == Reason::Replay(activity.offset())) {
                Some(start) => {
                    let going_on = std::mem::take(&mut self.tail);
                    self.swallow([escape]);
                    self.jump(start);
                    self.tail = going_on;
                }
                None => self.escapes.push(escape),
            }
        }
    }

    fn instance_of(&mut self, activity: &'p Activity, scope: &'p Scope) {
        let instance = self.data.new_instance();
        self.tail.mark(Mark::Creates(instance));
        self.show_compensated(activity, scope, false);
        self.tail.stage = Stage::Opening;
        for initialiser in &scope.initialisers {
            self.step();
            if !activity.starts {
                self.may_fail_reading(initialiser);
            }
            self.perform(initialiser);
        }

        let (known, outer_stop, outside) = (self.tail.known.clone(), self.open_stop(), self.routines.open_scope());
        let escapes = self.framed(|builder| {
            if scope.events.is_empty() {
                builder.block(&scope.body)
            } else {
                builder.body_with_events(scope)
            }
            builder.tail.stage = Stage::Busy;
            builder.step();
        });
        let children = self.routines.open_handlers();
        self.resets.insert(instance, children.iter().flat_map(|child| child.variables()).collect());

        let termination = self.termination_handler(scope);
        self.close_stop(outer_stop, termination.is_some() || !children.is_empty(), |builder| {
            builder.tail.known.clone_from(&known);
            let going_nowhere = builder.framed(|builder| builder.handler_or_default(termination));
            builder.swallow(going_nowhere);
        });
        let mut completed = std::mem::take(&mut self.tail);
        self.fault_handlers(scope, escapes, &known);
        self.report(Some(Aspect::Faulted), "faulted");

        std::mem::swap(&mut self.tail, &mut completed);
        self.falsify_links_out_of(&scope.unused_handlers(None));
        self.routines = outside;
        self.install(activity, scope, children);
        self.complete();
        if self.open.len() == 1 {
            self.tail.assign(self.automaton.success, 1);
        }
        self.tail.merge(completed);
    }

    /// The handler that runs on termination. In BPEL 1.1 that is a catch of `forcedTermination`, or else a `catchAll`.
    fn termination_handler(&self, scope: &'p Scope) -> Option<&'p Handler> {
        let catches = || scope.catches.iter().filter(|_| self.process.is_legacy);
        let by_name = catches().find(|catch| catch.name.as_ref().is_some_and(|name| name.local == "forcedTermination"));
        let catch = by_name.or_else(|| catches().find(|catch| catch.name.is_none() && catch.data.is_none()));
        scope.termination.as_ref().or(catch.map(|catch| &catch.handler))
    }

    /// The default compensation and termination handlers compensate the scopes inside.
    pub(super) fn handler_or_default(&mut self, handler: Option<&'p Handler>) {
        match handler {
            Some(handler) => self.handler(handler, |_| {}),
            None => self.compensate(None),
        }
    }

    /// Builds the scope's fault handlers, and leaves the tail on the paths that have handled a fault.
    fn fault_handlers(&mut self, scope: &'p Scope, escapes: Vec<Escape<'p>>, known: &FixedBitSet) {
        let (mut arrivals, mut unhandled) = (vec![Arrivals::new(); scope.catches.len()], Arrivals::new());
        let are_many = escapes.len() * scope.catches.len() > MAX_DIRECT_CATCHES;
        for escape in if are_many { self.pooled(escapes) } else { escapes } {
            self.dispatch(scope, escape, &mut arrivals, &mut unhandled);
        }
        let caught = self.gather(unhandled);
        if !self.tail.is_dead() {
            self.tail.known.clone_from(known);
            self.left_to_finish(|builder| {
                builder.compensate(None);
                builder.raise_again(Some(caught));
            });
        }
        let mut handled = Tail::default();
        for (catch, arrivals) in scope.catches.iter().zip(arrivals).filter(|(_, arrivals)| !arrivals.is_empty()) {
            self.catch(scope, catch, arrivals, known);
            handled.merge(std::mem::take(&mut self.tail));
        }
        self.tail = handled;
    }

    fn dispatch(
        &mut self,
        scope: &Scope,
        mut escape: Escape<'p>,
        arrivals: &mut [Arrivals<'p>],
        unhandled: &mut Arrivals<'p>,
    ) {
        let Reason::Fault(class) = escape.reason.clone() else { return self.escapes.push(escape) };
        let dispatch = catching::dispatch(&class, scope, &self.process.assumptions);
        if dispatch.catches.is_empty() && dispatch.default.is_none() {
            self.tail = self.land(escape);
            return self.exit();
        }
        let (rest, allows_weak) = (catching::remaining(&class, &scope.catches), self.semantics.allows_weak);
        let is_allowed = |cause: Cause| cause == Cause::Firm || allows_weak;
        for (catch, _) in dispatch.catches.into_iter().filter(|&(_, cause)| is_allowed(cause)) {
            let landed = self.land(escape.along(escape.tail.clone()));
            arrivals[catch].push((catching::narrowed(&rest, &scope.catches[catch]), landed));
        }
        if dispatch.default.is_some_and(is_allowed) {
            let with_work = escape.tail.split_off(self.routines.has_any_to_run());
            if !with_work.is_dead() {
                unhandled.push((rest.clone(), self.land(escape.along(with_work))));
            }
            self.escapes.push(Escape { reason: Reason::Fault(rest), ..escape });
        }
    }

    fn catch(&mut self, scope: &'p Scope, catch: &'p Catch, arrivals: Arrivals<'p>, known: &FixedBitSet) {
        let caught = self.gather(arrivals);
        self.tail.known.clone_from(known);
        self.falsify_links_out_of(&[&scope.body.numbers]);
        self.falsify_links_out_of(&scope.unused_handlers(Some(&catch.handler)));
        let caught_outside = self.caught.replace(caught);
        self.left_to_finish(|builder| builder.handler(&catch.handler, |_| {}));
        self.caught = caught_outside;
    }
}
