//! Where a field's value comes from or goes, by the library's template `lineage`.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::analysis::{Analysis, Engine};
use super::outcome::Spot;
use super::places::Locator;
use super::rules::RuleSet;
use crate::datalog::compiler::program::Relation;
use crate::datalog::compiler::types::Type;
use crate::model::VarId;
use crate::syntax::InputError;
use crate::xcfg::Xcfg;

/// The serialised fields are the JSON format.
#[derive(Serialize)]
pub struct Lineage {
    /// Those that were asked about.
    pub fields: Vec<String>,
    pub direction: Direction,
    /// The indices of the steps that are nearest to them.
    pub first: Vec<usize>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Backward,
    Forward,
}

/// A move from one field to another. Where a way starts or ends, it lacks one of the two.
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
    /// That of a message, as `partner.operation`.
    pub operation: Option<String>,
    /// The indices of the steps that go on from it, in the direction that was asked for.
    pub next: Vec<usize>,
}

/// The steps, and between which states of the query they lead.
#[derive(Default)]
struct Ways {
    /// Each with the states that it arrives at.
    steps: IndexMap<Step, Vec<u32>>,
    leaving: FxHashMap<u32, Vec<usize>>,
    links: FxHashMap<u32, Vec<u32>>,
}

/// `path` is what to call the file of the process.
pub fn of(
    graph: &Xcfg<'_>,
    path: &str,
    field: &str,
    direction: Direction,
    rules: &RuleSet,
) -> Result<Lineage, InputError> {
    let fields = graph.process.fields_named(field).map_err(InputError::new)?;
    let [start, step, link, end] = [("start", 1), ("step", 9), ("link", 2), ("end", 6)].map(|it| relation(rules, it));
    let (start, step, link, end) = (start?, step?, link?, end?);
    let mut analysis = Analysis::of_files(graph, rules, [rules.program.relations[start].file], &[]);
    let asked = rules.program.relations.iter().position(|it| it.name == "asked_field").expect("the schema has it");
    for field in &fields {
        let symbols = &analysis.database.symbols;
        let row = [
            field.variable.0,
            symbols.of_text(&field.trail()),
            symbols.of_number((direction == Direction::Forward).into()),
        ];
        analysis.database.table_mut(asked).insert(&row, false);
    }
    analysis.derive(Engine::Interpreted, |_| {})?;
    let (reader, mut ways) = (Reader { locator: Locator::new(&analysis), analysis: &analysis, path }, Ways::default());
    let moves = analysis.rows(step).into_iter().map(|row| {
        let (from, to) = (Some(reader.field(row[2], row[3])), Some(reader.field(row[4], row[5])));
        (Step { from, to, operation: None, ..reader.step(&row[6..]) }, row[0], Some(row[1]))
    });
    let ends = analysis.rows(end).into_iter().map(|row| {
        let (field, step) = (Some(reader.field(row[1], row[2])), reader.step(&row[3..]));
        (
            if direction == Direction::Forward { Step { from: field, ..step } } else { Step { to: field, ..step } },
            row[0],
            None,
        )
    });
    let mut all: Vec<_> = moves.chain(ends).collect();
    all.sort();
    for (step, state, next) in all {
        let entry = ways.steps.entry(step);
        ways.leaving.entry(state).or_default().push(entry.index());
        entry.or_default().extend(next);
    }
    analysis.rows(link).into_iter().for_each(|row| ways.links.entry(row[0]).or_default().push(row[1]));
    let first = ways.from(analysis.rows(start).into_iter().map(|row| row[0]).collect());
    let steps: Vec<_> =
        ways.steps.iter().map(|(step, states)| Step { next: ways.from(states.clone()), ..step.clone() }).collect();
    let mut fields: Vec<_> =
        fields.iter().map(|it| title(&graph.process.variable(it.variable).name, &it.trail())).collect();
    fields.dedup();
    Ok(Lineage { fields, direction, first, steps })
}

fn relation(rules: &RuleSet, (name, columns): (&str, usize)) -> Result<usize, InputError> {
    let program = &rules.program;
    let is_it = |it: &Relation| {
        program.files[it.file].name == "asked_lineage"
            && it.name == format!("asked.{name}")
            && it.columns.len() == columns
    };
    let found = program.relations.iter().position(is_it);
    found.ok_or_else(|| {
        InputError::new(format!("an override has changed `{name}` of the template `lineage`, which this needs"))
    })
}

/// As a path is shown elsewhere.
fn title(variable: &str, trail: &str) -> String {
    let trail = trail.strip_suffix("./").unwrap_or(trail).trim_end_matches('/');
    [variable, if trail.is_empty() || trail.starts_with('.') { "" } else { "/" }, trail].concat()
}

struct Reader<'a> {
    analysis: &'a Analysis<'a>,
    locator: Locator<'a>,
    path: &'a str,
}

impl Reader<'_> {
    fn field(&self, variable: u32, trail: u32) -> String {
        title(&self.analysis.graph.process.variable(VarId(variable)).name, &self.analysis.text(trail))
    }

    /// From the columns of a kind, a node and a place.
    fn step(&self, row: &[u32]) -> Step {
        let (graph, place) = (self.analysis.graph, self.locator.place(Spot::Location(row[2])));
        let node = self.analysis.node(row[1]);
        let operation =
            [node, graph.owner(node).start].into_iter().find_map(|it| graph.node(it).step?.operation.as_ref());
        Step {
            path: place.path(self.path).to_owned(),
            line: place.line,
            column: place.column,
            activity: self.locator.place(Spot::Node(row[1])).activity,
            kind: self.analysis.show(&Type::Text, row[0]),
            from: None,
            to: None,
            operation: operation
                .map(|it| format!("{}.{}", graph.process.channels[it.partner_link.0 as usize].name, it.name)),
            next: Vec::new(),
        }
    }
}

impl Ways {
    /// The steps that leave these states, or any that they are linked to.
    fn from(&self, mut states: Vec<u32>) -> Vec<usize> {
        let (mut seen, mut steps) = (FxHashSet::default(), Vec::<usize>::new());
        while let Some(state) = states.pop() {
            if seen.insert(state) {
                states.extend(self.links.get(&state).into_iter().flatten());
                steps.extend(self.leaving.get(&state).into_iter().flatten());
            }
        }
        steps.sort_unstable();
        steps.dedup();
        steps
    }
}
