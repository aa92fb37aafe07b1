//! Scopes, with their fault and termination handlers.

use super::builder::Builder;
use super::state::{Raised, Tail};
use crate::model::catching;
use crate::model::{Activity, FaultClass, Handler, Scope};
use crate::xcfg::graph::{Class, Gate};
use crate::xcfg::ids::{ConstructId, NodeId};
use crate::xcfg::kinds::{EdgeKind, Role};

impl<'p> Builder<'p> {
    pub(super) fn scope(&mut self, activity: &'p Activity, scope: &'p Scope) {
        let start = self.append_step(Role::Start, &scope.start);
        self.construct().isolated = scope.isolated;
        self.declare(&scope.variables);
        for initialiser in &scope.initialisers {
            let node = self.append_step(Role::Initialiser, initialiser);
            if !activity.starts {
                self.may_fail(node);
            }
        }
        let entered = self.tail;
        let held = if scope.isolated { self.hold_links(activity) } else { Vec::new() };

        let siblings = std::mem::take(&mut self.routines);
        let body = self.framed(|builder| {
            if scope.events.is_empty() { builder.block(&scope.body) } else { builder.body_with_events(scope) }
        });
        self.frame.stops.extend(body.stops);
        let children = std::mem::take(&mut self.routines);
        self.uninstall(&children, start);
        let compensable_outside = std::mem::replace(&mut self.compensable, children);

        let (running, completed) = (self.construct().children.clone(), self.append_helper());
        let mut choices = vec![(completed, None)];
        self.falsify_links_out_of(&scope.unused_handlers(None));
        let mut ends = vec![self.tail];
        let raised = self.collect(body.escapes);
        for &(_, faulted) in &raised {
            self.node_mut(faulted).settles.clone_from(&running);
        }
        self.fault_handlers(scope, raised, &mut choices, &mut ends);
        self.termination_handler(scope, entered);
        self.settle_unused_handlers(&choices, &running);

        let end = self.merge(Role::End, &ends);
        self.release_links(held, end);
        let routine = self.compensation_handler(scope, completed);
        scope.subprocesses.iter().for_each(|subprocess| self.subprocess(subprocess, entered));
        self.compensable = compensable_outside;
        self.routines = siblings;
        self.routines.extend(routine);
        self.tail = Tail::at(end);
    }

    /// Adds to `choices` the node at which each catch is chosen, and to `ends` the path out of it.
    fn fault_handlers(
        &mut self,
        scope: &'p Scope,
        raised: Vec<Raised>,
        choices: &mut Vec<(NodeId, Option<ConstructId>)>,
        ends: &mut Vec<Tail>,
    ) {
        let body_end = ends[0].node;
        let mut arrivals = vec![Vec::new(); scope.catches.len()];
        let mut unhandled = Vec::new();
        for (class, faulted) in raised {
            let dispatch = catching::dispatch(&class, scope, &self.graph.process.assumptions);
            let rest = catching::remaining(&class, &scope.catches);
            let path = |cause| Tail::at(faulted).by(EdgeKind::of_fault(cause));
            for (catch, cause) in dispatch.catches {
                arrivals[catch].push((catching::narrowed(&rest, &scope.catches[catch]), path(cause)));
            }
            unhandled.extend(dispatch.default.map(|cause| (rest, path(cause))));
        }

        let unfinished = self.sources.links_out_of(&scope.body.numbers);
        for (catch, arrivals) in scope.catches.iter().zip(arrivals) {
            let tails: Vec<_> = arrivals.iter().map(|&(_, tail)| tail).collect();
            let chosen = self.helper(&tails);
            self.tail = Tail::at(chosen);
            for link in &unfinished {
                self.feed(self.tail, self.link_inputs[link.0 as usize][0]);
            }
            self.falsify_links_out_of(&scope.unused_handlers(Some(&catch.handler)));
            let entry = self.state(self.tail);
            let handler = self.open_part(Class::Handler, catch.handler.kind, catch.handler.extent);
            choices.push((chosen, Some(handler)));
            let caught_outside =
                self.caught.replace(arrivals.into_iter().map(|(class, tail)| (class, tail.node)).collect());
            self.tail = Tail::at(entry);
            self.left_to_finish(|builder| builder.handler_body(&catch.handler));
            self.caught = caught_outside;
            let start = self.construct().start;
            tails.iter().for_each(|tail| self.draw(tail.node, start, tail.kind));
            self.wait(start, body_end);
            self.close_part();
            ends.push(self.tail);
        }

        // An unhandled fault propagates at once, so other branches see these links only by a weak assumption.
        for link in &unfinished {
            unhandled
                .iter()
                .for_each(|&(_, tail)| self.feed(tail.by(EdgeKind::Weak), self.link_inputs[link.0 as usize][0]));
        }
        self.default_fault_handler(unhandled);
    }

    /// Compensates the scopes inside, and passes the fault on.
    fn default_fault_handler(&mut self, unhandled: Vec<(FaultClass, Tail)>) {
        if self.compensable.is_empty() || unhandled.is_empty() {
            self.frame.escapes.extend(unhandled);
            return;
        }
        self.open_implicit_handler("catchAll");
        self.merge(Role::Start, &unhandled.iter().map(|&(_, tail)| tail).collect::<Vec<_>>());
        self.compensate(None);
        self.raise_again(unhandled.into_iter().map(|(class, tail)| (class, tail.node)).collect());
        self.close_part();
    }

    fn termination_handler(&mut self, scope: &'p Scope, entered: Tail) {
        match &scope.termination {
            Some(handler) => self.open_part(Class::Handler, handler.kind, handler.extent),
            None if self.compensable.is_empty() || self.parallel_depth == 0 => return,
            None => self.open_implicit_handler("terminationHandler"),
        };
        let (stop, started) = (self.helper(&[]), self.state(entered));
        self.frame.stops.push(stop);
        self.tail = entered.by(EdgeKind::Termination).via(self.gate(Gate::Requires(stop, started)));
        // The faults of a termination handler are discarded.
        self.framed(|builder| builder.handler_or_default(scope.termination.as_ref()));
        let outermost = self.open.iter().copied().find(|&construct| !self.graph.construct(construct).forks.is_empty());
        let start = self.construct().start;
        self.node_mut(start).interrupts.extend(outermost);
        self.close_part();
    }

    /// A subprocess shares no state with the graph around it, so nothing leads out of it.
    fn subprocess(&mut self, subprocess: &'p Handler, entered: Tail) {
        self.open_part(Class::Handler, subprocess.kind, subprocess.extent);
        self.tail = entered.by(EdgeKind::Choice);
        self.append_step(Role::Start, &subprocess.entry);
        self.framed(|builder| builder.block(&subprocess.body));
        // The caller may fail after the subprocess has returned, and so compensate its scopes.
        for routine in std::mem::take(&mut self.routines) {
            self.feed(Tail::at(routine.completed).by(EdgeKind::Weak), routine.entry);
        }
        self.close_part();
    }

    pub(super) fn open_implicit_handler(&mut self, kind: &'static str) -> ConstructId {
        let extent = self.construct().extent;
        let handler = self.open_part(Class::Handler, kind, extent);
        self.construct().implicit = true;
        handler
    }

    /// The default compensation and termination handlers compensate the scopes inside.
    pub(super) fn handler_or_default(&mut self, handler: Option<&'p Handler>) {
        if let Some(handler) = handler {
            return self.handler_body(handler);
        }
        self.append(Role::Start);
        self.compensate(None);
    }

    /// Builds a fault handler, dropping its termination entries: a running fault handler is not terminated.
    fn left_to_finish(&mut self, build: impl FnOnce(&mut Self)) {
        let frame = self.framed(build);
        self.frame.escapes.extend(frame.escapes);
    }

    fn settle_unused_handlers(&mut self, choices: &[(NodeId, Option<ConstructId>)], running: &[ConstructId]) {
        if self.parallel_depth == 0 {
            return;
        }
        self.note_choice(choices);
        let handlers = self.construct().children[running.len()..].to_vec();
        for &(node, chosen) in choices {
            self.node_mut(node)
                .settles
                .extend(running.iter().chain(&handlers).filter(|&&construct| Some(construct) != chosen));
        }
    }
}
