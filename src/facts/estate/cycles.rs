//! Finds the cycles of a graph that rules have derived. In Datalog that would take quadratic time.

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::inputs::Inputs;
use crate::datalog::Database;

pub const ON_CALL_CYCLE: usize = Inputs::ON_CALL_CYCLE;

/// Fills `on_call_cycle` from the strongly connected components of the binary relation `edges`.
pub fn add_cycles(edges: usize, database: &mut Database<'_>) {
    let graph: DiGraphMap<u32, ()> = database.table(edges).rows().map(|row| (row[0], row[1])).collect();
    for members in kosaraju_scc(&graph).into_iter().filter(|it| it.len() > 1 || graph.contains_edge(it[0], it[0])) {
        let leader = members.iter().copied().min().unwrap_or_default();
        members.into_iter().for_each(|member| database.insert(ON_CALL_CYCLE, &[member, leader]));
    }
}
