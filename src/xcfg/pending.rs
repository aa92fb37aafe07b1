//! For each node in a parallel construct, what may not have run yet when it is reached, in one pass of any loop.

use std::ops::Range;

use super::graph::{Edge, Gate, Xcfg};
use super::ids::NodeId;
use super::kinds::Role;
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

        let mut pending =
            Pending { at: vec![Set::everything(); graph.nodes.len()], after: vec![None; graph.nodes.len()] };
        let positions = graph.sweep_positions();
        // A link can seem to wait for itself, through a later fault that would make it false or start a termination
        // handler. The first sweep knows nothing of such a link, and the second builds on what the first has found.
        let runs_back = |from: NodeId, to: NodeId| positions[from.0 as usize] >= positions[to.0 as usize];
        let looks_ahead = |id: NodeId| match graph.node(id).gate {
            Some(Gate::Awaits(first, second) | Gate::Requires(first, second)) => {
                runs_back(first, id) || runs_back(second, id)
            }
            None => {
                status_of[id.0 as usize].is_some() && incoming[id.0 as usize].iter().any(|it| runs_back(it.from, id))
            }
        };
        let needs_two = !graph.links.is_empty() && graph.node_ids().any(looks_ahead);
        let reached = if needs_two { graph.reachable_from([]) } else { Vec::new() };
        // Not so past a link that truly waits for itself, which puts nothing in order.
        let again = graph.sweep.iter().filter(|id| reached.get(id.0 as usize) == Some(&true));
        for &id in graph.sweep.iter().chain(again) {
            let (node, edges) = (graph.node(id), &incoming[id.0 as usize]);
            let is_swept = |node: NodeId| positions[node.0 as usize] < positions[id.0 as usize];
            let arriving = |open, edge: &&Edge| {
                let is_cut_short = edge.kind.is_fault() && graph.node(edge.from).role != Role::Faulted;
                open | if is_cut_short { pending.at(edge.from) } else { pending.after(edge.from) }
            };
            let at = match (node.gate, status_of[id.0 as usize]) {
                (Some(Gate::Awaits(first, second)), _) => pending.after(first) & pending.after(second),
                (Some(Gate::Requires(first, _)), _) => pending.after(first),
                (None, Some(link)) if link.sources.is_empty() => Set::everything(),
                (None, Some(_)) => edges.iter().fold(Set::nothing(), arriving),
                (None, None) => edges.iter().filter(|edge| is_swept(edge.from)).fold(Set::nothing(), arriving),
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
