//! The graph that the transcription of the paper's algorithms runs on, for any process.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::process::Command;

use serde::Deserialize;

use crate::algorithms::{is_deadlock_free, is_define_use_consistent, is_reachable};
use crate::common::BINARY;
use crate::graph::{Graph, Shape};

#[derive(Deserialize)]
struct Printed {
    nodes: Vec<Step>,
    links: Vec<Link>,
}

#[derive(Deserialize)]
struct Step {
    id: u32,
    kind: String,
    role: String,
    parent: Option<u32>,
    join_condition: Option<String>,
    reads: Vec<String>,
    writes: Vec<String>,
}

#[derive(Deserialize)]
struct Link {
    from: u32,
    to: u32,
}

/// It has one node for each activity, branch and handler, where ours has one for each of their steps.
pub fn graph(process: &Path) -> Option<Graph> {
    let output = Command::new(BINARY).args(["graph", "--format", "json"]).arg(process).output().ok()?;
    let printed: Printed = serde_json::from_slice(&output.stdout).ok()?;
    let variable = |place: &String| place.split(['.', '/']).next().unwrap_or_default().to_owned();
    let names = printed.nodes.iter().flat_map(|step| step.reads.iter().chain(&step.writes)).map(variable);
    let mut graph = Graph::new(names.collect::<BTreeSet<_>>().into_iter().collect());
    // By the id of a step, and by that of the parent for the child that is being read.
    let (mut nodes, mut latest_child) = (HashMap::new(), HashMap::new());
    for step in &printed.nodes {
        if matches!(&*step.role, "start" | "branch" | "handler") {
            let shape = match &*step.kind {
                "flow" => Shape::Flow,
                "if" | "pick" | "while" if step.role == "start" => Shape::Choice,
                _ => Shape::Sequence,
            };
            latest_child.insert(step.parent, graph.add("", step.parent.map(|it| nodes[&it]), shape));
        }
        let Some(&index) = latest_child.get(&step.parent) else { continue };
        nodes.insert(step.id, index);
        let node = &mut graph.nodes[index];
        node.reads.extend(step.reads.iter().map(variable));
        node.writes.extend(step.writes.iter().map(variable));
        node.is_and_join |= step.join_condition.as_ref().is_some_and(|condition| condition.contains(" and "));
    }
    let ends = printed.links.iter().filter_map(|link| nodes.get(&link.from).zip(nodes.get(&link.to)));
    ends.for_each(|(&source, &target)| graph.link(source, target));
    Some(graph)
}

/// How often the three algorithms would stop.
pub fn run_to_completion(graph: &Graph) -> usize {
    [is_define_use_consistent, is_deadlock_free, is_reachable].iter().map(|algorithm| algorithm(graph).0.len()).sum()
}
