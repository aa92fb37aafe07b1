//! The relations of one process, and their values in the user's words.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

use super::rules::RuleSet;
use crate::datalog::compiler::program::Relation;
use crate::datalog::compiler::roles::{Message, Piece};
use crate::datalog::compiler::types::Type;
use crate::datalog::interpreter::{Derivations, Interpreter};
use crate::datalog::{Database, Oracle, compiled};
use crate::facts::{self, GraphOracle, Numbering, Paths};
use crate::limits::{self, Excess};
use crate::model::maps::Location;
use crate::model::{LinkId, VarId};
use crate::syntax::{Element, InputError, Source, without_any_of};
use crate::xcfg::{NodeId, Order, Tracking, Xcfg};

/// What runs the files that are compiled. The others are always interpreted.
#[derive(Clone, Copy, PartialEq)]
pub enum Engine {
    /// ascent. Only public relations and findings are kept.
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
        files: impl IntoIterator<Item = usize>,
        inputs: &[usize],
        choose: impl FnOnce() -> Rc<Tracking>,
    ) -> Self {
        let program = &rules.program;
        let schedule = program.schedule(files);
        let mut wanted = vec![false; program.relations.len()];
        schedule.iter().flat_map(|&file| &program.files[file].inputs).chain(inputs).for_each(|&it| wanted[it] = true);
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
        for &file in &self.schedule {
            let run = || match compiled::of_file(file).filter(|_| engine == Engine::Compiled && !rules.has_overrides) {
                Some(compiled) => {
                    compiled(&mut self.database, &self.oracle);
                    Ok(())
                }
                None => interpreter
                    .get_or_insert_with(|| Interpreter::new(&rules.program, &self.oracle, engine == Engine::Explaining))
                    .run(rules.plan(file), &mut self.database),
            };
            let too_large =
                |excess: Excess| format!("{} needs {excess}{}", rules.program.files[file].path, rules.way_round(file));
            let outcome =
                limits::caught(run).map_err(too_large).and_then(|it| it.map_err(|runaway| runaway.to_string()));
            outcome.map_err(InputError::new)?;
            let is_spent =
                |it: &Relation| engine == Engine::Compiled && !it.public && it.role.is_none() && it.parameter.is_none();
            rules
                .program
                .relations_of(file)
                .filter(|(_, it)| is_spent(it))
                .for_each(|(index, _)| self.database.discard(index));
            done(file);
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
        let columns = &self.rules.program.relations[relation].columns;
        rows.sort_unstable_by(|one, other| self.database.compare(columns, one, other).then(one.cmp(other)));
        rows
    }

    pub fn node(&self, value: u32) -> NodeId {
        self.graph.by_rank[value as usize]
    }

    /// Whether ids of this kind have names in the source.
    pub fn has_names(kind: &str) -> bool {
        matches!(kind, "Node" | "Element" | "Var" | "Path" | "Link" | "Channel" | "Location" | "Map" | "Field")
    }

    /// The line of a node, or of an element in its own file.
    pub fn line(&self, kind: &str, value: u32) -> Option<usize> {
        let own = &self.graph.process.source;
        match kind {
            "Node" => Some(own.line_of(self.graph.node(self.node(value)).span.start)),
            "Location" => match self.numbering.location(value) {
                Some(Location { map, span }) => {
                    Some(map.map_or(own, |it| self.graph.process.maps.files[it].document.source()).line_of(span.start))
                }
                None => self.line("Node", value),
            },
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
            Type::Text => self.harmless(&self.text(value)),
            Type::Number => self.database.symbols.number(value).unwrap_or_default().to_string(),
            Type::Id(kind) if kind == "Node" => self.graph.title(self.node(value)).to_owned(),
            Type::Id(kind) if kind == "Element" => {
                let element = self.numbering.element(value);
                element.label().unwrap_or(element.local()).to_owned()
            }
            Type::Id(kind) if kind == "Var" => process.variable(VarId(value)).name.clone(),
            Type::Id(kind) if kind == "Path" => process.describe(self.paths.place(value)),
            Type::Id(kind) if kind == "Link" => process.link(LinkId(value)).name.clone(),
            Type::Id(kind) if kind == "Channel" => process.channels[value as usize].name.clone(),
            Type::Id(kind) if kind == "Map" => self.file_name(value as usize),
            Type::Id(kind) if kind == "Field" => self.numbering.field_title(value),
            Type::Id(kind) if kind == "Location" => {
                let map = self.numbering.location(value).and_then(|location| location.map);
                map.map_or_else(|| process.root.name.clone().unwrap_or_default(), |map| self.file_name(map))
            }
            Type::Set(_) => "{…}".to_owned(),
            _ => value.to_string(),
        }
    }

    fn file_name(&self, map: usize) -> String {
        self.graph.process.maps.files[map].document.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn text(&self, value: u32) -> Cow<'_, str> {
        self.database.symbols.text(value).unwrap_or_default()
    }

    fn harmless(&self, text: &str) -> String {
        let process = self.graph.process;
        let sources = process.documents().map(|file| file.source()).chain([&process.source]);
        let secrets = self.secrets.get_or_init(|| sources.flat_map(Source::secrets).map(String::from).collect());
        without_any_of(text, secrets).into_owned()
    }

    /// A message with its gaps filled from the row.
    pub fn fill(&self, message: &Message, relation: &Relation, row: &[u32]) -> String {
        let piece = |piece: &Piece| match *piece {
            Piece::Text(ref text) => text.clone(),
            Piece::Column(at) => self.show(&relation.columns[at].kind, row[at]),
            Piece::Parameter(it) => {
                self.show(&self.rules.program.relations[it].columns[0].kind, self.database.table(it).row(0)[0])
            }
        };
        message.iter().map(piece).collect()
    }
}
