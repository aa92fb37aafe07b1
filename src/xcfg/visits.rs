//! The order of the nodes that the [schedule](super::Schedule) follows, and the pauses that loops need in it.
//!
//! A loop's end waits for a pause after its body. In that pause, what comes round the back edge gets to the loop's
//! exit. Otherwise it would trail the first set, and every later node would be visited again.
//!
//! What comes round also runs through the body again, and through each loop in that, which takes time in proportion to
//! the depth. So the bodies of a deep nest stay shut at first, while the analysis only gathers what they generate. They
//! then open from the outside in, each after a pause in which all that can get there has done so.

use super::graph::{Node, Xcfg};
use super::ids::{ConstructId, NodeId};
use super::kinds::Role;
use crate::syntax::Span;

/// Up to this depth, running through a body again costs less than a second sweep.
const MAX_PLAIN_DEPTH: usize = 8;
/// The most nodes on the way from the end of a body, round the back edge, to the loop's exit.
const WAY_OUT: usize = 3;

pub fn order_visits(graph: &mut Xcfg<'_>) {
    let (mut is_shut, mut loop_ends) = (vec![false; graph.nodes.len()], vec![None; graph.nodes.len()]);
    for (construct, depth) in graph.constructs.iter().zip(greatest_depths(graph)).filter(|(it, _)| it.repeats) {
        let Some((&first, &last)) = construct.children.first().zip(construct.children.last()) else { continue };
        is_shut[graph.construct(first).start.0 as usize] = depth > MAX_PLAIN_DEPTH;
        loop_ends[graph.construct(last).last.0 as usize] = Some(construct.end);
    }
    let (sweep, is_shut) = (graph.sweep.clone(), |node: &NodeId| is_shut[node.0 as usize]);
    for &node in &sweep {
        graph.visits.extend((!is_shut(&node)).then_some(node));
        if let Some(end) = loop_ends[node.0 as usize] {
            let last_pause = (0..WAY_OUT).fold(node, |before, _| pause_after(graph, before));
            graph.delays.push((last_pause, end));
        }
    }
    let Some((first, last)) = sweep.iter().position(is_shut).zip(sweep.iter().rposition(is_shut)) else { return };
    let mut latest = pause_after(graph, sweep[0]);
    graph.delays.extend(sweep.iter().map(|&node| (node, latest)));
    for &node in &sweep[first..=last] {
        if is_shut(&node) {
            graph.visits.push(node);
            graph.delays.push((std::mem::replace(&mut latest, node), node));
        } else {
            latest = pause_after(graph, latest);
        }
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

fn pause_after(graph: &mut Xcfg<'_>, before: NodeId) -> NodeId {
    let (id, (settles, interrupts)) = (NodeId(graph.nodes.len() as u32), Default::default());
    let (owner, role, span) = (ConstructId(0), Role::Helper, Span::default());
    graph.lease.reserve(&mut graph.nodes, 1);
    graph.nodes.push(Node { owner, role, span, step: None, gate: None, settles, interrupts, rank: id.0 });
    for list in [&mut graph.by_rank, &mut graph.sweep, &mut graph.visits, &mut graph.pauses] {
        list.push(id);
    }
    graph.delays.push((before, id));
    id
}
