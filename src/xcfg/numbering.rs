//! Numbers the nodes of a finished graph in document order (`rank`) and in evaluation order (`sweep`).

use super::graph::{Class, Gate, Successors, Xcfg};
use super::ids::{ConstructId, NodeId};
use super::kinds::Role;
use crate::sorting::Arrange;

pub fn number(graph: &mut Xcfg<'_>) {
    let mut own_nodes = vec![Vec::new(); graph.constructs.len()];
    let (helpers, visible): (Vec<_>, Vec<_>) = graph.node_ids().partition(|&id| graph.node(id).role == Role::Helper);
    for id in visible {
        own_nodes[graph.node(id).owner.0 as usize].push(id);
    }
    rank_construct(graph, ConstructId(0), &own_nodes);
    graph.by_rank.extend(helpers);
    for (rank, id) in (0..).zip(&graph.by_rank) {
        graph.nodes[id.0 as usize].rank = rank;
    }
    let mut successors = graph.successors();
    for (node, next) in graph.node_ids().zip(&mut successors) {
        // The second input of a `Requires` gate is a precondition, not a control-flow predecessor.
        next.retain(|gate| match graph.node(*gate).gate {
            Some(Gate::Requires(state, earlier)) => earlier != node || state == node,
            _ => true,
        });
    }
    // A loop's body comes before its end, so that what follows the loop is visited once, with all that the body does.
    for construct in graph.constructs.iter().filter(|it| it.repeats && it.class == Class::Activity) {
        let Some(&body) = construct.children.last() else { continue };
        successors[graph.construct(body).last.0 as usize].push(construct.end);
    }
    graph.sweep = reverse_postorder(successors, graph.constructs[0].start);
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Node(NodeId),
    Child(ConstructId),
}

fn rank_construct(graph: &mut Xcfg<'_>, id: ConstructId, own_nodes: &[Vec<NodeId>]) {
    let construct = graph.construct(id);
    let offset_of = |node: NodeId| match graph.node(node).role {
        Role::Start | Role::Join | Role::SkipCondition => 0,
        Role::End | Role::Trace | Role::Resume | Role::Faulted => usize::MAX,
        _ => graph.node(node).span.start(),
    };
    let nodes = own_nodes[id.0 as usize].iter().map(|&node| (offset_of(node), Item::Node(node)));
    let children = construct.children.iter().map(|&child| match graph.construct(child) {
        implicit if implicit.implicit => (usize::MAX - 1, Item::Child(child)),
        written => (written.extent.start_tag.start(), Item::Child(child)),
    });
    let mut items: Vec<_> = nodes.chain(children).collect();
    items.arrange();

    let first = graph.by_rank.len() as u32;
    for (_, item) in items {
        match item {
            Item::Node(node) => graph.by_rank.push(node),
            Item::Child(child) => rank_construct(graph, child, own_nodes),
        }
    }
    graph.constructs[id.0 as usize].ranks = first..graph.by_rank.len() as u32;
}

/// The search takes the latest successor first, which puts handlers after what they handle.
fn reverse_postorder(mut successors: Vec<Successors>, start: NodeId) -> Vec<NodeId> {
    successors.iter_mut().for_each(|successors| successors.sort());
    let mut seen = vec![false; successors.len()];
    let mut order = Vec::with_capacity(successors.len());
    for root in [start].into_iter().chain((0..successors.len() as u32).map(NodeId)) {
        let mut path = Vec::from_iter((!std::mem::replace(&mut seen[root.0 as usize], true)).then_some(root));
        while let Some(&node) = path.last() {
            match successors[node.0 as usize].pop() {
                Some(next) if !std::mem::replace(&mut seen[next.0 as usize], true) => path.push(next),
                Some(_) => {}
                None => order.extend(path.pop()),
            }
        }
    }
    order.reverse();
    order
}
