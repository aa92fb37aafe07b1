//! For each node in a parallel construct, what may not have run yet when it is reached, in one pass of any loop.

use std::ops::Range;

use super::{Gate, NodeId, Xcfg};
use crate::datalog::Set;

pub struct Pending {
    at: Vec<Set>,
    after: Vec<Option<Set>>,
}

impl Pending {
    /// `members` says which elements stand for the nodes of some ranks.
    pub fn new(graph: &Xcfg<'_>, members: impl Fn(Range<u32>) -> Range<u32>) -> Self {
        let mut incoming = vec![Vec::new(); graph.nodes.len()];
        for edge in graph.edges.iter().filter(|edge| edge.carries) {
            incoming[edge.to.0 as usize].push(edge);
        }
        let mut status_of = vec![None; graph.nodes.len()];
        for link in &graph.links {
            link.status.iter().for_each(|status| status_of[status.0 as usize] = Some(link));
        }
        let all_of = |construct| Set::range(members(graph.construct(construct).ranks.clone()));
        let visible = graph.visible().len() as u32;

        let mut pending = Pending { at: vec![Set::nothing(); graph.nodes.len()], after: vec![None; graph.nodes.len()] };
        for &id in &graph.sweep {
            let (node, edges) = (graph.node(id), &incoming[id.0 as usize]);
            let is_swept = |node: NodeId| pending.after[node.0 as usize].is_some();
            let at = match (node.gate, status_of[id.0 as usize]) {
                (Some(Gate::Awaits(first, second)), _) => pending.after(first) & pending.after(second),
                (Some(Gate::Requires(first, _)), _) => pending.after(first),
                // A link on a cycle, or without a source, puts nothing in order.
                (None, Some(link)) if link.sources.is_empty() || !edges.iter().all(|edge| is_swept(edge.from)) => {
                    Set::everything()
                }
                (None, _) => edges.iter().filter(|edge| is_swept(edge.from)).fold(Set::nothing(), |open, edge| {
                    open | if edge.kind.is_fault() { pending.at(edge.from) } else { pending.after(edge.from) }
                }),
            };
            let mut after = if graph.owner(id).forks.first() == Some(&id) { at | all_of(node.owner) } else { at };
            if after.some() && node.rank < visible {
                after = after - Set::range(members(node.rank..node.rank + 1));
            }
            pending.at[id.0 as usize] = at;
            pending.after[id.0 as usize] = Some(node.settles.iter().fold(after, |open, &done| open - all_of(done)));
        }
        pending
    }

    pub fn at(&self, node: NodeId) -> Set {
        self.at[node.0 as usize]
    }

    /// Nothing is known of a node that the sweep has not come to, since it lies on a cycle.
    pub fn after(&self, node: NodeId) -> Set {
        self.after[node.0 as usize].unwrap_or_else(Set::everything)
    }
}
