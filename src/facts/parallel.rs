//! Parallel constructs: the branches that each node runs in, and what it waits for.

use super::inputs::Inputs;
use crate::xcfg::{Lane, NodeId, Order, Role};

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
                self.add_stops(node, order);
            }
        }
        for handler in &graph.constructs {
            for (&caller, &call) in handler.callers.iter().zip(&handler.calls) {
                self.calls_handler(caller, handler.start, call);
                self.add_stops(caller, order);
            }
        }
        for &(node, earlier) in graph.waits.iter().filter(|(_, earlier)| graph.node(*earlier).role != Role::Helper) {
            self.waits(node, earlier);
        }
        self.add_unfinished(order);
    }

    fn add_stops(&mut self, node: NodeId, order: &Order<'_>) {
        let graph = self.graph;
        for body in order.overlapping_around(node).filter(|&body| graph.contains(body, node)) {
            let fork = graph.construct(body).parent.filter(|_| order.follows_the_stop((node, body)));
            fork.into_iter().for_each(|fork| self.follows_stop(node, graph.construct(fork).start));
        }
    }

    fn add_lane(&mut self, node: NodeId, lane: &Lane, order: &Order<'_>, declared_at: &[Option<NodeId>]) {
        let graph = self.graph;
        let (fork, branch) = (graph.construct(lane.construct).start, lane.branch as u32);
        self.in_fork_branch(node, fork, branch);
        if order.is_isolated_in(node, lane.child) {
            self.in_isolated_scope(node, fork);
        }
        if !graph.construct(lane.child).overlaps_itself {
            return;
        }
        for variable in graph.node(node).accesses().iter().map(|access| access.place.variable) {
            if declared_at[variable.0 as usize].is_none_or(|declaration| !graph.contains(lane.child, declaration)) {
                self.shared_by_instances(node, variable, fork, branch, order.is_isolated_in(node, lane.child));
            }
        }
    }
}
