//! The order in which an analysis visits deeply nested loops. It changes no result.
//!
//! What comes round a back edge runs through the loop's body again, and through each loop in that, which takes time in
//! proportion to the depth. So the bodies of deep loops stay shut during the sweep, which only gathers what they
//! generate. They then open from the outside in, each after a pause in which all that can get there has done so.

use super::graph::{Node, Xcfg};
use super::ids::{ConstructId, NodeId};
use super::kinds::Role;
use crate::syntax::Span;

/// Up to this depth, running through a body again costs less than a second sweep.
const MAX_PLAIN_DEPTH: usize = 8;
/// More than the nodes on the way from the end of a body, round the back edge, to the loop's exit.
const WAY_OUT: usize = 8;

pub fn order_visits(graph: &mut Xcfg<'_>) {
    let (mut depths, mut starts, mut ends) =
        (Vec::new(), vec![false; graph.nodes.len()], vec![false; graph.nodes.len()]);
    for construct in &graph.constructs {
        let depth = construct.parent.map_or(0, |it| depths[it.0 as usize]) + usize::from(construct.repeats);
        depths.push(depth);
        if let Some(&body) = construct.children.first().filter(|_| construct.repeats && depth > MAX_PLAIN_DEPTH) {
            starts[graph.construct(body).start.0 as usize] = true;
            ends[graph.construct(body).last.0 as usize] = true;
        }
    }
    let (sweep, starts_body) = (graph.sweep.clone(), |node: &NodeId| starts[node.0 as usize]);
    for &node in sweep.iter().filter(|node| !starts_body(node)) {
        graph.visits.push(node);
        if ends[node.0 as usize] {
            (0..WAY_OUT).for_each(|_| pause(graph));
        }
    }
    let Some((first, last)) = sweep.iter().position(starts_body).zip(sweep.iter().rposition(starts_body)) else {
        return;
    };
    for node in &sweep[first..=last] {
        if starts_body(node) { graph.visits.push(*node) } else { pause(graph) }
    }
}

fn pause(graph: &mut Xcfg<'_>) {
    let (id, (settles, interrupts)) = (NodeId(graph.nodes.len() as u32), Default::default());
    let (owner, role, span) = (ConstructId(0), Role::Helper, Span::default());
    graph.lease.reserve(&mut graph.nodes, 1);
    graph.nodes.push(Node { owner, role, span, step: None, gate: None, settles, interrupts, rank: id.0 });
    for list in [&mut graph.by_rank, &mut graph.sweep, &mut graph.visits, &mut graph.pauses] {
        list.push(id);
    }
}
