//! Lowers an activity with its incoming and outgoing links, and the basic activities.

use super::builder::Builder;
use super::state::Tail;
use crate::model::{Activity, Block, Body, Cause, Condition, FaultClass, FaultSource, Handler, Step, catching};
use crate::xcfg::graph::{Class, Construct};
use crate::xcfg::ids::NodeId;
use crate::xcfg::kinds::{EdgeKind, Role};

impl<'p> Builder<'p> {
    pub(super) fn block(&mut self, block: &'p Block) {
        let inherited = self.before_start;
        for (activity, is_before_start) in block.around_start(inherited) {
            self.before_start = is_before_start;
            self.activity(activity);
        }
        self.before_start = inherited;
    }

    pub(super) fn activity(&mut self, activity: &'p Activity) {
        self.open_construct(Class::Activity, activity.kind, activity, activity.extent);
        if self.open.len() == 1 {
            self.create_link_statuses();
        }
        let skipped = activity.join.as_ref().and_then(|join| self.join(activity, join));
        let switched_off = activity.skip.as_ref().map(|condition| self.skip_test(activity, condition));
        self.body(activity);
        self.own_faults(activity);
        if let Some(trace) = &activity.trace {
            self.append_step(Role::Trace, trace);
        }
        self.construct().end = self.tail.node;
        if let Some(switched_off) = switched_off {
            self.merge(Role::Resume, &[self.tail, switched_off]);
        }
        self.set_links(activity);
        if let Some(skipped) = skipped {
            self.merge(Role::Resume, &[self.tail, skipped]);
        }
        self.close_construct();
    }

    fn own_faults(&mut self, activity: &'p Activity) {
        for fault in &activity.raises.before {
            let start = self.construct().start;
            self.raise(Tail::at(start).by(EdgeKind::Fault), FaultClass::Named(fault.clone()));
        }
        for fault in &activity.raises.after {
            self.append_helper();
            self.raise(self.tail.by(EdgeKind::Fault), FaultClass::Named(fault.clone()));
        }
    }

    /// Evaluates a skip condition, and returns the path that skips. If the condition is always true, the activity keeps
    /// a weak edge, since someone may switch it on again.
    fn skip_test(&mut self, activity: &'p Activity, condition: &'p Condition) -> Tail {
        let [run, skip] = self.test(Role::SkipCondition, condition);
        self.tail = skip;
        let (node, current) = (self.append(Role::Skip), self.current());
        self.node_mut(node).settles.push(current);
        self.falsify_links_out_of(&[&activity.inner_numbers()]);
        let enters = if run.live { run } else { Tail::at(run.node).by(EdgeKind::Weak) };
        std::mem::replace(&mut self.tail, enters)
    }

    /// Goes back to the start of an enclosing scope.
    fn replay(&mut self, name: Option<&str>) {
        let node = self.append(Role::Start);
        let is_target = |it: &Construct<'_>| {
            matches!(it.kind, "scope" | "process") && name.is_none_or(|name| it.activity.name.as_deref() == Some(name))
        };
        let target = self.open.iter().copied().rfind(|&it| is_target(self.graph.construct(it))).unwrap_or(self.open[0]);
        self.construct_mut(target).repeats = true;
        self.connect(Tail::at(node), self.graph.construct(target).start);
        self.tail.live = false;
    }

    /// Lowers the entry and the body of a handler, whose construct must already be open.
    pub(super) fn handler_body(&mut self, handler: &'p Handler) {
        self.append_step(Role::Start, &handler.entry);
        self.declare(&handler.variables);
        self.block(&handler.body);
    }

    /// Appends a step in which the engine may raise a fault.
    pub(super) fn fallible(&mut self, role: Role, step: &'p Step) -> NodeId {
        let node = self.append_step(role, step);
        self.may_fail(node);
        node
    }

    fn body(&mut self, activity: &'p Activity) {
        match &activity.body {
            Body::Basic(step) if activity.is_idle() => drop(self.append_step(Role::Start, step)),
            Body::Basic(step) => drop(self.fallible(Role::Start, step)),
            Body::Receive(step) if activity.starts => {
                self.append_step(Role::Start, step);
                self.install_late_handlers();
            }
            Body::Receive(step) => drop(self.fallible(Role::Start, step)),
            Body::Invoke { request, response } => {
                let send = self.append_step(Role::Start, request);
                for (class, cause) in catching::faults_of_invoke(request, self.graph.process) {
                    match cause {
                        Cause::Firm => self.may_raise(send, FaultSource::Invoke, class),
                        Cause::Weak => self.raise(Tail::at(send).by(EdgeKind::Weak), class),
                    }
                }
                if let Some(response) = response {
                    self.append_step(Role::Response, response);
                }
            }
            Body::Assign(copies) => {
                // A fault in any copy undoes them all, so it leaves the state that the assign found.
                let start = self.append(Role::Start);
                self.may_fail(start);
                for copy in copies {
                    self.append_step(Role::Copy, copy);
                }
            }
            Body::Throw { step, fault } => {
                let node = self.append_step(Role::Start, step);
                if !step.accesses.is_empty() {
                    self.may_fail(node);
                }
                self.raise(Tail::at(node).by(EdgeKind::Fault), FaultClass::Named(fault.clone()));
                self.tail.live = false;
            }
            Body::Rethrow => self.rethrow(),
            Body::Replay { scope } => self.replay(scope.as_deref()),
            Body::Exit => {
                let node = self.append(Role::Start);
                self.may_fail(node);
                self.tail.live = false;
            }
            Body::Compensate { target } => {
                let start = self.append(Role::Start);
                self.may_fail(start);
                self.compensate(target.as_deref());
            }
            Body::Sequence(block) => {
                self.append(Role::Start);
                self.block(block);
                self.append(Role::End);
            }
            Body::Flow { links, branches } => self.flow(links, branches),
            Body::If(alternatives) => self.choice(alternatives),
            Body::Pick { timers, branches } => self.pick(timers, branches, activity.starts),
            Body::While { condition, body } => self.while_loop(condition, body),
            Body::RepeatUntil { condition, body } => self.repeat_until(condition, body),
            Body::ForEach(for_each) => self.for_each(for_each),
            Body::Scope(scope) => self.scope(activity, scope),
            Body::Opaque { step, nested } => self.opaque(step, nested),
            Body::Call(call) => {
                self.may_raise_anything(&call.step);
                if !call.returns {
                    self.tail.kind = EdgeKind::Weak;
                }
            }
        }
    }

    fn may_raise_anything(&mut self, step: &'p Step) -> NodeId {
        let start = self.append_step(Role::Start, step);
        self.may_raise(start, FaultSource::Extension, FaultClass::ANY);
        start
    }

    /// Lowers an unknown activity. Its nested activities may run in any order and number, over weak edges.
    fn opaque(&mut self, step: &'p Step, nested: &'p Block) {
        let start = self.may_raise_anything(step);
        if nested.activities.is_empty() {
            return;
        }
        self.construct().repeats = true;
        for activity in &nested.activities {
            self.tail = Tail::at(start).by(EdgeKind::Weak);
            self.activity(activity);
            self.connect(self.tail, start);
        }
        self.tail = Tail::at(start);
        self.falsify_links_out_of(&[&nested.numbers]);
        self.append(Role::End);
    }
}
