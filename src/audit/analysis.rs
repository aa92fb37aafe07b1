//! The relations of one process, and their values in the user's words.

use super::PROGRAM;
use crate::bpel::{LinkId, VarId};
use crate::datalog::compiler::program::{Relation, template_pieces};
use crate::datalog::compiler::syntax::Type;
use crate::datalog::{Database, Oracle};
use crate::facts::{self, GraphOracle, Paths};
use crate::xcfg::{NodeId, Order, Xcfg};

#[allow(unused, clippy::all, reason = "generated from the rule files")]
mod compiled {
    use crate::datalog::{Database, Oracle, Set};

    include!(concat!(env!("OUT_DIR"), "/units.rs"));
}

pub struct Analysis<'g> {
    pub graph: &'g Xcfg<'g>,
    oracle: GraphOracle<'g>,
    database: Database,
    paths: Paths,
    schedule: Vec<usize>,
}

impl<'g> Analysis<'g> {
    /// Extracts the facts that these rule files need, and these input relations too.
    pub fn new(graph: &'g Xcfg<'g>, units: impl IntoIterator<Item = usize>, inputs: &[usize]) -> Self {
        let schedule = PROGRAM.schedule(units);
        let mut wanted = vec![false; PROGRAM.relations.len()];
        schedule.iter().flat_map(|&unit| &PROGRAM.units[unit].inputs).chain(inputs).for_each(|&it| wanted[it] = true);
        let (order, mut database) = (Order::new(graph), Database::new(&PROGRAM));
        let paths = facts::extract(graph, &order, &wanted, &mut database);
        Analysis { graph, oracle: GraphOracle { graph, order }, database, paths, schedule }
    }

    /// Runs the rule files.
    pub fn derived(mut self) -> Self {
        for unit in std::mem::take(&mut self.schedule) {
            compiled::UNITS[unit](&mut self.database, &self.oracle);
        }
        self
    }

    /// The tuples of a relation, sorted.
    pub fn rows(&self, relation: usize) -> Vec<Vec<u32>> {
        let mut rows: Vec<Vec<u32>> = match PROGRAM.relations[relation].on_demand {
            Some(_) => self.oracle.pairs(relation, [None, None], false).into_iter().map(Vec::from).collect(),
            None => self.database.table(relation).rows().map(Vec::from).collect(),
        };
        rows.sort_unstable();
        rows
    }

    pub fn node(&self, value: u32) -> NodeId {
        self.graph.by_rank[value as usize]
    }

    /// A value as the source names it.
    pub fn show(&self, column: &Type, value: u32) -> String {
        let process = self.graph.process;
        match column {
            Type::Text => self.database.text(value).to_owned(),
            Type::Id(kind) if kind == "Node" => self.graph.title(self.node(value)).to_owned(),
            Type::Id(kind) if kind == "Var" => process.variable(VarId(value)).name.clone(),
            Type::Id(kind) if kind == "Path" => process.describe(self.paths.place(value)),
            Type::Id(kind) if kind == "Link" => process.link(LinkId(value)).name.clone(),
            Type::Id(kind) if kind == "Channel" => process.channels[value as usize].name.clone(),
            _ => value.to_string(),
        }
    }

    /// A message with each `{N}` replaced by that column of the row.
    pub fn fill(&self, template: &str, relation: &Relation, row: &[u32]) -> String {
        let shown =
            |column: Option<usize>| column.map(|at| self.show(&relation.columns[at], row[at])).unwrap_or_default();
        template_pieces(template).map(|(text, column)| text.to_owned() + &shown(column)).collect()
    }
}
