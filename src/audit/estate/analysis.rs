//! The facts of an estate, and what rules derive from them.
//!
//! The ids from all processes and the places in all descriptors share one numbering.

use std::path::Path;

use super::survey::Survey;
use crate::audit::assumptions::NoProcess;
use crate::audit::evaluation::{BackEnd, Evaluation};
use crate::audit::finding::{Finding, Place, Spot};
use crate::audit::query::CALL_GRAPH;
use crate::audit::stack;
use crate::audit::subject::Subject;
use crate::audit::summary::{Id, Summary, Value};
use crate::datalog::compiler::types::NO_VALUE;
use crate::facts::estate::{self, ANALYSED, NODE_COMPONENT, ON_CALL_CYCLE};
use crate::model::estate::{Estate, Mention};
use crate::sorting::Arrange;
use crate::syntax::{InputError, without_secrets};

pub struct EstateAnalysis<'s> {
    pub estate: &'s Estate,
    evaluation: Evaluation<'s>,
    things: Vec<Thing<'s>>,
}

enum Thing<'s> {
    Mention(Mention),
    OfProcess { component: usize, summary: &'s Summary, id: &'s Id },
}

impl Survey<'_> {
    /// Runs the chosen estate rules and queries, and passes the result to `look`.
    pub fn analyse<T: Send>(
        &self,
        back_end: BackEnd,
        look: impl FnOnce(&EstateAnalysis<'_>) -> T + Send,
    ) -> Result<T, InputError> {
        stack::isolated("the estate", || {
            let mut analysis = EstateAnalysis::new(self);
            analysis.derive(back_end)?;
            Ok(look(&analysis))
        })
    }
}

impl<'s> EstateAnalysis<'s> {
    fn new(survey: &'s Survey<'_>) -> Self {
        let (rules, estate) = (survey.rules, &survey.estate);
        let (mut evaluation, wanted) =
            (Evaluation::new(rules), rules.wanted_by(&rules.query.files, &rules.query.relations));
        let things =
            estate::extract(estate, &wanted, &mut evaluation.database).into_values().map(Thing::Mention).collect();
        let mut analysis = EstateAnalysis { estate, evaluation, things };
        let summary_of =
            |component: usize| survey.summaries.get(estate.components[component].source.as_ref()?)?.as_ref().ok();
        let mut analysed: Vec<_> = (0..estate.components.len()).filter_map(|it| Some((it, summary_of(it)?))).collect();
        // Sorted by path, so that the numbering of nodes does not depend on the order of the inputs.
        analysed.arrange_by_key(|(_, summary)| &summary.file.path);
        analysed.into_iter().for_each(|(component, summary)| analysis.add(component, summary));
        analysis
    }

    fn add(&mut self, component: usize, summary: &'s Summary) {
        let (database, things) = (&mut self.evaluation.database, &mut self.things);
        database.insert(ANALYSED, &[component as u32]);
        let cell = |(index, value): (u32, &'s Value)| match value {
            Value::Text(text) => database.symbols.of_text(text),
            Value::Number(number) => database.symbols.of_number(*number),
            Value::Key => database.symbols.of_key([component as u32, index, NO_VALUE]),
            Value::Id(id) => {
                let number = things.len() as u32;
                things.push(Thing::OfProcess { component, summary, id });
                id.role.iter().for_each(|_| database.insert(NODE_COMPONENT, &[number, component as u32]));
                number
            }
        };
        let cells: Vec<_> = (0..).zip(&summary.tables.values).map(cell).collect();
        for (relation, rows) in &summary.tables.rows {
            for row in rows {
                database.insert(*relation, &Vec::from_iter(row.iter().map(|&it| cells[it as usize])));
            }
        }
    }

    fn derive(&mut self, back_end: BackEnd) -> Result<(), InputError> {
        let rules = self.evaluation.rules;
        let (files, cycles) = (&rules.query.files, rules.program.relations[ON_CALL_CYCLE].file);
        let (before, after) = files.split_at(files.iter().position(|&it| it == cycles).unwrap_or(files.len()));
        self.evaluation.run(before, &NoProcess, back_end, |_| {})?;
        if !after.is_empty() {
            estate::add_cycles(rules.built_in_relation(CALL_GRAPH, 2)?, &mut self.evaluation.database);
        }
        self.evaluation.run(after, &NoProcess, back_end, |_| {})
    }

    /// The component that an id belongs to. None for a place in a descriptor.
    pub fn component_of(&self, value: u32) -> Option<usize> {
        if let Thing::OfProcess { component, .. } = self.things[value as usize] { Some(component) } else { None }
    }

    /// The process or the descriptor that a finding at the spot belongs to.
    pub(super) fn owner_of(&self, spot: Spot) -> Option<&'s Path> {
        match &self.things[spot.value() as usize] {
            Thing::Mention(mention) => Some(&self.estate.composites[mention.owner?].place.file.path),
            Thing::OfProcess { summary, .. } => Some(&summary.file.path),
        }
    }

    /// Translates a spot from the estate's numbering to that of its own process.
    pub(super) fn own_spot(&self, spot: Spot) -> Option<Spot> {
        self.id(spot.value())?.place.as_ref()?.spot
    }

    fn id(&self, value: u32) -> Option<&'s Id> {
        if let Thing::OfProcess { id, .. } = self.things[value as usize] { Some(id) } else { None }
    }
}

impl Subject for EstateAnalysis<'_> {
    fn evaluation(&self) -> &Evaluation<'_> {
        &self.evaluation
    }

    fn rows(&self, relation: usize) -> Vec<Vec<u32>> {
        self.evaluation.stored_rows(relation)
    }

    fn name(&self, kind: &str, value: u32) -> Option<String> {
        let index = value as usize;
        match kind {
            "Composite" => Some(self.estate.composites[index].name.clone()),
            "Component" => Some(self.estate.components[index].name.clone()),
            "Port" => Some(self.estate.ports[index].name.clone()),
            _ => match &self.things[index] {
                Thing::Mention(mention) => Some(mention.file.path.file_name()?.to_string_lossy().into_owned()),
                Thing::OfProcess { id, .. } => id.name.clone(),
            },
        }
    }

    fn line(&self, kind: &str, value: u32) -> Option<usize> {
        Spot::of(kind, value).map(|spot| self.place(spot).line)
    }

    fn role(&self, node: u32) -> &str {
        self.id(node).and_then(|id| id.role).unwrap_or_default()
    }

    /// Only redacts by pattern, since the facts of an estate already lack the secrets of its files.
    fn without_secrets(&self, text: &str) -> String {
        without_secrets(text).into_owned()
    }

    /// In an estate, `file` is set in every place.
    fn place(&self, spot: Spot) -> Place {
        let place = match &self.things[spot.value() as usize] {
            Thing::Mention(Mention { file, span, .. }) => Place::new(Some(file), file.source(), *span),
            Thing::OfProcess { summary, id, .. } => {
                let place = id.place.clone().expect("an id of this kind has a place");
                Place { file: place.file.or(Some(summary.file.clone())), ..place }
            }
        };
        Place { spot: Some(spot), ..place }
    }

    /// Does nothing: estate findings get their fingerprints when they are distributed to their files.
    fn assign_fingerprints(&self, _: &mut [Finding], _: &[&str]) {}
}
