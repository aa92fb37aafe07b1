//! The graph for Graphviz. Weak edges are left out, since nearly every node has one.

use std::io::{self, Write};

use super::graph_json::{Graph, Node};
use super::wording::printable;

pub fn write(out: &mut dyn Write, graph: &Graph<'_>) -> io::Result<()> {
    writeln!(out, "digraph xcfg {{")?;
    writeln!(out, "  node [shape=box, fontname=Helvetica];")?;
    for node in &graph.nodes {
        let style = if matches!(node.role, "start" | "handler") { "solid" } else { "rounded" };
        writeln!(out, "  n{} [style={style}, label={}];", node.id, label(&lines(node)))?;
    }
    for edge in graph.edges.iter().filter(|edge| edge.kind != "weak") {
        let attributes = match edge.kind {
            "sequence" => String::new(),
            "fault" => " [color=red, label=fault]".to_owned(),
            kind => format!(" [label={kind}]"),
        };
        writeln!(out, "  n{} -> n{}{attributes};", edge.from, edge.to)?;
    }
    for link in &graph.links {
        let lines: Vec<_> = [link.name].into_iter().chain(link.transition_condition).map(str::to_owned).collect();
        writeln!(out, "  n{} -> n{} [style=dashed, color=blue, label={}];", link.from, link.to, label(&lines))?;
    }
    writeln!(out, "}}")
}

fn lines(node: &Node<'_>) -> Vec<String> {
    let role = if node.role == "start" { String::new() } else { format!("{} of ", node.role) };
    let name = node.name.map(|name| format!(" {name}")).unwrap_or_default();
    let mut lines = vec![format!("{role}{}{name}, line {}", node.kind, node.line)];
    lines.extend(node.join_condition.clone());
    lines.extend(node.reads.iter().map(|place| format!("reads {place}")));
    lines.extend(node.writes.iter().map(|place| format!("writes {place}")));
    lines
}

/// Graphviz expands backslash escapes and HTML entities even in a quoted string.
pub(super) fn label(lines: &[impl AsRef<str>]) -> String {
    let escaped = |line: &str| printable(line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", lines.iter().map(|line| escaped(line.as_ref())).collect::<Vec<_>>().join("\\n"))
}
