//! For each node in a parallel construct, the nodes that may not have run yet on arrival, within one loop iteration.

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
    /// `members` maps a range of node ranks to the range of set elements that represents those nodes.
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
        // A link can seem to depend on itself, through a later fault that makes it false or starts a termination
        // handler. The first pass assumes that everything is pending at such a link, and a second pass refines that.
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
        // The second pass skips unreachable nodes: a true cycle of links orders nothing.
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

    /// The pending set after the node. It is everything for a node not visited yet, such as the source of a back edge.
    pub fn after(&self, node: NodeId) -> Set {
        self.after[node.0 as usize].unwrap_or_else(Set::everything)
    }
}
