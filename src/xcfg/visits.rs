//! The order in which an analysis visits the nodes. It changes no result.
//!
//! The order is topological, with a pause after each loop's body. In that pause, what comes round the back edge gets
//! to the loop's exit. Otherwise it would trail the sweep, and every later node would be visited again.
//!
//! What comes round also runs through the body again, and through each loop in that, which takes time in proportion to
//! the depth. So the bodies of a deep nest stay shut during the sweep, which only gathers what they generate. They then
//! open from the outside in, each after a pause in which all that can get there has done so.

use super::graph::{Node, Xcfg};
use super::ids::{ConstructId, NodeId};
use super::kinds::Role;
use crate::syntax::Span;

/// Up to this depth, running through a body again costs less than a second sweep.
const MAX_PLAIN_DEPTH: usize = 8;
/// The most nodes on the way from the end of a body, round the back edge, to the loop's exit.
const WAY_OUT: usize = 3;

pub fn order_visits(graph: &mut Xcfg<'_>) {
    let (mut is_shut, mut ends_body) = (vec![false; graph.nodes.len()], vec![false; graph.nodes.len()]);
    for (construct, depth) in graph.constructs.iter().zip(greatest_depths(graph)).filter(|(it, _)| it.repeats) {
        let Some((&first, &last)) = construct.children.first().zip(construct.children.last()) else { continue };
        is_shut[graph.construct(first).start.0 as usize] = depth > MAX_PLAIN_DEPTH;
        ends_body[graph.construct(last).last.0 as usize] = true;
    }
    let (sweep, starts_body) = (graph.sweep.clone(), |node: &NodeId| is_shut[node.0 as usize]);
    for &node in &sweep {
        graph.visits.extend((!starts_body(&node)).then_some(node));
        if ends_body[node.0 as usize] {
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

/// By construct: the greatest number of loops around anything in it.
fn greatest_depths(graph: &Xcfg<'_>) -> Vec<usize> {
    let mut depths = Vec::new();
    for construct in &graph.constructs {
        depths.push(construct.parent.map_or(0, |it| depths[it.0 as usize]) + usize::from(construct.repeats));
    }
    for (index, construct) in graph.constructs.iter().enumerate().rev() {
        construct.parent.inspect(|it| depths[it.0 as usize] = depths[index].max(depths[it.0 as usize]));
    }
    depths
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
