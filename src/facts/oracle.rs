//! The relations that are answered on demand.

use super::inputs::Inputs;
use crate::datalog::Oracle;
use crate::xcfg::{Class, Order, Role, Xcfg};

pub struct GraphOracle<'g> {
    pub graph: &'g Xcfg<'g>,
    pub order: Order<'g>,
}

impl Oracle for GraphOracle<'_> {
    fn size(&self) -> u32 {
        self.graph.visible().len() as u32
    }

    fn holds(&self, relation: usize, first: u32, second: u32) -> bool {
        let graph = self.graph;
        let (first, second) = (graph.by_rank[first as usize], graph.by_rank[second as usize]);
        let both_run = [first, second].iter().all(|&node| graph.node(node).role != Role::Declaration);
        match relation {
            Inputs::INSIDE => {
                let (outer, construct) = (graph.node(second).owner, graph.owner(second));
                let starts = construct.start == second && construct.class != Class::Branch;
                starts && graph.node(first).owner != outer && graph.contains(outer, first)
            }
            Inputs::BEFORE => both_run && self.order.before(first, second),
            Inputs::CONCURRENT => both_run && self.order.concurrent(first, second),
            Inputs::UNORDERED => both_run && self.order.unordered(first, second),
            Inputs::INTERLEAVED => both_run && self.order.interleaved(first, second),
            _ => unreachable!("the schema has an on-demand relation that nothing answers"),
        }
    }

    fn lookup(&self, relation: usize, first: u32) -> Option<Vec<u32>> {
        let graph = self.graph;
        let around = graph.outward(graph.node(graph.by_rank[first as usize]).owner).skip(1);
        let starts = around.map(|it| graph.construct(it)).filter(|it| it.class != Class::Branch);
        (relation == Inputs::INSIDE).then(|| starts.map(|construct| graph.node(construct.start).rank).collect())
    }
}
