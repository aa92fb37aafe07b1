//! What other threads may have done at a join or when a fault terminates them, as sets of accesses and of nodes.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::inputs::Inputs;
use crate::datalog::Set;
use crate::model::{Access, Action};
use crate::xcfg::{Class, ConstructId, Edge, EdgeKind, Gate, Node, NodeId, Order, Pending, Role, Xcfg};

/// The limit on (fault, watched node) pairs whose order is computed in one flow with links. Past it, an activity that
/// really waits for the faulting one may seem to be running at the fault.
const MAX_PAIRS: usize = 500_000;

impl Inputs<'_, '_> {
    pub(super) fn add_unfinished(&mut self, order: &Order<'_>) {
        let (graph, wanted) = (self.graph, self.wanted);
        graph.constructs.iter().filter(|construct| construct.linked).for_each(|it| self.has_waits(it.start));
        if [Self::UNFINISHED_ACCESSES, Self::INTERRUPTED_ACCESSES, Self::OVERTAKES].iter().any(|&it| wanted[it]) {
            let accesses = Members::new(graph, |node| node.accesses().len() + node.signals().len(), has_lasting_signal);
            self.first_loss = accesses.first_coarse_flow();
            self.add_overtaken(order, &accesses);
            accesses.at_gates().for_each(|(input, set)| self.unfinished_accesses(input, set));
            accesses.at_faults(order).for_each(|(fault, arrival, set)| self.interrupted_accesses(fault, arrival, set));
        }
        if wanted[Self::UNFINISHED_NODES] || wanted[Self::INTERRUPTED_NODES] {
            let nodes = Members::new(graph, |_| 1, |_| true);
            self.first_loss = self.first_loss.or(nodes.first_coarse_flow());
            nodes.at_gates().for_each(|(input, set)| self.unfinished_nodes(input, set));
            nodes.at_faults(order).for_each(|(fault, arrival, set)| self.interrupted_nodes(fault, arrival, set));
        }
    }

    fn add_overtaken(&mut self, order: &Order<'_>, accesses: &Members<'_>) {
        let (graph, mut earlier) = (self.graph, Set::nothing());
        let is_linked = |node| order.lanes.of(graph, node).iter().any(|lane| graph.construct(lane.construct).linked);
        for &node in graph.sweep.iter().filter(|&&it| !graph.node(it).accesses().is_empty() && is_linked(it)) {
            let is_called = order.is_in_compensation(node);
            self.overtakes(node, if is_called { Set::everything() } else { accesses.pending.at(node) & earlier });
            earlier = earlier | accesses.of_node(node);
        }
    }
}

/// The edges that terminate other threads.
fn interrupting<'g>(graph: &'g Xcfg<'_>) -> impl Iterator<Item = &'g Edge> {
    graph.edges.iter().filter(|edge| edge.carries && !graph.node(edge.to).interrupts.is_empty())
}

/// Whether the node has a signal, and an effect that a handler can see. A `Match` without a write has none.
fn has_lasting_signal(node: &Node<'_>) -> bool {
    let is_writing = || node.accesses().iter().any(Access::is_write);
    node.signals().iter().any(|signal| signal.action != Action::Match || is_writing())
}

/// Set elements (accesses or nodes), numbered in the order of their nodes so that a construct's members are a range.
struct Members<'g> {
    graph: &'g Xcfg<'g>,
    /// By rank, the number of the node's first member.
    first: Vec<u32>,
    pending: Pending,
    /// The members of all compensation handlers, which any thread may call.
    compensating: Set,
    /// The nodes that `waiting_for` checks against each fault, in rank order.
    watched: Vec<NodeId>,
    /// By construct, how many firm fault edges stop its branches.
    faults: Vec<usize>,
}

impl<'g> Members<'g> {
    fn new(graph: &'g Xcfg<'g>, count: fn(&Node<'_>) -> usize, is_watched: fn(&Node<'_>) -> bool) -> Self {
        let mut first = vec![0];
        for (rank, &node) in graph.visible().iter().enumerate() {
            first.push(first[rank] + count(graph.node(node)) as u32);
        }
        let pending = Pending::new(graph, |ranks| first[ranks.start as usize]..first[ranks.end as usize]);
        let watched = graph.visible().iter().copied().filter(|&it| is_watched(graph.node(it))).collect();
        let mut faults = vec![0; graph.constructs.len()];
        for edge in interrupting(graph).filter(|edge| edge.kind == EdgeKind::Fault) {
            faults[graph.node(edge.to).owner.0 as usize] += 1;
        }
        let members = Members { graph, first, pending, compensating: Set::nothing(), watched, faults };
        let handlers = graph.construct_ids().filter(|&id| graph.construct(id).snapshot.is_some());
        Members { compensating: handlers.fold(Set::nothing(), |set, handler| set | members.of(handler)), ..members }
    }

    /// For each input of an `Awaits` gate, the members that are still pending after it.
    fn at_gates(&self) -> impl Iterator<Item = (NodeId, Set)> {
        let inputs = |node| match self.graph.node(node).gate {
            Some(Gate::Awaits(first, second)) => Some([first, second]),
            _ => None,
        };
        self.graph.node_ids().filter_map(inputs).flatten().map(|it| (it, self.pending.after(it) | self.compensating))
    }

    /// For each edge that terminates other threads: its ends, and the members that those threads may have executed.
    fn at_faults(&self, order: &Order<'_>) -> impl Iterator<Item = (NodeId, NodeId, Set)> {
        let (graph, mut interrupted) = (self.graph, FxHashMap::default());
        interrupting(graph).map(move |edge| {
            let stopped = graph.node(edge.to);
            let all = || stopped.interrupts.iter().fold(Set::nothing(), |set, &it| set | self.of(it));
            let mut others = *interrupted.entry(edge.to).or_insert_with(all);
            if stopped.role == Role::Faulted {
                let parallel = Some(stopped.owner);
                let own = graph.outward(graph.node(edge.from).owner).find(|&it| graph.construct(it).parent == parallel);
                if let Some(own) = own.filter(|&own| !graph.construct(own).overlaps_itself) {
                    others = (others - self.of(own)) & self.pending.at(edge.from);
                    let is_ordered = graph.construct(stopped.owner).linked && !self.is_coarse(stopped.owner);
                    if edge.kind == EdgeKind::Fault && is_ordered {
                        others = others - self.waiting_for(edge.from, stopped.owner, order);
                    }
                }
            }
            let can_compensate = graph.outward(stopped.owner).any(|it| graph.construct(it).class == Class::Handler);
            (edge.from, edge.to, if can_compensate { others | self.compensating } else { others })
        })
    }

    /// Whether the flow has links, and is past [`MAX_PAIRS`].
    fn is_coarse(&self, flow: ConstructId) -> bool {
        self.graph.construct(flow).linked && self.faults[flow.0 as usize] * self.watched_in(flow).len() > MAX_PAIRS
    }

    fn first_coarse_flow(&self) -> Option<NodeId> {
        self.graph.construct_ids().find(|&it| self.is_coarse(it)).map(|it| self.graph.construct(it).start)
    }

    /// The members of the flow's watched nodes that wait, through links, for the activity that faults at `fault`.
    fn waiting_for(&self, fault: NodeId, flow: ConstructId, order: &Order<'_>) -> Set {
        let graph = self.graph;
        let mut around = graph.outward(graph.node(fault).owner).map(|it| graph.construct(it));
        let never_reached = around.find(|it| it.class == Class::Activity).map_or(fault, |activity| activity.end);
        let waiting = self.watched_in(flow).iter().filter(|&&it| order.before(never_reached, it));
        // Most ranks are consecutive, and a range costs no more than a single node.
        let ranks: Vec<_> = waiting.map(|&node| graph.node(node).rank).collect();
        let runs = ranks.chunk_by(|one, next| one + 1 == *next);
        Set::union_of(runs.map(|run| self.of_ranks(run[0]..run[run.len() - 1] + 1)))
    }

    fn watched_in(&self, construct: ConstructId) -> &[NodeId] {
        let ranks = &self.graph.construct(construct).ranks;
        let from = |rank: u32| self.watched.partition_point(|&it| self.graph.node(it).rank < rank);
        &self.watched[from(ranks.start)..from(ranks.end)]
    }

    fn of_ranks(&self, ranks: Range<u32>) -> Set {
        Set::range(self.first[ranks.start as usize]..self.first[ranks.end as usize])
    }

    fn of_node(&self, node: NodeId) -> Set {
        self.of_ranks(self.graph.node(node).rank..self.graph.node(node).rank + 1)
    }

    fn of(&self, construct: ConstructId) -> Set {
        self.of_ranks(self.graph.construct(construct).ranks.clone())
    }
}
