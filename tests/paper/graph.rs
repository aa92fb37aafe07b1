//! The paper's graph of a random process, with its BEFORE, AFTER, PARAL and findLCA.

use std::collections::BTreeSet;

use crate::random::model::{Condition, Id, Join, Kind, Process};

pub type Set = BTreeSet<usize>;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Sequence,
    Choice,
    Flow,
}

pub struct Node {
    pub name: String,
    parent: Option<usize>,
    children: Vec<usize>,
    pub shape: Shape,
    pub reads: BTreeSet<String>,
    pub writes: BTreeSet<String>,
    pub is_and_join: bool,
}

/// Nodes, variables and links are in the order of the document.
#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub variables: Vec<String>,
    pub links: Vec<(usize, usize)>,
}

impl Graph {
    pub fn new(process: &Process) -> Self {
        let variables =
            ["start".to_owned()].into_iter().chain((0..process.globals).map(|it| format!("v{it}"))).collect();
        let mut builder =
            Builder { process, graph: Graph { variables, ..Graph::default() }, ids: Vec::new(), declared: Vec::new() };
        let root = builder.node("sequence", None, Shape::Sequence);
        let start = builder.node("Start", Some(root), Shape::Sequence);
        builder.graph.nodes[start].writes.insert("start".to_owned());
        builder.activity(0, root);
        let end = |has_it: &dyn Fn(Id) -> bool| builder.ids.iter().find(|&&(id, _)| has_it(id)).map(|&(_, node)| node);
        let ends = |&link: &usize| {
            let source = end(&|id| process.activities[id].sources.iter().any(|&(it, _)| it == link));
            source.zip(end(&|id| process.activities[id].targets.contains(&link)))
        };
        builder.graph.links = builder.declared.iter().filter_map(ends).collect();
        builder.graph
    }

    pub fn after(&self, node: usize) -> Set {
        let (mut pending, mut seen) = (self.next((node, false)), BTreeSet::new());
        while let Some(point) = pending.pop() {
            if seen.insert(point) {
                pending.extend(self.next(point));
            }
        }
        seen.into_iter().filter(|(_, is_leaving)| !is_leaving).map(|(node, _)| node).collect()
    }

    pub fn before(&self, node: usize) -> Set {
        (0..self.nodes.len()).filter(|&other| self.after(other).contains(&node)).collect()
    }

    pub fn paral(&self, node: usize) -> Set {
        let is_parallel = |&other: &usize| {
            let ancestor = self.find_lca(node, other);
            self.nodes[ancestor].shape == Shape::Flow && ancestor != node && ancestor != other
        };
        (0..self.nodes.len()).filter(is_parallel).collect()
    }

    pub fn find_lca(&self, one: usize, other: usize) -> usize {
        let upward = |node| std::iter::successors(Some(node), |&it: &usize| self.nodes[it].parent);
        upward(one).find(|&ancestor| upward(other).any(|it| it == ancestor)).unwrap()
    }

    /// Where control goes from entering or leaving a node.
    fn next(&self, (node, is_leaving): (usize, bool)) -> Vec<(usize, bool)> {
        if !is_leaving {
            return self.nodes[node].children.iter().map(|&child| (child, false)).chain([(node, true)]).collect();
        }
        let mut next: Vec<_> = self.links.iter().filter(|link| link.0 == node).map(|link| (link.1, false)).collect();
        if let Some(parent) = self.nodes[node].parent {
            let later = self.nodes[parent].children.iter().find(|&&sibling| sibling > node);
            next.extend(later.filter(|_| self.nodes[parent].shape == Shape::Sequence).map(|&sibling| (sibling, false)));
            next.push((parent, true));
        }
        next
    }
}

struct Builder<'a> {
    process: &'a Process,
    graph: Graph,
    /// The node of each activity that has one.
    ids: Vec<(Id, usize)>,
    declared: Vec<usize>,
}

impl Builder<'_> {
    fn node(&mut self, name: &str, parent: Option<usize>, shape: Shape) -> usize {
        let (node, nodes) = (self.graph.nodes.len(), &mut self.graph.nodes);
        let (reads, writes) = Default::default();
        nodes.push(Node {
            name: name.to_owned(),
            parent,
            children: Vec::new(),
            shape,
            reads,
            writes,
            is_and_join: false,
        });
        parent.into_iter().for_each(|parent| nodes[parent].children.push(node));
        node
    }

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
        let index = self.node(&format!("a{id}"), Some(parent), shape);
        self.ids.push((id, index));
        let node = &mut self.graph.nodes[index];
        node.reads
            .extend(read.into_iter().chain(activity.sources.iter().filter_map(|&(_, condition)| tested(condition?))));
        node.writes.extend(write);
        node.is_and_join = matches!(activity.join, Join::All);
        children.into_iter().for_each(|child| self.activity(child, index));
    }
}
