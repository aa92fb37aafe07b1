//! The relations of one process, and their values in the user's words.

use super::RuleSet;
use crate::bpel::{InputError, LinkId, VarId};
use crate::datalog::compiler::program::{Relation, template_pieces};
use crate::datalog::compiler::syntax::Type;
use crate::datalog::interpreter::{Derivations, Interpreter};
use crate::datalog::{Database, Oracle};
use crate::facts::{self, Documents, GraphOracle, Paths};
use crate::xcfg::{NodeId, Order, Xcfg};

#[allow(unused, clippy::all, reason = "generated from the rule files")]
mod compiled {
    use crate::datalog::storage::provider;
    use crate::datalog::{Database, Oracle, Set};

    include!(concat!(env!("OUT_DIR"), "/units.rs"));
}

/// What runs the built-in rules. Loaded ones are always interpreted.
#[derive(Clone, Copy, PartialEq)]
pub enum Engine {
    /// ascent, which keeps only public relations and findings.
    Compiled,
    Interpreted,
    /// The interpreter, remembering how it derived each tuple.
    Explaining,
}

pub struct Analysis<'g> {
    pub graph: &'g Xcfg<'g>,
    pub rules: &'g RuleSet,
    pub database: Database<'g>,
    pub documents: Documents,
    /// How each tuple came about, where that was asked for.
    pub derivations: Derivations,
    oracle: GraphOracle<'g>,
    paths: Paths,
    schedule: Vec<usize>,
}

impl<'g> Analysis<'g> {
    /// Extracts the facts that the chosen rules need.
    pub fn new(graph: &'g Xcfg<'g>, rules: &'g RuleSet) -> Self {
        Analysis::of_units(graph, rules, rules.chosen().map(|rule| rule.unit), &[])
    }

    /// Extracts the facts that these rule files need, and these input relations too.
    pub fn of_units(
        graph: &'g Xcfg<'g>,
        rules: &'g RuleSet,
        units: impl IntoIterator<Item = usize>,
        inputs: &[usize],
    ) -> Self {
        let program = &rules.program;
        let schedule = program.schedule(units);
        let mut wanted = vec![false; program.relations.len()];
        schedule.iter().flat_map(|&unit| &program.units[unit].inputs).chain(inputs).for_each(|&it| wanted[it] = true);
        let (order, mut database) = (Order::new(graph), Database::new(program));
        let (paths, documents) = facts::extract(graph, &order, &wanted, &mut database);
        let (oracle, derivations) = (GraphOracle { graph, order }, Derivations::default());
        Analysis { graph, rules, database, documents, derivations, oracle, paths, schedule }
    }

    /// Runs the rule files, and tells of each when it is done.
    pub fn derive(&mut self, engine: Engine, mut done: impl FnMut(usize)) -> Result<(), InputError> {
        let rules = self.rules;
        let mut interpreter = None;
        for &unit in &self.schedule {
            match compiled::UNITS.get(unit).filter(|_| engine == Engine::Compiled) {
                Some(compiled) => compiled(&mut self.database, &self.oracle),
                None => interpreter
                    .get_or_insert_with(|| {
                        Interpreter::new(rules.in_full(), &self.oracle, engine == Engine::Explaining)
                    })
                    .run(rules.plan(unit), &mut self.database)
                    .map_err(|it| InputError::new(it.to_string()))?,
            }
            done(unit);
        }
        self.derivations = interpreter.map(Interpreter::into_derivations).unwrap_or_default();
        Ok(())
    }

    /// The tuples of a relation, sorted.
    pub fn rows(&self, relation: usize) -> Vec<Vec<u32>> {
        let mut rows: Vec<Vec<u32>> = match self.rules.program.relations[relation].on_demand {
            Some(_) => self.oracle.pairs(relation, [None, None], false).into_iter().map(Vec::from).collect(),
            None => self.database.table(relation).rows().map(Vec::from).collect(),
        };
        rows.sort_unstable();
        rows
    }

    pub fn node(&self, value: u32) -> NodeId {
        self.graph.by_rank[value as usize]
    }

    /// Whether ids of this kind have names in the source.
    pub fn has_names(kind: &str) -> bool {
        matches!(kind, "Node" | "Element" | "Var" | "Path" | "Link" | "Channel")
    }

    /// The line of a node, or of an element in its own file.
    pub fn line(&self, kind: &str, value: u32) -> Option<usize> {
        let own = &self.graph.process.source;
        match kind {
            "Node" => Some(own.line_of(self.graph.node(self.node(value)).span.start)),
            "Element" => {
                let source = self.documents.import_of(value).map_or(own, |file| &file.source);
                Some(source.line_of(self.documents.tag(value).span.start))
            }
            _ => None,
        }
    }

    /// A value as the source names it.
    pub fn show(&self, column: &Type, value: u32) -> String {
        let process = self.graph.process;
        match column {
            Type::Text => self.database.text(value).to_owned(),
            Type::Id(kind) if kind == "Node" => self.graph.title(self.node(value)).to_owned(),
            Type::Id(kind) if kind == "Element" => {
                let tag = self.documents.tag(value);
                tag.label().unwrap_or(&tag.name.local).to_owned()
            }
            Type::Id(kind) if kind == "Var" => process.variable(VarId(value)).name.clone(),
            Type::Id(kind) if kind == "Path" => process.describe(self.paths.place(value)),
            Type::Id(kind) if kind == "Link" => process.link(LinkId(value)).name.clone(),
            Type::Id(kind) if kind == "Channel" => process.channels[value as usize].name.clone(),
            Type::Set(_) => "{…}".to_owned(),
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
