//! The order of evaluation for loops that nest deeply. It changes no result.
//!
//! A fact from a back edge propagates through the loop's body again, and through each nested loop, at a cost
//! proportional to the depth. So the bodies of deep loops are entered only after the topological pass, outermost first.

use super::graph::{Node, Xcfg};
use super::ids::{ConstructId, NodeId};
use super::kinds::Role;
use crate::syntax::Span;

/// Up to this depth, propagating through a body again costs less than a second pass.
const MAX_PLAIN_DEPTH: usize = 8;

pub fn defer(graph: &mut Xcfg<'_>) {
    let (mut depths, mut is_body) = (Vec::new(), vec![false; graph.nodes.len()]);
    for construct in &graph.constructs {
        let depth = construct.parent.map_or(0, |it| depths[it.0 as usize]) + usize::from(construct.repeats);
        depths.push(depth);
        let body = construct.children.first().filter(|_| construct.repeats && depth > MAX_PLAIN_DEPTH);
        body.inspect(|&&body| is_body[graph.construct(body).start.0 as usize] = true);
    }
    let Some(first) = graph.sweep.iter().position(|node| is_body[node.0 as usize]) else { return };
    let last = graph.sweep.iter().rposition(|node| is_body[node.0 as usize]).unwrap_or(first);
    for position in first..=last {
        let node = graph.sweep[position];
        let next = if is_body[node.0 as usize] { node } else { pause(graph) };
        graph.deferred.push(next);
    }
}

/// Adds a node without edges. It takes one turn in the evaluation order, which gives facts time to propagate.
fn pause(graph: &mut Xcfg<'_>) -> NodeId {
    let (id, (settles, interrupts)) = (NodeId(graph.nodes.len() as u32), Default::default());
    let (owner, role, span) = (ConstructId(0), Role::Helper, Span::default());
    graph.lease.reserve(&mut graph.nodes, 1);
    graph.nodes.push(Node { owner, role, span, step: None, gate: None, settles, interrupts, rank: id.0 });
    graph.by_rank.push(id);
    graph.sweep.push(id);
    id
}
