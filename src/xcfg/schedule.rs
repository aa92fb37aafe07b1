//! When an analysis visits each node. The schedule changes no result, only how often a node is visited.
//!
//! A set moves one node further in each round, along all branches at once. Where paths meet, the node waits for the
//! predecessor that comes last, so that the join is computed once.

use super::graph::{Gate, Xcfg};
use super::ids::NodeId;
use super::kinds::EdgeKind;

#[derive(Default)]
pub struct Schedule {
    /// The nodes that are visited as soon as a set arrives.
    pub ready: Vec<NodeId>,
    /// Each other node, after the node that it waits for.
    pub waits: Vec<(NodeId, NodeId)>,
    /// The nodes that no set is sure to reach in time. They start with the empty one, so that nothing waits in vain.
    pub seeds: Vec<NodeId>,
}

/// What the nodes before one in [`Xcfg::visits`] mean for it.
#[derive(Clone, Copy, Default)]
struct Arrival {
    /// The predecessor that completes last, after the round in which it does.
    latest: Option<(usize, NodeId)>,
    predecessors: usize,
    /// How many of those pass control to it by completing.
    feeders: usize,
}

impl Schedule {
    /// `is_reached` says by node whether the analyses visit it at all.
    pub fn new(graph: &Xcfg<'_>, is_reached: &[bool]) -> Self {
        let (mut schedule, mut arrivals) = (Schedule::default(), vec![Arrival::default(); graph.nodes.len()]);
        let successors = successors(graph);
        for &node in graph.visits.iter().filter(|node| is_reached[node.0 as usize]) {
            let Arrival { latest, predecessors, feeders } = arrivals[node.0 as usize];
            let is_gate = graph.node(node).gate.is_some();
            let needs_seed = feeders < if is_gate { 2 } else { 1 };
            match latest {
                Some((_, trigger)) if predecessors > 1 || needs_seed => schedule.waits.push((trigger, node)),
                _ => schedule.ready.push(node),
            }
            schedule.seeds.extend(needs_seed.then_some(node));
            // One round applies the transfer function and one follows the edge. A gate also takes one to join.
            let completion = Some((latest.map_or(0, |(round, _)| round) + 2 + usize::from(is_gate), node));
            let own = &successors[successors.partition_point(|it| it.0 < node)..];
            for &(_, next, feeds) in own.iter().take_while(|it| it.0 == node) {
                let arrival = &mut arrivals[next.0 as usize];
                arrival.latest = arrival.latest.max(completion);
                arrival.predecessors += 1;
                arrival.feeders += usize::from(feeds);
            }
        }
        schedule
    }
}

/// Each node with one that comes after it, and whether it passes control to that one by completing. Sorted.
fn successors(graph: &Xcfg<'_>) -> Vec<(NodeId, NodeId, bool)> {
    let edges = graph.edges.iter().filter(|edge| edge.carries);
    let mut all: Vec<_> =
        edges.map(|it| (it.from, it.to, !matches!(it.kind, EdgeKind::Fault | EdgeKind::Weak))).collect();
    for gate in graph.node_ids() {
        if let Some(Gate::Awaits(first, second) | Gate::Requires(first, second)) = graph.node(gate).gate {
            all.extend([(first, gate, true), (second, gate, true)]);
        }
    }
    all.extend(graph.delays.iter().map(|&(from, to)| (from, to, false)));
    all.sort();
    all
}
