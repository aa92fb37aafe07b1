//! The paper's graph of a random process.

use crate::graph::{Graph, Shape};
use crate::random::model::{Condition, Id, Join, Kind, Process};

pub fn graph(process: &Process) -> Graph {
    let variables = ["start".to_owned()].into_iter().chain((0..process.globals).map(|it| format!("v{it}"))).collect();
    let mut builder = Builder { process, graph: Graph::new(variables), ids: Vec::new(), declared: Vec::new() };
    let root = builder.graph.add("sequence", None, Shape::Sequence);
    let start = builder.graph.add("Start", Some(root), Shape::Sequence);
    builder.graph.nodes[start].writes.insert("start".to_owned());
    builder.activity(0, root);
    let end = |has_it: &dyn Fn(Id) -> bool| builder.ids.iter().find(|&&(id, _)| has_it(id)).map(|&(_, node)| node);
    let ends = |&link: &usize| {
        let source = end(&|id| process.activities[id].sources.iter().any(|&(it, _)| it == link));
        source.zip(end(&|id| process.activities[id].targets.contains(&link)))
    };
    let links: Vec<_> = builder.declared.iter().filter_map(ends).collect();
    links.into_iter().for_each(|(source, target)| builder.graph.link(source, target));
    builder.graph
}

struct Builder<'a> {
    process: &'a Process,
    graph: Graph,
    /// The node of each activity that has one.
    ids: Vec<(Id, usize)>,
    declared: Vec<usize>,
}

impl Builder<'_> {
    fn activity(&mut self, id: Id, parent: usize) {
        let activity = &self.process.activities[id];
        let name = |variable: usize| format!("v{variable}");
        let value = |variable: Option<usize>| variable.map_or("start".to_owned(), name);
        let tested = |condition: Condition| match condition {
            Condition::Free(variable) => Some(value(variable)),
            Condition::Shared(_) => Some(value(None)),
            Condition::Constant(_) => None,
        };
        let (shape, read, write, children) = match &activity.kind {
            &Kind::Assign(from, to) => (Shape::Sequence, Some(value(from)), Some(name(to)), vec![]),
            &Kind::Invoke(input, output) => (Shape::Sequence, input.map(name), output.map(name), vec![]),
            Kind::Sequence(children) => (Shape::Sequence, None, None, children.clone()),
            Kind::Flow(links, branches) => {
                self.declared.extend(links);
                (Shape::Flow, None, None, branches.clone())
            }
            &Kind::If(condition, then, other) => {
                (Shape::Choice, tested(condition), None, [then].into_iter().chain(other).collect())
            }
            &Kind::While(condition, body) => (Shape::Choice, tested(condition), None, vec![body]),
            Kind::Scope(scope) => {
                self.graph.variables.extend(scope.local.map(name));
                (Shape::Sequence, None, None, vec![scope.body])
            }
            _ => (Shape::Sequence, None, None, vec![]),
        };
        let index = self.graph.add(&format!("a{id}"), Some(parent), shape);
        self.ids.push((id, index));
        let node = &mut self.graph.nodes[index];
        node.reads
            .extend(read.into_iter().chain(activity.sources.iter().filter_map(|&(_, condition)| tested(condition?))));
        node.writes.extend(write);
        node.is_and_join = matches!(activity.join, Join::All);
        children.into_iter().for_each(|child| self.activity(child, index));
    }
}
