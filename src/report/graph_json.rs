//! The graph as JSON. A node's id is the number that `facts` shows for it.

use std::io::{self, Write};

use serde::Serialize;

use crate::model::{Access, Formula, LinkId};
use crate::sorting::distinct;
use crate::xcfg::{Class, NodeId, Role, Xcfg};

#[derive(Serialize)]
pub struct Graph<'a> {
    version: u32,
    pub nodes: Vec<Node<'a>>,
    pub edges: Vec<Edge>,
    pub links: Vec<Link<'a>>,
}

#[derive(Serialize)]
pub struct Node<'a> {
    pub id: u32,
    pub kind: &'static str,
    pub role: &'static str,
    pub name: Option<&'a str>,
    pub line: usize,
    /// The start node of the activity, branch or handler that encloses this node's construct.
    parent: Option<u32>,
    pub join_condition: Option<String>,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub kind: &'static str,
}

#[derive(Serialize)]
pub struct Link<'a> {
    pub name: &'a str,
    pub from: u32,
    pub to: u32,
    pub transition_condition: Option<&'a str>,
}

impl<'a> Graph<'a> {
    pub fn new(graph: &Xcfg<'a>) -> Self {
        let id = |node: NodeId| graph.node(node).rank;
        let shown = graph.visible().iter().filter(|&&node| graph.node(node).role != Role::Declaration);
        let edges =
            graph.visible_edges().map(|edge| Edge { from: id(edge.from), to: id(edge.to), kind: edge.kind.name() });
        let edges = distinct(edges);

        let mut links = Vec::new();
        for ((link, nodes), link_id) in graph.process.links.iter().zip(&graph.links).zip((0..).map(LinkId)) {
            for (from, to) in nodes.sources.iter().flat_map(|from| nodes.targets.iter().map(move |to| (from, to))) {
                let written = graph.construct(from.activity).activity.sources.iter().find(|it| it.link == link_id);
                let transition_condition = written.and_then(|it| it.condition.as_ref()).map(|it| it.text.as_str());
                links.push(Link { name: &link.name, from: id(from.node), to: id(to.node), transition_condition });
            }
        }
        Graph { version: 1, nodes: shown.map(|&id| node(graph, id)).collect(), edges, links }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        super::json::write_document(out, self)
    }
}

fn node<'a>(graph: &Xcfg<'a>, id: NodeId) -> Node<'a> {
    let (node, owner) = (graph.node(id), graph.owner(id));
    let places = |is_write: bool| {
        let accesses = node.accesses().iter().filter(|access| access.is_write() == is_write);
        distinct(accesses.map(|access: &Access| graph.process.describe(&access.place)))
    };
    let join = owner.activity.join.as_ref().filter(|_| node.role == Role::Join);
    Node {
        id: node.rank,
        kind: owner.kind,
        role: graph.role_name(id),
        name: owner.activity.name.as_deref().filter(|_| owner.class != Class::Handler),
        line: graph.process.source.line_of(node.span.start()),
        parent: owner.parent.map(|parent| graph.node(graph.construct(parent).start).rank),
        join_condition: join.map(|join| spelt(graph, &join.condition)),
        reads: places(false),
        writes: places(true),
    }
}

/// A join condition as the analysis reads it, with `?` for what it does not know.
fn spelt(graph: &Xcfg<'_>, condition: &Formula<LinkId>) -> String {
    match condition {
        Formula::Constant(value) => format!("{value}()"),
        Formula::Unknown => "?".to_owned(),
        Formula::Leaf(link) => format!("${}", graph.process.link(*link).name),
        Formula::Not(inner) => format!("not({})", spelt(graph, inner)),
        Formula::And(left, right) => format!("({} and {})", spelt(graph, left), spelt(graph, right)),
        Formula::Or(left, right) => format!("({} or {})", spelt(graph, left), spelt(graph, right)),
    }
}
