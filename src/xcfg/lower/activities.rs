//! An activity between its links, and the basic activities.

use super::faults::FaultClass;
use super::{Builder, Tail};
use crate::bpel::{Activity, Block, Body, Handler, Step};
use crate::xcfg::{Class, EdgeKind, NodeId, Role};

impl<'p> Builder<'p> {
    pub(super) fn block(&mut self, block: &'p Block) {
        let inherited = self.before_start;
        let start = block.activities.iter().position(|activity| activity.starts);
        for (position, activity) in block.activities.iter().enumerate() {
            self.before_start = start.map_or(inherited, |start| position < start);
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
        self.body(activity);
        self.construct().end = self.tail.node;
        self.set_links(activity);
        if let Some(skipped) = skipped {
            self.merge(Role::Resume, &[self.tail, skipped]);
        }
        self.close_construct();
    }

    /// The entry and the body of a handler whose construct is open.
    pub(super) fn handler_body(&mut self, handler: &'p Handler) {
        self.append_step(Role::Start, &handler.entry);
        self.declare(&handler.variables);
        self.block(&handler.body);
    }

    /// A step that may fault by a weak cause.
    pub(super) fn fallible(&mut self, role: Role, step: &'p Step) -> NodeId {
        let node = self.append_step(role, step);
        self.may_fail(node);
        node
    }

    fn body(&mut self, activity: &'p Activity) {
        match &activity.body {
            Body::Basic(step) => drop(self.fallible(Role::Start, step)),
            Body::Receive(step) if activity.starts => {
                self.append_step(Role::Start, step);
                self.install_late_handlers();
            }
            Body::Receive(step) => drop(self.fallible(Role::Start, step)),
            Body::Invoke { request, response } => {
                let send = self.append_step(Role::Start, request);
                self.raise(Tail::at(send).by(EdgeKind::Fault), FaultClass::ANY);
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
        }
    }

    /// Nothing is known of when it runs what is inside it, so all of that is reached only weakly.
    fn opaque(&mut self, step: &'p Step, nested: &'p Block) {
        let start = self.append_step(Role::Start, step);
        self.raise(Tail::at(start).by(EdgeKind::Weak), FaultClass::ANY);
        if nested.activities.is_empty() {
            return;
        }
        self.construct().repeats = true;
        let head = self.append_helper();
        let around = self.tail;
        self.tail = around.by(EdgeKind::Weak);
        self.block(nested);
        self.feed(self.tail, head);
        let after = self.tail;
        self.tail = around;
        self.falsify_links_out_of(&[&nested.numbers]);
        self.merge(Role::End, &[after, self.tail]);
    }
}
