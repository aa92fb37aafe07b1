//! What runs side by side, and what one thread may not know of the others.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::inputs::Inputs;
use crate::datalog::Set;
use crate::xcfg::{Class, ConstructId, EdgeKind, Gate, Lane, NodeId, Order, Pending, Role, Xcfg};

impl Inputs<'_, '_> {
    pub fn add_parallelism(&mut self, order: &Order<'_>) {
        let graph = self.graph;
        if graph.constructs.iter().all(|construct| construct.forks.is_empty()) && graph.links.is_empty() {
            return;
        }
        let mut declared_at = vec![None; graph.process.variables.len()];
        graph.declarations.iter().for_each(|&(variable, node)| declared_at[variable.0 as usize] = Some(node));
        for &node in graph.visible() {
            let lanes = order.lanes.of(graph, node);
            if let Some(outermost) = lanes.iter().map(|lane| lane.construct).min() {
                self.region(node, graph.construct(outermost).start);
            }
            if !graph.node(node).accesses().is_empty() {
                lanes.iter().for_each(|lane| self.add_lane(node, lane, order, &declared_at));
            }
        }
        for &(node, earlier) in graph.waits.iter().filter(|(_, earlier)| graph.node(*earlier).role != Role::Helper) {
            self.waits(node, earlier);
        }
        if self.wants(Inputs::PENDING) || self.wants(Inputs::UNFINISHED) {
            let accesses = AccessRanges::new(graph);
            let pending = Pending::new(graph, |ranks| accesses.of_ranks(ranks));
            self.add_unfinished(order, &accesses, &pending);
            self.add_unseen_accesses(order, &accesses, &pending);
        }
    }

    fn add_unfinished(&mut self, order: &Order<'_>, accesses: &AccessRanges<'_>, pending: &Pending) {
        let (graph, mut earlier) = (self.graph, Set::nothing());
        graph.constructs.iter().filter(|construct| construct.linked).for_each(|it| self.has_waits(it.start));
        let is_linked = |node| order.lanes.of(graph, node).iter().any(|lane| graph.construct(lane.construct).linked);
        for &node in graph.sweep.iter().filter(|&&it| !graph.node(it).accesses().is_empty() && is_linked(it)) {
            let (is_called, rank) = (order.is_in_compensation(node), graph.node(node).rank);
            self.unfinished(node, if is_called { Set::everything() } else { pending.at(node) & earlier });
            earlier = earlier | Set::range(accesses.of_ranks(rank..rank + 1));
        }
    }

    fn add_lane(&mut self, node: NodeId, lane: &Lane, order: &Order<'_>, declared_at: &[Option<NodeId>]) {
        let graph = self.graph;
        let (fork, branch) = (graph.construct(lane.construct).start, lane.branch as u32);
        self.lane(node, fork, branch);
        if order.is_isolated_in(node, lane.child) {
            self.secluded(node, fork);
        }
        if !graph.construct(lane.child).overlaps_itself {
            return;
        }
        for variable in graph.node(node).accesses().iter().map(|access| access.place.variable) {
            if declared_at[variable.0 as usize].is_none_or(|declaration| !graph.contains(lane.child, declaration)) {
                self.shared_by_instances(node, variable, fork, branch, order.is_isolated_in(node, lane.child).into());
            }
        }
    }

    fn add_unseen_accesses(&mut self, order: &Order<'_>, accesses: &AccessRanges<'_>, pending: &Pending) {
        let graph = self.graph;
        for node in graph.node_ids() {
            if let Some(Gate::Awaits(first, second)) = graph.node(node).gate {
                [first, second].into_iter().for_each(|it| self.pending(it, pending.after(it) | accesses.compensating));
            }
        }
        let mut interrupted = FxHashMap::default();
        for edge in graph.edges.iter().filter(|edge| edge.carries && !graph.node(edge.to).interrupts.is_empty()) {
            let stopped = graph.node(edge.to);
            let all = || stopped.interrupts.iter().fold(Set::nothing(), |set, &it| set | accesses.of(it));
            let mut others = *interrupted.entry(edge.to).or_insert_with(all);
            if stopped.role == Role::Faulted {
                let parallel = Some(stopped.owner);
                let own = graph.outward(graph.node(edge.from).owner).find(|&it| graph.construct(it).parent == parallel);
                if let Some(own) = own.filter(|&own| !graph.construct(own).overlaps_itself) {
                    others = (others - accesses.of(own)) & pending.at(edge.from);
                    if edge.kind == EdgeKind::Fault && graph.construct(stopped.owner).linked {
                        others = others - accesses.signalling_after(edge.from, stopped.owner, order);
                    }
                }
            }
            let can_compensate = graph.outward(stopped.owner).any(|it| graph.construct(it).class == Class::Handler);
            self.meanwhile(edge.from, edge.to, if can_compensate { others | accesses.compensating } else { others });
        }
    }
}

/// The accesses of each construct, as sets of their numbers.
struct AccessRanges<'g> {
    graph: &'g Xcfg<'g>,
    /// By rank, the number of the node's first access.
    first: Vec<u32>,
    /// Those of every compensation handler, which may be called from any thread.
    compensating: Set,
    signalling: Vec<NodeId>,
}

impl<'g> AccessRanges<'g> {
    fn new(graph: &'g Xcfg<'g>) -> Self {
        let mut first = vec![0];
        for (rank, &node) in graph.visible().iter().enumerate() {
            let node = graph.node(node);
            first.push(first[rank] + (node.accesses().len() + node.signals().len()) as u32);
        }
        let signalling = graph.visible().iter().copied().filter(|&it| !graph.node(it).signals().is_empty()).collect();
        let ranges = AccessRanges { graph, first, compensating: Set::nothing(), signalling };
        let handlers = graph.construct_ids().filter(|&id| graph.construct(id).snapshot.is_some());
        AccessRanges { compensating: handlers.fold(Set::nothing(), |set, handler| set | ranges.of(handler)), ..ranges }
    }

    /// Those of the flow's nodes with signals that wait, through links, for an activity that faults at this node.
    fn signalling_after(&self, fault: NodeId, flow: ConstructId, order: &Order<'_>) -> Set {
        let graph = self.graph;
        let mut around = graph.outward(graph.node(fault).owner).map(|it| graph.construct(it));
        let never_reached = around.find(|it| it.class == Class::Activity).map_or(fault, |activity| activity.end);
        let waiting = self.signalling.iter().filter(|&&it| graph.contains(flow, it) && order.before(never_reached, it));
        let ranks = waiting.map(|&node| graph.node(node).rank);
        ranks.fold(Set::nothing(), |set, rank| set | Set::range(self.of_ranks(rank..rank + 1)))
    }

    fn of_ranks(&self, ranks: Range<u32>) -> Range<u32> {
        self.first[ranks.start as usize]..self.first[ranks.end as usize]
    }

    fn of(&self, construct: ConstructId) -> Set {
        Set::range(self.of_ranks(self.graph.construct(construct).ranks.clone()))
    }
}
