//! The parallel constructs that a node runs in. A compensation handler runs in those of its callers.

use std::rc::Rc;

use super::graph::Xcfg;
use super::ids::{ConstructId, NodeId};
use crate::sorting::distinct;

/// One branch of a parallel construct.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lane {
    pub construct: ConstructId,
    /// The child of the construct that holds the node.
    pub child: ConstructId,
    pub branch: usize,
}

pub struct Lanes {
    by_construct: Vec<Option<Rc<[Lane]>>>,
}

impl Lanes {
    pub fn new(graph: &Xcfg<'_>) -> Self {
        let mut lanes = Lanes { by_construct: vec![None; graph.constructs.len()] };
        for construct in graph.construct_ids() {
            lanes.find(graph, construct);
        }
        lanes
    }

    pub fn of(&self, graph: &Xcfg<'_>, node: NodeId) -> &[Lane] {
        self.by_construct[graph.node(node).owner.0 as usize].as_deref().unwrap_or_default()
    }

    fn find(&mut self, graph: &Xcfg<'_>, id: ConstructId) -> Rc<[Lane]> {
        if let Some(known) = &self.by_construct[id.0 as usize] {
            return known.clone();
        }
        let construct = graph.construct(id);
        let lanes = match (construct.parent, construct.branch) {
            (None, _) => Rc::default(),
            _ if construct.snapshot.is_some() => {
                let lanes =
                    distinct(construct.callers.iter().flat_map(|&it| self.find(graph, graph.node(it).owner).to_vec()));
                lanes.into()
            }
            (Some(parent), None) => self.find(graph, parent),
            (Some(parent), Some(branch)) => self
                .find(graph, parent)
                .iter()
                .copied()
                .chain([Lane { construct: parent, child: id, branch }])
                .collect(),
        };
        self.by_construct[id.0 as usize].insert(lanes).clone()
    }
}
