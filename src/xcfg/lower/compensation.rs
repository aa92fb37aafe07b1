//! Compensation handlers, each built once and called from wherever its scope is compensated.

use super::builder::Builder;
use super::state::{Raised, Round, Routine, Tail};
use crate::model::Scope;
use crate::xcfg::choosing::Installation;
use crate::xcfg::decision::Decision;
use crate::xcfg::graph::{Class, Gate};
use crate::xcfg::ids::NodeId;
use crate::xcfg::kinds::{EdgeKind, Role};

/// Past this many handler calls in one process, the `compensate`s of a scope share their call nodes. That adds
/// infeasible paths, since the states of all the callers are merged.
const MAX_OWN_CALLS: usize = 2_000;

impl<'p> Builder<'p> {
    /// Builds the compensation handler of the current scope. None if compensating the scope does nothing.
    pub(super) fn compensation_handler(&mut self, scope: &'p Scope, completed: NodeId) -> Option<Routine<'p>> {
        let outside = || self.open.iter().rev().skip(1).map(|&construct| self.graph.construct(construct));
        let is_owner = |kind| matches!(kind, "scope" | "process");
        let within_owner = || outside().take_while(|it| !is_owner(it.kind));
        let is_in_handler = within_owner().any(|it| it.class == Class::Handler);
        let unordered = is_in_handler || within_owner().any(|it| it.repeats || !it.forks.is_empty());
        let is_once = outside().all(|construct| !construct.repeats);
        // If the enclosing scope can run again, each run has its own handlers, which one decision cannot tell apart.
        let is_followed = !is_in_handler && outside().skip_while(|it| !is_owner(it.kind)).all(|it| !it.repeats);
        let handler = match &scope.compensation {
            Some(handler) => self.open_part(Class::Handler, handler.kind, handler.extent),
            None if self.compensable.is_empty() || self.open.len() == 1 => return None,
            None => self.open_implicit_handler("compensationHandler"),
        };
        self.construct().snapshot = Some(completed);
        let entry = self.helper(&[]);
        if self.open.len() == 2 {
            // In 1.1 an engine may compensate an instance that has completed.
            self.feed(Tail::at(completed).by(EdgeKind::Weak), entry);
        }
        self.tail = Tail::at(entry);
        let frame = self.framed(|builder| builder.handler_or_default(scope.compensation.as_ref()));
        let (exit, faults) = (self.tail, self.collect(frame.escapes));
        self.close_part();

        let installation = is_followed.then(|| {
            let only_completion = is_once.then_some(completed);
            self.candidates.installations.push(Installation { decision: Decision::default(), only_completion });
            self.candidates.installations.len() - 1
        });
        self.set_installed(installation, completed, true);
        let scope_name = self.construct().activity.name.as_deref();
        Some(Routine { scope_name, handler, entry, completed, exit, faults, unordered, is_once, installation })
    }

    pub(super) fn uninstall(&mut self, routines: &[Routine<'p>], node: NodeId) {
        routines.iter().for_each(|routine| self.set_installed(routine.installation, node, false));
    }

    fn set_installed(&mut self, installation: Option<usize>, node: NodeId, installed: bool) {
        if let Some(index) = installation {
            self.candidates.installations[index].decision.forgotten_at.push(node);
            self.candidates.installations[index].decision.decided_at.push((node, installed));
        }
    }

    /// Runs the handler of the named scope, or all handlers in reverse order, and appends an end node.
    pub(super) fn compensate(&mut self, target: Option<&str>) {
        let caller = self.tail;
        // The standard forbids `compensate` outside a handler, but engines that allow it undo the preceding scopes.
        let is_in_handler = self.open.iter().any(|&it| self.graph.construct(it).class == Class::Handler);
        let mut routines = if is_in_handler { self.compensable.clone() } else { self.routines.clone() };
        routines.retain(|routine| target.is_none() || routine.scope_name == target);
        self.calls += routines.len();
        if self.calls > MAX_OWN_CALLS && routines.len() > 1 && self.parallel_depth == 0 {
            self.join_round(&routines);
        } else {
            let calls = self.call_all(&routines);
            self.note_calls(caller.node, &routines, &calls);
        }
        let end = self.append(Role::End);
        for routine in routines.iter().filter(|routine| routine.exit.live) {
            self.draw(routine.exit.node, end, EdgeKind::Compensation);
        }
    }

    /// Calls each installed handler. Returns, for each, the node that control passes when it is called.
    fn call_all(&mut self, routines: &[Routine<'p>]) -> Vec<NodeId> {
        let mut calls = Vec::new();
        if routines.iter().any(|routine| routine.unordered) {
            let hub = self.append_helper();
            for routine in routines {
                let (called, returned) = self.call_if_installed(routine, Tail::at(hub));
                self.feed(Tail::at(returned), hub);
                calls.push(called);
            }
            for routine in routines {
                self.tail = self.tail.via(self.test_installed(routine, false, self.tail));
            }
            return calls;
        }
        for routine in routines.iter().rev() {
            let absent = self.test_installed(routine, false, self.tail);
            let (called, returned) = self.call_if_installed(routine, self.tail);
            self.tail = self.tail.via(self.helper(&[Tail::at(absent), Tail::at(returned)]));
            calls.push(called);
        }
        calls.reverse();
        calls
    }

    /// Calls the handlers through a `Round`, which is built once and shared by all their callers.
    fn join_round(&mut self, routines: &[Routine<'p>]) {
        let (caller, handlers) = (self.tail, Vec::from_iter(routines.iter().map(|routine| routine.handler)));
        let joined = self.append_helper();
        let round = self.rounds.remove(&handlers).unwrap_or_else(|| {
            let (entry, mut calls) = (self.helper(&[]), Vec::new());
            self.tail = Tail::at(entry);
            let frame = self.framed(|builder| calls = builder.call_all(routines));
            Round { entry, calls, exit: self.state(self.tail), faults: self.collect(frame.escapes) }
        });
        self.candidates.first_merged.get_or_insert(caller.node);
        self.feed(Tail::at(joined), round.entry);
        self.note_calls(caller.node, routines, &round.calls);
        self.tail = caller.via(self.come_back(joined, round.exit, &round.faults));
        self.rounds.insert(handlers, round);
    }

    fn note_calls(&mut self, caller: NodeId, routines: &[Routine<'p>], calls: &[NodeId]) {
        for (routine, &called) in routines.iter().zip(calls).rev() {
            self.draw(caller, self.graph.construct(routine.handler).start, EdgeKind::Compensation);
            self.construct_mut(routine.handler).callers.push(caller);
            self.construct_mut(routine.handler).calls.push(called);
        }
    }

    /// Adds a node after `tail` that control passes only if the handler's installation status equals `installed`.
    fn test_installed(&mut self, routine: &Routine<'p>, installed: bool, tail: Tail) -> NodeId {
        let node = self.helper(&[tail]);
        routine
            .installation
            .inspect(|&index| self.candidates.installations[index].decision.decided_at.push((node, installed)));
        node
    }

    /// Returns the call node and the return node of this call site.
    fn call_if_installed(&mut self, routine: &Routine<'p>, tail: Tail) -> (NodeId, NodeId) {
        let installed = self.test_installed(routine, true, tail);
        let state = self.helper(&[Tail::at(installed)]);
        match routine.installation {
            // Another iteration may have installed the handler too, so its status after the call is unknown.
            Some(index) if !routine.is_once => self.candidates.installations[index].decision.forgotten_at.push(state),
            installation => self.set_installed(installation, state, false),
        }
        let called = self.gate(Gate::Requires(state, routine.completed));
        self.feed(Tail::at(called), routine.entry);
        let exit = self.state(routine.exit);
        (called, self.come_back(called, exit, &routine.faults))
    }

    /// Raises the callee's faults at this call site, and returns the node at which the call returns normally.
    fn come_back(&mut self, called: NodeId, exit: NodeId, faults: &[Raised]) -> NodeId {
        for (class, faulted) in faults.iter().cloned() {
            let gate = self.gate(Gate::Requires(faulted, called));
            self.raise(Tail::at(faulted).by(EdgeKind::Fault).via(gate), class);
        }
        self.gate(Gate::Requires(exit, called))
    }
}
