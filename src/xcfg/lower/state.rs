//! What the builder carries from one construct to the next.

use crate::model::{EventHandler, FaultClass};
use crate::xcfg::ids::{ConstructId, NodeId};
use crate::xcfg::kinds::EdgeKind;

/// The end of the path that is being built.
#[derive(Clone, Copy)]
pub struct Tail {
    /// The last node that users see.
    pub node: NodeId,
    /// The last helper node after `node`, if any. Data-flow edges leave from there.
    pub via: Option<NodeId>,
    /// The kind of the next edge.
    pub kind: EdgeKind,
    /// False after a throw and the like: the next node gets no edge.
    pub live: bool,
}

impl Tail {
    pub fn at(node: NodeId) -> Tail {
        Tail { node, via: None, kind: EdgeKind::Sequence, live: true }
    }

    pub fn by(self, kind: EdgeKind) -> Tail {
        Tail { kind, ..self }
    }

    pub fn via(self, helper: NodeId) -> Tail {
        Tail { via: Some(helper), ..self }
    }
}

/// A class of faults, and the node that all of them pass.
pub type Raised = (FaultClass, NodeId);

/// The faults that leave the part of the process being built, and its entries for termination.
#[derive(Default)]
pub struct Frame {
    pub escapes: Vec<(FaultClass, Tail)>,
    /// The nodes that control enters if this part is terminated from outside.
    pub stops: Vec<NodeId>,
}

/// A compensation handler that can be called.
#[derive(Clone)]
pub struct Routine<'p> {
    pub scope_name: Option<&'p str>,
    pub handler: ConstructId,
    /// The helper node that all calls lead to.
    pub entry: NodeId,
    /// The node at which the scope completes.
    pub completed: NodeId,
    pub exit: Tail,
    pub faults: Vec<Raised>,
    /// Its scope may complete several times, or in any order with its siblings.
    pub unordered: bool,
    pub is_once: bool,
    /// The index in `Candidates::installations` of the decision that says whether the handler is installed.
    pub installation: Option<usize>,
}

/// A sequence of calls of compensation handlers, shared by several `compensate`s.
pub struct Round {
    pub entry: NodeId,
    /// By handler, the node that is passed when it is called.
    pub calls: Vec<NodeId>,
    pub exit: NodeId,
    pub faults: Vec<Raised>,
}

/// Event handlers that wait for the start activity inside their scope.
#[derive(Clone, Copy)]
pub struct LateHandlers<'p> {
    pub handlers: &'p [EventHandler],
    pub installed: NodeId,
}
