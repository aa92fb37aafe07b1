//! Where a field's value comes from or goes, by the library's template `lineage`.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::analysis::Analysis;
use super::auditor::Auditor;
use super::estate::{EstateAnalysis, Scope, Survey};
use super::evaluation::BackEnd;
use super::finding::Spot;
use super::rules::RuleSet;
use super::subject::Subject;
use crate::datalog::compiler::types::Type;
use crate::model::estate::descriptors_around;
use crate::sorting::Arrange;
use crate::syntax::InputError;

/// The relations of `rules/lib/asked_lineage.dl`, each with its arity.
const RELATIONS: [(&str, usize); 7] = [
    ("asked.start", 1),
    ("asked.step", 9),
    ("asked.link", 2),
    ("asked.end", 6),
    ("asked.crosses", 7),
    ("asked_operation", 3),
    ("asked_resource", 3),
];
/// Indices into `RELATIONS`.
const OPERATION: usize = 5;
const RESOURCE: usize = 6;

pub struct Question<'a> {
    pub file: &'a Path,
    pub field: &'a str,
    pub direction: Direction,
    /// The folders in which to look for callers, in place of the checkout.
    pub folders: &'a [PathBuf],
}

/// The serialised fields are the JSON format.
#[derive(Serialize)]
pub struct Lineage {
    /// The fields that were asked about.
    pub fields: Vec<String>,
    pub direction: Direction,
    /// The indices of the steps adjacent to `fields`.
    pub first: Vec<usize>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Backward,
    Forward,
}

/// A flow of data from one field to another. At a source `from` is None, and at a sink `to` is None.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Step {
    pub path: String,
    pub line: usize,
    pub column: usize,
    pub activity: Option<String>,
    /// A word of the enum `Influence` or `Terminus`.
    pub kind: String,
    pub from: Option<String>,
    pub to: Option<String>,
    /// The operation as `partner.operation`, if the step sends or receives a message.
    pub operation: Option<String>,
    /// The resources that an adapter accesses for the message, such as `table:ORDERS`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub resources: Vec<String>,
    /// The indices of the following steps, in the direction of the query.
    pub next: Vec<usize>,
}

/// A state of the query. With a node, it is the end of a path at that node, which may continue in another process.
type State = (u32, Option<u32>);

/// A graph of states, whose edges are steps and unlabelled links between a write and a read.
#[derive(Default)]
struct Ways {
    /// Each step, with its target states.
    steps: IndexMap<Step, Vec<State>>,
    leaving: FxHashMap<State, Vec<usize>>,
    links: FxHashMap<State, Vec<State>>,
}

/// Traces the field. Only processes that a path reaches are analysed, so the query reruns until it reaches no new one.
pub fn of(
    Question { file, field, direction, folders }: Question<'_>,
    auditor: &Auditor,
    rules: RuleSet,
) -> Result<Lineage, InputError> {
    let relations = RELATIONS
        .iter()
        .map(|&(name, columns)| rules.built_in_relation(name, columns))
        .collect::<Result<Vec<_>, _>>()?;
    let (rules, fields) = (rules.choosing(|_| false).asking(relations.clone()), OnceLock::new());
    let prepare = |analysis: &mut Analysis<'_>| ask(analysis, field, direction).map(|titles| _ = fields.set(titles));
    let summary = auditor.summarise(file, &auditor.read(file)?, &rules, &prepare)?;
    let files = summary.descriptor.iter().flat_map(|_| descriptors_around(file, folders, &auditor.library)).collect();
    let (own, name) = (summary.file.path.clone(), file.display().to_string());
    let mut survey = Survey::new(auditor, &rules, Scope { files, summaries: vec![summary] });
    loop {
        let read = |analysis: &EstateAnalysis<'_>| Reader::new(analysis, &relations, &own, &name).read(direction);
        let (lineage, ends) = survey.analyse(BackEnd::Interpreted, read)?;
        if !survey.summarise(survey.estate.partners(&ends), &|_| Ok(()))? {
            return Ok(Lineage { fields: fields.get().cloned().unwrap_or_default(), ..lineage });
        }
    }
}

/// Adds an `asked_field` fact for each field that matches `field`, and returns their display names.
fn ask(analysis: &mut Analysis<'_>, field: &str, direction: Direction) -> Result<Vec<String>, InputError> {
    let (process, mut titles) = (analysis.graph.process, Vec::new());
    for field in process.fields_named(field).map_err(InputError::new)? {
        let symbols = &analysis.evaluation.database.symbols;
        let row = [
            field.variable.0,
            symbols.of_text(&field.trail()),
            symbols.of_number((direction == Direction::Forward).into()),
        ];
        analysis.evaluation.ask("asked_field", &row);
        titles.push(title(&process.variable(field.variable).name, &field.trail()));
    }
    titles.dedup();
    Ok(titles)
}

/// The display name of a field, in the usual form `variable.part/child`.
fn title(variable: &str, trail: &str) -> String {
    let trail = trail.strip_suffix("./").unwrap_or(trail).trim_end_matches('/');
    [variable, if trail.is_empty() || trail.starts_with('.') { "" } else { "/" }, trail].concat()
}

struct Reader<'a> {
    analysis: &'a EstateAnalysis<'a>,
    /// In the order of `RELATIONS`.
    rows: Vec<Vec<Vec<u32>>>,
    /// The canonical path of the process that was asked about. `name` is its display path.
    own: &'a Path,
    name: &'a str,
}

impl<'a> Reader<'a> {
    fn new(analysis: &'a EstateAnalysis<'a>, relations: &[usize], own: &'a Path, name: &'a str) -> Self {
        Reader { analysis, rows: relations.iter().map(|&it| analysis.rows(it)).collect(), own, name }
    }

    /// Returns the lineage, and the component and partner link of each message at which a path ends.
    fn read(&self, direction: Direction) -> (Lineage, FxHashSet<(usize, String)>) {
        let ([starts, moves, links, ends, crossings], is_forward) =
            (std::array::from_fn(|it| &self.rows[it]), direction == Direction::Forward);
        let lone = |field: String, is_source: bool, step: Step| match is_source {
            true => Step { from: Some(field), ..step },
            false => Step { to: Some(field), ..step },
        };
        let moves = moves.iter().map(|row| {
            let (from, to) = (Some(self.field(row[2], row[3])), Some(self.field(row[4], row[5])));
            (
                Step {
                    from,
                    to,
                    operation: None,
                    resources: Vec::new(),
                    ..self.step(self.text(row[6]), row[7], row[8])
                },
                (row[0], None),
                (row[1], None),
            )
        });
        let last = ends.iter().map(|row| {
            (
                lone(self.field(row[1], row[2]), is_forward, self.step(self.text(row[3]), row[4], row[5])),
                (row[0], None),
                (row[0], Some(row[4])),
            )
        });
        let beyond = crossings.iter().map(|row| {
            let step = self.step(if is_forward { "received" } else { "sent" }.to_owned(), row[5], row[6]);
            (lone(self.field(row[3], row[4]), !is_forward, step), (row[0], Some(row[1])), (row[2], None))
        });
        let (mut all, mut ways): (Vec<_>, _) = (moves.chain(last).chain(beyond).collect(), Ways::default());
        all.arrange();
        for (step, state, next) in all {
            let entry = ways.steps.entry(step);
            ways.leaving.entry(state).or_default().push(entry.index());
            entry.or_default().push(next);
        }
        links.iter().for_each(|row| ways.links.entry((row[0], None)).or_default().push((row[1], None)));
        let first = ways.from(starts.iter().map(|row| (row[0], None)).collect());
        let steps =
            ways.steps.iter().map(|(step, states)| Step { next: ways.from(states.clone()), ..step.clone() }).collect();
        let port = |row: &Vec<u32>| {
            Some((self.analysis.component_of(row[4])?, self.text(self.about(OPERATION, row[4]).first()?[1])))
        };
        (Lineage { fields: Vec::new(), direction, first, steps }, ends.iter().filter_map(port).collect())
    }

    /// The display name of a field, prefixed with `process:` if it belongs to another process.
    fn field(&self, variable: u32, trail: u32) -> String {
        let component = self.analysis.component_of(variable).map(|it| &self.analysis.estate.components[it]);
        let owner = component.filter(|it| it.source.as_deref() != Some(self.own)).map(|it| format!("{}:", it.name));
        owner.unwrap_or_default() + &title(&self.analysis.name("Var", variable).unwrap_or_default(), &self.text(trail))
    }

    fn step(&self, kind: String, node: u32, location: u32) -> Step {
        let place = self.analysis.place(Spot::Location(location));
        let joined = |row: &Vec<u32>, between: &str| match self.text(row[1]) {
            first if first.is_empty() => self.text(row[2]),
            first => first + between + &self.text(row[2]),
        };
        Step {
            path: place
                .file
                .filter(|file| file.path != self.own)
                .map_or(self.name.to_owned(), |file| file.name.clone()),
            line: place.line,
            column: place.column,
            activity: self.analysis.place(Spot::Node(node)).activity,
            kind,
            from: None,
            to: None,
            operation: self.about(OPERATION, node).first().map(|row| joined(row, ".")),
            resources: self.about(RESOURCE, node).iter().map(|row| joined(row, ":")).collect(),
            next: Vec::new(),
        }
    }

    /// The rows of `RELATIONS[relation]` whose first column is `node`.
    fn about(&self, relation: usize, node: u32) -> &[Vec<u32>] {
        let rows = &self.rows[relation];
        &rows[rows.partition_point(|row| row[0] < node)..rows.partition_point(|row| row[0] <= node)]
    }

    fn text(&self, value: u32) -> String {
        self.analysis.show(&Type::Text, value)
    }
}

impl Ways {
    /// The steps that leave these states, or any that they are linked to.
    fn from(&self, mut states: Vec<State>) -> Vec<usize> {
        let (mut seen, mut steps) = (FxHashSet::default(), Vec::<usize>::new());
        while let Some(state) = states.pop() {
            if seen.insert(state) {
                states.extend(self.links.get(&state).into_iter().flatten());
                steps.extend(self.leaving.get(&state).into_iter().flatten());
            }
        }
        steps.arrange();
        steps.dedup();
        steps
    }
}
