//! Raises faults, and collects those that leave a construct.

use super::builder::Builder;
use super::state::{Frame, Raised, Tail};
use crate::model::{FaultClass, FaultSource};
use crate::xcfg::graph::Gate;
use crate::xcfg::ids::NodeId;
use crate::xcfg::kinds::{EdgeKind, Role};

impl<'p> Builder<'p> {
    pub(super) fn framed(&mut self, build: impl FnOnce(&mut Self)) -> Frame {
        let outer = std::mem::take(&mut self.frame);
        build(self);
        std::mem::replace(&mut self.frame, outer)
    }

    pub(super) fn raise(&mut self, from: Tail, class: FaultClass) {
        self.frame.escapes.push((class, from));
    }

    pub(super) fn may_fail(&mut self, node: NodeId) {
        if !self.before_start {
            self.may_raise(node, FaultSource::Engine, FaultClass::Engine);
        }
    }

    pub(super) fn may_raise(&mut self, node: NodeId, source: FaultSource, class: FaultClass) {
        let kind = EdgeKind::of_fault(self.graph.process.assumptions.cause_of(source));
        self.raise(Tail::at(node).by(kind), class);
    }

    /// Gathers escaping faults at one node for each class.
    pub(super) fn collect(&mut self, escapes: Vec<(FaultClass, Tail)>) -> Vec<Raised> {
        let mut collected: Vec<Raised> = Vec::new();
        for (class, tail) in escapes {
            let known = collected.iter().find(|(other, _)| *other == class).map(|&(_, node)| node);
            let node = known.unwrap_or_else(|| {
                let node = self.node(Role::Faulted);
                collected.push((class, node));
                node
            });
            self.connect(tail, node);
        }
        collected
    }

    pub(super) fn rethrow(&mut self) {
        let node = self.append(Role::Start);
        let caught = self.caught.clone().unwrap_or_else(|| vec![(FaultClass::ANY, node)]);
        self.raise_again(caught);
    }

    /// Ends the path by rethrowing whichever of `faults` was caught.
    pub(super) fn raise_again(&mut self, faults: Vec<Raised>) {
        let here = self.state(self.tail);
        for (class, raised) in faults {
            let gate = self.gate(Gate::Requires(here, raised));
            self.raise(self.tail.by(EdgeKind::Fault).via(gate), class);
        }
        self.tail.live = false;
    }
}
