//! Who calls whom in an estate: as a picture, for Graphviz, and as JSON.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::json;

use super::dot::label;
use super::json::write_document;
use super::network::{self, Network, Vertex};
use super::wording::counted;
use crate::audit::atlas::{Atlas, Call};
use crate::datalog::compiler::suggestion;
use crate::sorting::distinct;

/// With more edges than this, their operations are only in the tooltips.
const MAX_LABELLED: usize = 40;

/// The serialised fields are the JSON format.
pub struct CallGraph<'a> {
    pub nodes: IndexSet<Node<'a>>,
    edges: BTreeMap<(usize, usize), Edge<'a>>,
    focus: Option<&'a str>,
}

#[derive(PartialEq, Eq, Hash, Serialize)]
pub struct Node<'a> {
    pub name: &'a str,
    /// The kind of a project or of a resource, or `outside`.
    kind: &'a str,
    pub path: Option<&'a str>,
}

#[derive(Default, Serialize)]
struct Edge<'a> {
    from: usize,
    to: usize,
    operations: BTreeSet<&'a str>,
    /// `call`, `event`, or `may-call` for a component that is not analysed.
    kinds: BTreeSet<&'a str>,
    /// The proxies, pipelines and business services on the way.
    through: BTreeSet<&'a str>,
}

impl Edge<'_> {
    /// Whether the edge is speculative: an unanalysed component may call any operation, and so anything behind a proxy.
    fn is_guess(&self) -> bool {
        self.kinds.iter().eq([&"may-call"]) && !self.through.is_empty()
    }
}

impl<'a> CallGraph<'a> {
    /// The whole call graph. Its nodes are the composites of the atlas, in the same order.
    pub fn new(atlas: &'a Atlas) -> Self {
        CallGraph::of(atlas, 0..atlas.composites.len())
    }

    /// The composites of this name with their resources, and their callers and callees up to `depth` calls away.
    pub fn around(atlas: &'a Atlas, name: &str, depth: usize) -> Result<Self, String> {
        let own: IndexSet<_> = (0..atlas.composites.len()).filter(|&it| atlas.composites[it].name == name).collect();
        let names = atlas.composites.iter().map(|it| it.name.as_str());
        let first = *own.first().ok_or_else(|| format!("there is no composite `{name}`{}", suggestion(name, names)))?;
        let (calls, mut callers, mut callees) =
            (Vec::from_iter(atlas.calls_between_composites()), own.clone(), own.clone());
        for _ in 0..depth.min(atlas.composites.len()) {
            callers.extend(Vec::from_iter(calls.iter().filter(|it| callers.contains(&it.1)).map(|it| it.0)));
            callees.extend(Vec::from_iter(calls.iter().filter(|it| callees.contains(&it.0)).map(|it| it.1)));
        }
        let mut graph = CallGraph {
            focus: Some(&atlas.composites[first].name),
            ..CallGraph::of(atlas, distinct(callers.into_iter().chain(callees)))
        };
        for call in &atlas.calls {
            let Some(composite) = atlas.components[call.component].composite.filter(|it| own.contains(it)) else {
                continue;
            };
            let resources =
                call.resources.iter().map(|&it| (atlas.resources[it].name.as_str(), atlas.resources[it].kind));
            for (name, kind) in resources.chain(call.outside.iter().map(|it| (it.as_str(), "outside"))) {
                let ends = [node_of(atlas, composite), Node { name, kind, path: None }]
                    .map(|it| graph.nodes.insert_full(it).0);
                graph.add(atlas, ends, call);
            }
        }
        Ok(graph)
    }

    fn of(atlas: &'a Atlas, composites: impl IntoIterator<Item = usize>) -> Self {
        let mut graph = CallGraph {
            nodes: composites.into_iter().map(|it| node_of(atlas, it)).collect(),
            edges: BTreeMap::new(),
            focus: None,
        };
        for (from, to, call) in atlas.calls_between_composites() {
            if let [Some(from), Some(to)] = [from, to].map(|it| graph.nodes.get_index_of(&node_of(atlas, it))) {
                graph.add(atlas, [from, to], call);
            }
        }
        graph
    }

    fn add(&mut self, atlas: &'a Atlas, [from, to]: [usize; 2], call: &'a Call) {
        let edge = self.edges.entry((from, to)).or_insert(Edge { from, to, ..Edge::default() });
        edge.operations.extend(call.operation.rsplit('}').next().filter(|it| *it != "*"));
        edge.kinds.insert(call.kind);
        edge.through.extend(call.through.iter().map(|&it| atlas.components[it].name.as_str()));
    }

    pub fn network(&self) -> Network {
        let vertex = |it: &Node<'_>| Vertex {
            lines: [it.name].into_iter().chain(it.path.is_none().then_some(it.kind)).map(str::to_owned).collect(),
            tooltip: it.path.unwrap_or(it.name).to_owned(),
            class: match it.path {
                None => "handler",
                Some(_) if Some(it.name) == self.focus => "step touched",
                Some(_) => "step",
            },
        };
        let is_in_focus = |it: &Edge<'_>| [it.from, it.to].iter().any(|&end| Some(self.nodes[end].name) == self.focus);
        let (drawn, left_out): (Vec<_>, Vec<_>) = self.edges.values().partition(|it| !it.is_guess() || is_in_focus(it));
        let edge = |it: &&Edge<'_>| {
            let (operations, through) = (Vec::from_iter(it.operations.clone()), Vec::from_iter(it.through.clone()));
            let label = match operations[..] {
                _ if drawn.len() > MAX_LABELLED => String::new(),
                [] | [_] | [_, _] => operations.join(", "),
                _ => counted(operations.len(), "operation"),
            };
            let via = if through.is_empty() { String::new() } else { format!("\nthrough {}", through.join(", ")) };
            let tooltip =
                format!("{} to {}\n{}{via}", self.nodes[it.from].name, self.nodes[it.to].name, operations.join(", "));
            network::Edge { from: it.from, to: it.to, label, tooltip, is_dashed: !it.kinds.contains("call") }
        };
        let (vertices, edges) = (self.nodes.iter().map(vertex).collect(), drawn.iter().map(edge).collect());
        let remark = (!left_out.is_empty()).then(|| {
            format!("Not drawn: {} of unknown operations through Service Bus", counted(left_out.len(), "possible call"))
        });
        Network { title: "Who calls whom".to_owned(), remark, vertices, edges }
    }

    /// The ends of each edge, and whether it is only a guess.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize, bool)> {
        self.edges.values().map(|it| (it.from, it.to, it.is_guess()))
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write_document(out, &json!({"version": 1, "nodes": self.nodes, "edges": Vec::from_iter(self.edges.values())}))
    }

    pub fn write_dot(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "digraph calls {{\n  rankdir=LR;")?;
        for (index, node) in self.nodes.iter().enumerate() {
            let shape = if node.path.is_some() { "box" } else { "note" };
            writeln!(out, "  n{index} [label={}, shape={shape}];", label(&[node.name]))?;
        }
        for Edge { from, to, operations, kinds, .. } in self.edges.values() {
            let style = if kinds.contains("call") { "solid" } else { "dashed" };
            writeln!(out, "  n{from} -> n{to} [label={}, style={style}];", label(&Vec::from_iter(operations)))?;
        }
        writeln!(out, "}}")
    }
}

fn node_of(atlas: &Atlas, composite: usize) -> Node<'_> {
    let composite = &atlas.composites[composite];
    Node { name: &composite.name, kind: composite.kind, path: Some(&composite.path) }
}
