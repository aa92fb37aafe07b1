//! The relations of one process, and their values in the user's words.

use std::cell::OnceCell;
use std::rc::Rc;

use super::rules::RuleSet;
use crate::datalog::compiler::program::{Relation, template_pieces};
use crate::datalog::compiler::syntax::Type;
use crate::datalog::interpreter::{Derivations, Interpreter};
use crate::datalog::{Database, Oracle};
use crate::facts::{self, GraphOracle, Numbering, Paths};
use crate::limits::{self, Excess};
use crate::model::{LinkId, VarId};
use crate::syntax::{Element, InputError, Source, without_any_of};
use crate::xcfg::{NodeId, Order, Tracking, Xcfg};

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
    pub numbering: Numbering<'g>,
    /// How each tuple came about, where that was asked for.
    pub derivations: Derivations,
    /// Where the analyses first forget an outcome that may still matter.
    pub first_loss: Option<NodeId>,
    oracle: GraphOracle<'g>,
    paths: Paths,
    secrets: OnceCell<Vec<String>>,
    schedule: Vec<usize>,
}

impl<'g> Analysis<'g> {
    /// Extracts the facts that these rule files need, and these input relations too. `choose` is asked which
    /// decisions to track, if any of the files tracks them.
    pub(super) fn tracking(
        graph: &'g Xcfg<'g>,
        rules: &'g RuleSet,
        units: impl IntoIterator<Item = usize>,
        inputs: &[usize],
        choose: impl FnOnce() -> Rc<Tracking>,
    ) -> Self {
        let program = &rules.program;
        let schedule = program.schedule(units);
        let mut wanted = vec![false; program.relations.len()];
        schedule.iter().flat_map(|&unit| &program.units[unit].inputs).chain(inputs).for_each(|&it| wanted[it] = true);
        let is_tracking = wanted[facts::UNTRACKED];
        let tracking = &*if is_tracking { choose() } else { Rc::default() };
        let first_loss = tracking.first_loss.or(graph.decisions.first_skipped).filter(|_| is_tracking);

        let (order, mut database) = (Order::new(graph), Database::new(program));
        let (paths, numbering) = facts::extract(graph, &order, tracking, &wanted, &mut database);
        let (oracle, derivations) = (GraphOracle { graph, order }, Derivations::default());
        Analysis {
            graph,
            rules,
            database,
            numbering,
            derivations,
            first_loss,
            oracle,
            paths,
            secrets: OnceCell::new(),
            schedule,
        }
    }

    /// Runs the rule files, and tells of each when it is done.
    pub fn derive(&mut self, engine: Engine, mut done: impl FnMut(usize)) -> Result<(), InputError> {
        let rules = self.rules;
        let mut interpreter = None;
        for &unit in &self.schedule {
            let run = || match compiled::UNITS.get(unit).filter(|_| engine == Engine::Compiled) {
                Some(compiled) => {
                    compiled(&mut self.database, &self.oracle);
                    Ok(())
                }
                None => interpreter
                    .get_or_insert_with(|| {
                        Interpreter::new(rules.in_full(), &self.oracle, engine == Engine::Explaining)
                    })
                    .run(rules.plan(unit), &mut self.database),
            };
            let too_large =
                |excess: Excess| format!("{} needs {excess}{}", rules.program.units[unit].path, rules.way_round(unit));
            let outcome =
                limits::caught(run).map_err(too_large).and_then(|it| it.map_err(|runaway| runaway.to_string()));
            outcome.map_err(InputError::new)?;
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
                let source = self.numbering.import_of(value).map_or(own, |file| file.source());
                Some(source.line_of(self.numbering.element(value).range().start))
            }
            _ => None,
        }
    }

    /// A value as the source names it.
    pub fn show(&self, column: &Type, value: u32) -> String {
        let process = self.graph.process;
        match column {
            Type::Text => self.harmless(self.database.text(value)),
            Type::Id(kind) if kind == "Node" => self.graph.title(self.node(value)).to_owned(),
            Type::Id(kind) if kind == "Element" => {
                let element = self.numbering.element(value);
                element.label().unwrap_or(element.local()).to_owned()
            }
            Type::Id(kind) if kind == "Var" => process.variable(VarId(value)).name.clone(),
            Type::Id(kind) if kind == "Path" => process.describe(self.paths.place(value)),
            Type::Id(kind) if kind == "Link" => process.link(LinkId(value)).name.clone(),
            Type::Id(kind) if kind == "Channel" => process.channels[value as usize].name.clone(),
            Type::Set(_) => "{…}".to_owned(),
            _ => value.to_string(),
        }
    }

    fn harmless(&self, text: &str) -> String {
        let process = self.graph.process;
        let sources = process.definitions.files.iter().map(|file| file.document.source()).chain([&process.source]);
        let secrets = self.secrets.get_or_init(|| sources.flat_map(Source::secrets).map(String::from).collect());
        without_any_of(text, secrets).into_owned()
    }

    /// A message with each `{N}` replaced by that column of the row.
    pub fn fill(&self, template: &str, relation: &Relation, row: &[u32]) -> String {
        let shown =
            |column: Option<usize>| column.map(|at| self.show(&relation.columns[at], row[at])).unwrap_or_default();
        template_pieces(template).map(|(text, column)| text.to_owned() + &shown(column)).collect()
    }
}
