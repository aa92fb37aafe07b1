//! The relations that are answered on demand.

use super::inputs::Inputs;
use crate::datalog::OnDemandRelations;
use crate::xcfg::{Class, Order, Role, Xcfg};

pub struct GraphRelations<'g> {
    pub graph: &'g Xcfg<'g>,
    pub order: Order<'g>,
}

impl OnDemandRelations for GraphRelations<'_> {
    fn size(&self) -> u32 {
        self.graph.visible().len() as u32
    }

    fn holds(&self, relation: usize, first: u32, second: u32) -> bool {
        let (graph, ranks) = (self.graph, (first, second));
        let (first, second) = (graph.by_rank[first as usize], graph.by_rank[second as usize]);
        let both_run = [first, second].iter().all(|&node| graph.node(node).role != Role::Declaration);
        match relation {
            Inputs::INSIDE => {
                let (outer, construct) = (graph.node(second).owner, graph.owner(second));
                let starts = construct.start == second && construct.class != Class::Branch;
                starts && graph.node(first).owner != outer && graph.contains(outer, first)
            }
            Inputs::BELONGS_TO => graph.owner(first).start == second || self.holds(Inputs::INSIDE, ranks.0, ranks.1),
            Inputs::BEFORE => both_run && self.order.before(first, second),
            Inputs::CONCURRENT => both_run && self.order.concurrent(first, second),
            Inputs::UNORDERED => both_run && self.order.unordered(first, second),
            Inputs::INTERLEAVED => both_run && self.order.interleaved(first, second),
            _ => unreachable!("the schema has an on-demand relation that nothing answers"),
        }
    }

    fn lookup(&self, relation: usize, first: u32) -> Option<Vec<u32>> {
        let graph = self.graph;
        let mut around = graph.outward(graph.node(graph.by_rank[first as usize]).owner).map(|it| graph.construct(it));
        let own = around.next().filter(|_| relation == Inputs::BELONGS_TO);
        let starts = own.into_iter().chain(around.filter(|it| it.class != Class::Branch));
        matches!(relation, Inputs::INSIDE | Inputs::BELONGS_TO)
            .then(|| starts.map(|it| graph.node(it.start).rank).collect())
    }
}
