//! The paper's graph, with its BEFORE, AFTER, PARAL and findLCA. The first two are computed once for each node, so that
//! the benchmark has a fair baseline.

use std::cell::OnceCell;
use std::collections::BTreeSet;

pub type Set = BTreeSet<usize>;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shape {
    #[default]
    Sequence,
    Choice,
    Flow,
}

#[derive(Clone, Default)]
pub struct Node {
    pub name: String,
    parent: Option<usize>,
    last_child: Option<usize>,
    pub shape: Shape,
    pub reads: BTreeSet<String>,
    pub writes: BTreeSet<String>,
    pub is_and_join: bool,
    before: OnceCell<Set>,
    after: OnceCell<Set>,
}

/// Nodes, variables and links are in the order of the document.
#[derive(Clone, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub variables: Vec<String>,
    pub links: Vec<(usize, usize)>,
    /// By point: control enters node n at 2n, and leaves it at 2n + 1.
    successors: Vec<Vec<usize>>,
    predecessors: Vec<Vec<usize>>,
}

impl Graph {
    pub fn new(variables: Vec<String>) -> Self {
        Graph { variables, ..Graph::default() }
    }

    pub fn add(&mut self, name: &str, parent: Option<usize>, shape: Shape) -> usize {
        let node = self.nodes.len();
        self.nodes.push(Node { name: name.to_owned(), parent, shape, ..Node::default() });
        self.successors.resize(2 * node + 2, Vec::new());
        self.predecessors.resize(2 * node + 2, Vec::new());
        self.connect(2 * node, 2 * node + 1);
        if let Some(parent) = parent {
            self.connect(2 * parent, 2 * node);
            self.connect(2 * node + 1, 2 * parent + 1);
            if let (Some(previous), Shape::Sequence) =
                (self.nodes[parent].last_child.replace(node), self.nodes[parent].shape)
            {
                self.connect(2 * previous + 1, 2 * node);
            }
        }
        node
    }

    pub fn link(&mut self, source: usize, target: usize) {
        self.links.push((source, target));
        self.connect(2 * source + 1, 2 * target);
    }

    pub fn after(&self, node: usize) -> &Set {
        self.nodes[node].after.get_or_init(|| entered_from(node, &self.successors))
    }

    pub fn before(&self, node: usize) -> &Set {
        self.nodes[node].before.get_or_init(|| entered_from(node, &self.predecessors))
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

    fn connect(&mut self, from: usize, to: usize) {
        self.successors[from].push(to);
        self.predecessors[to].push(from);
    }
}

/// The nodes whose entries some steps lead to from the entry of this one.
fn entered_from(node: usize, steps: &[Vec<usize>]) -> Set {
    let (mut pending, mut seen) = (steps[2 * node].clone(), vec![false; steps.len()]);
    while let Some(point) = pending.pop() {
        if !std::mem::replace(&mut seen[point], true) {
            pending.extend(&steps[point]);
        }
    }
    (0..steps.len() / 2).filter(|node| seen[2 * node]).collect()
}
