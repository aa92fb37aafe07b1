//! Tracks a test of a variable that parallel branches write, wherever none of those writes can interleave with it.
//!
//! Inside a parallel construct, the *early* tests precede all of its writes, and agree with each other and with the
//! tests outside. The *late* tests follow all of its writes, and agree with each other. Other tests go either way.

use std::cell::LazyCell;

use indexmap::IndexMap;

use super::decision::Decision;
use super::graph::Xcfg;
use super::ids::{ConstructId, NodeId};
use super::kinds::Role;
use super::order::Order;

/// The limit, per process, on (test, write) pairs whose order is computed.
const MAX_PAIRS: usize = 100_000;

pub struct Epochs<'g> {
    graph: &'g Xcfg<'g>,
    order: LazyCell<Order<'g>, Box<dyn FnOnce() -> Order<'g> + 'g>>,
    pairs: usize,
    /// The first test that was left untracked because of the limit.
    pub first_skipped: Option<NodeId>,
}

impl<'g> Epochs<'g> {
    pub fn new(graph: &'g Xcfg<'g>) -> Self {
        Epochs { graph, order: LazyCell::new(Box::new(|| Order::new(graph))), pairs: 0, first_skipped: None }
    }

    /// Splits a decision in two, each with its tests: one for the early and outside tests, and one for the late tests.
    /// On entry, `early.forgotten_at` must hold exactly the writes.
    pub fn split(&mut self, mut early: Decision, tests: &[NodeId]) -> [(Decision, Vec<NodeId>); 2] {
        let (graph, order) = (self.graph, &*self.order);
        let around = |node: NodeId| order.lanes.of(graph, node).iter().map(|lane| lane.construct);
        let mut writes: IndexMap<ConstructId, Vec<NodeId>> = IndexMap::new();
        for &write in &early.forgotten_at {
            around(write).for_each(|construct| writes.entry(construct).or_default().push(write));
        }
        let (mut early_tests, mut late_tests, mut late) = (Vec::new(), Vec::new(), Decision::default());
        for &test in tests {
            let rivals = || around(test).filter_map(|it| Some((it, writes.get(&it)?)));
            self.pairs += rivals().map(|(_, writes)| writes.len()).sum::<usize>();
            if self.pairs >= MAX_PAIRS && rivals().next().is_some() {
                self.first_skipped.get_or_insert(test);
                continue;
            }
            let all_are = |is_in_order: &dyn Fn(NodeId) -> bool| {
                let is_apart = |construct, write| self.run_once(construct, test, write) && is_in_order(write);
                rivals().all(|(it, writes)| writes.iter().all(|&write| is_apart(it, write)))
            };
            if all_are(&|write| !order.unordered(test, write) && !order.before(write, test)) {
                early_tests.push(test);
            } else if all_are(&|write| order.before(write, test)) {
                late_tests.push(test);
            }
        }
        early.preset_at.retain(|&(write, _)| around(write).next().is_none());
        for (&id, construct) in writes.keys().map(|id| (id, graph.construct(*id))) {
            // Kill the outcome at the exits, or a branch without a write would carry it out stale.
            let is_way_out = |&&it: &&NodeId| {
                graph.node(it).owner == id && matches!(graph.node(it).role, Role::End | Role::Resume | Role::Faulted)
            };
            early.forgotten_at.extend(graph.within(id).iter().filter(is_way_out));
            late.forgotten_at.extend(&construct.forks);
        }
        [(early, early_tests), (late, late_tests)]
    }

    /// Whether no loop within `parallel` contains both nodes, and neither lies in a compensation handler.
    fn run_once(&self, parallel: ConstructId, one: NodeId, other: NodeId) -> bool {
        let graph = self.graph;
        let inside =
            graph.outward(graph.node(one).owner).take_while(|&it| Some(it) != graph.construct(parallel).parent);
        !self.order.is_in_compensation(one)
            && !self.order.is_in_compensation(other)
            && inside.filter(|&it| graph.contains(it, other)).all(|it| !graph.construct(it).repeats)
    }
}
