//! The graph's nodes and edges, and the tree of constructs that own them.

use std::ops::Range;

use super::decision::{Decisions, Test};
use super::ids::{ConstructId, NodeId};
use super::kinds::{EdgeKind, Role};
use crate::limits::Lease;
use crate::model::{Access, Activity, Place, Process, Signal, Step, VarId};
use crate::syntax::{Extent, Span};

pub struct Xcfg<'p> {
    pub process: &'p Process,
    pub nodes: Vec<Node<'p>>,
    pub edges: Vec<Edge>,
    /// The process comes first, and a construct before those that it contains.
    pub constructs: Vec<Construct<'p>>,
    /// By `LinkId`.
    pub links: Vec<LinkNodes>,
    pub declarations: Vec<(VarId, NodeId)>,
    /// Inside parallel constructs: the first node cannot happen until the second has, whatever the choices.
    pub waits: Vec<(NodeId, NodeId)>,
    /// One entry for each outcome of each condition that is not constant.
    pub tests: Vec<Test<'p>>,
    pub decisions: Decisions,
    /// The nodes by rank: those that users see in document order, then the helpers.
    pub by_rank: Vec<NodeId>,
    /// The evaluation order: all nodes in reverse postorder, which is topological apart from back edges.
    pub sweep: Vec<NodeId>,
    /// The order in which an analysis visits the nodes: that of `sweep`, except in deeply nested loops.
    pub visits: Vec<NodeId>,
    /// Helpers without edges, which only take a turn in `visits`.
    pub pauses: Vec<NodeId>,
    /// In each pair, the second node waits for the first as if it were a successor.
    pub delays: Vec<(NodeId, NodeId)>,
    pub lease: Lease,
}

pub struct Node<'p> {
    pub owner: ConstructId,
    pub role: Role,
    pub span: Span,
    pub step: Option<&'p Step>,
    pub gate: Option<Gate>,
    /// Constructs in which nothing more will run once this node is passed.
    pub settles: Vec<ConstructId>,
    /// Constructs that may have been stopped at any point when this node is reached.
    pub interrupts: Vec<ConstructId>,
    pub rank: u32,
}

#[derive(Clone, Copy)]
pub enum Gate {
    /// A join of two threads: both inputs must complete.
    Awaits(NodeId, NodeId),
    /// Control comes from the first node, provided that the second completed earlier in the run.
    Requires(NodeId, NodeId),
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: NodeId,
    pub to: NodeId,
    pub kind: EdgeKind,
    /// Whether data-flow facts travel along the edge. If not, it is only shown to users, in place of a helper path.
    pub carries: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Activity,
    /// A branch of a choice, or a pass of a forEach.
    Branch,
    Handler,
}

pub struct Construct<'p> {
    pub class: Class,
    pub kind: &'static str,
    /// The activity itself or, for a branch or a handler, the activity that owns it.
    pub activity: &'p Activity,
    pub extent: Extent,
    pub parent: Option<ConstructId>,
    pub children: Vec<ConstructId>,
    pub start: NodeId,
    pub end: NodeId,
    /// The last node before control moves on, after any links are set.
    pub last: NodeId,
    /// The nodes at which its parallel branches begin. Empty unless the construct is parallel.
    pub forks: Vec<NodeId>,
    /// Which of its parent's parallel branches it lies in.
    pub branch: Option<usize>,
    /// Something other than structure orders its branches, such as a link.
    pub linked: bool,
    /// The construct is a parallel branch, and a link leads out of it.
    pub has_links_out: bool,
    /// Several instances of the construct can run at once.
    pub overlaps_itself: bool,
    /// The construct can run its body more than once.
    pub repeats: bool,
    pub isolated: bool,
    /// A default handler or branch that the standard supplies, with no element in the source.
    pub implicit: bool,
    /// For a compensation handler: the nodes that call it.
    pub callers: Vec<NodeId>,
    /// For each of `callers`, the helper node that control passes when the call is made.
    pub calls: Vec<NodeId>,
    /// Set only for a compensation handler: the node at which its scope completes.
    pub snapshot: Option<NodeId>,
    /// The ranks of its own visible nodes and of those that it contains.
    pub ranks: Range<u32>,
}

#[derive(Clone, Default)]
pub struct LinkNodes {
    pub declaration: Option<NodeId>,
    /// The start of its flow, or of the process if it has none.
    pub opened: NodeId,
    /// The nodes that control passes when the link becomes false (index 0) and true (index 1).
    pub status: [NodeId; 2],
    pub sources: Vec<LinkEnd>,
    pub targets: Vec<LinkEnd>,
    /// The isolated scope that delays the link's status until the scope ends.
    pub held_by: Option<ConstructId>,
}

#[derive(Clone, Copy)]
pub struct LinkEnd {
    pub activity: ConstructId,
    /// The node that sets the link, or that waits for it.
    pub node: NodeId,
}

impl<'p> Xcfg<'p> {
    pub fn node(&self, id: NodeId) -> &Node<'p> {
        &self.nodes[id.0 as usize]
    }

    pub fn construct(&self, id: ConstructId) -> &Construct<'p> {
        &self.constructs[id.0 as usize]
    }

    pub fn owner(&self, id: NodeId) -> &Construct<'p> {
        self.construct(self.node(id).owner)
    }

    /// The name of the node's activity, or else of its element.
    pub fn title(&self, id: NodeId) -> &'p str {
        let owner = self.owner(id);
        match owner.class {
            Class::Handler => owner.kind,
            Class::Activity | Class::Branch => owner.activity.name.as_deref().unwrap_or(&owner.activity.element),
        }
    }

    /// The role of the node, as users know it.
    pub fn role_name(&self, id: NodeId) -> &'static str {
        match (self.node(id).role, self.owner(id).class) {
            (Role::Start, Class::Branch) => "branch",
            (Role::Start, Class::Handler) => "handler",
            (role, _) => role.name(),
        }
    }

    pub fn node_ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    pub fn construct_ids(&self) -> impl Iterator<Item = ConstructId> + use<> {
        (0..self.constructs.len() as u32).map(ConstructId)
    }

    /// The nodes that users see, in document order.
    pub fn visible(&self) -> &[NodeId] {
        self.within(ConstructId(0))
    }

    pub fn within(&self, construct: ConstructId) -> &[NodeId] {
        let ranks = &self.construct(construct).ranks;
        &self.by_rank[ranks.start as usize..ranks.end as usize]
    }

    pub fn visible_edges(&self) -> impl Iterator<Item = &Edge> {
        self.edges.iter().filter(|edge| [edge.from, edge.to].iter().all(|&end| self.node(end).role != Role::Helper))
    }

    pub fn contains(&self, construct: ConstructId, node: NodeId) -> bool {
        self.construct(construct).ranks.contains(&self.owner(node).ranks.start)
    }

    /// The construct, then those around it from the inside out.
    pub fn outward(&self, construct: ConstructId) -> impl Iterator<Item = ConstructId> {
        std::iter::successors(Some(construct), |&inner| self.construct(inner).parent)
    }

    /// By node: whether it is reachable from the start or from `others`, ignoring decisions.
    pub fn reachable_from(&self, others: impl IntoIterator<Item = NodeId>) -> Vec<bool> {
        let successors = self.successors();
        let mut reached = vec![false; self.nodes.len()];
        let mut pending: Vec<_> = others.into_iter().chain([self.constructs[0].start]).collect();
        while let Some(node) = pending.pop() {
            let is_open =
                self.node(node).gate.is_none_or(|(Gate::Awaits(first, second) | Gate::Requires(first, second))| {
                    reached[first.0 as usize] && reached[second.0 as usize]
                });
            if is_open && !std::mem::replace(&mut reached[node.0 as usize], true) {
                pending.extend(&successors[node.0 as usize]);
            }
        }
        reached
    }

    /// Whether a target would need the link's status before it is set, if nodes ran in the order of their ids.
    pub fn runs_back(&self, link: &LinkNodes) -> bool {
        let known_at = |source: &LinkEnd| link.held_by.map_or(source.node, |scope| self.construct(scope).end);
        let last = link.sources.iter().map(known_at).max();
        link.targets.iter().any(|target| Some(target.node) <= last)
    }

    /// For each node, its index in `sweep`.
    pub fn sweep_positions(&self) -> Vec<usize> {
        let mut positions = vec![0; self.nodes.len()];
        self.sweep.iter().enumerate().for_each(|(position, id)| positions[id.0 as usize] = position);
        positions
    }

    /// The edges along which the outcomes of decisions flow, including those into gates.
    pub fn outcome_edges(&self) -> impl Iterator<Item = (NodeId, NodeId)> {
        let inputs = |id: NodeId| match self.node(id).gate {
            Some(Gate::Awaits(first, second)) => [Some((first, id)), Some((second, id))],
            Some(Gate::Requires(first, _)) => [Some((first, id)), None],
            None => [None; 2],
        };
        let edges = self.edges.iter().filter(|edge| edge.carries).map(|edge| (edge.from, edge.to));
        edges.chain(self.node_ids().flat_map(inputs).flatten())
    }

    /// For each node, its data-flow successors, including the gates that it is an input of.
    pub fn successors(&self) -> Vec<Successors> {
        let mut successors = vec![Successors::new(); self.nodes.len()];
        for edge in self.edges.iter().filter(|edge| edge.carries) {
            successors[edge.from.0 as usize].push(edge.to);
        }
        for id in self.node_ids() {
            if let Some(Gate::Awaits(first, second) | Gate::Requires(first, second)) = self.node(id).gate {
                successors[first.0 as usize].push(id);
                successors[second.0 as usize].push(id);
            }
        }
        successors
    }
}

pub type Successors = smallvec::SmallVec<[NodeId; 4]>;

impl<'p> Node<'p> {
    pub fn accesses(&self) -> &'p [Access] {
        self.step.map_or(&[], |step| &step.accesses)
    }

    pub fn correlated(&self) -> &'p [Place] {
        self.step.map_or(&[], |step| &step.correlated)
    }

    pub fn signals(&self) -> &'p [Signal] {
        self.step.map_or(&[], |step| &step.signals)
    }
}
