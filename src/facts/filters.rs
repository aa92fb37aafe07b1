//! Looks for a message that passes no filter of a mediator's operation.

use indexmap::IndexMap;

use super::comparisons::samples;
use super::inputs::Inputs;
use crate::model::{Atom, Body, Formula, Handler, Place, Process, Segment, Subject};
use crate::syntax::without_secrets;

/// The limit on the combinations of values that are tried for one operation.
const MAX_TRIALS: usize = 10_000;

impl Inputs<'_, '_> {
    pub fn add_filters(&mut self) {
        let graph = self.graph;
        if !graph.process.is_mediator || !self.wants(Self::UNROUTED) {
            return;
        }
        for pick in &graph.constructs {
            let (Body::Pick { branches, .. }, "pick") = (&pick.activity.body, pick.kind) else { continue };
            for (entry, &branch) in branches.iter().zip(&pick.children) {
                let example = filters(entry).and_then(|filters| unrouted(&filters, graph.process));
                example.iter().for_each(|example| self.unrouted(graph.construct(branch).start, example));
            }
        }
    }
}

/// The filter of each case of the operation. None if it has no case, or a case without a filter.
fn filters(entry: &Handler) -> Option<Vec<&Formula<Atom>>> {
    let filters = entry.body.activities.iter().map(|case| match &case.body {
        Body::If(alternatives) => Some(&alternatives.first()?.condition.as_ref()?.formula),
        _ => None,
    });
    filters.collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())
}

/// Describes a message that passes no filter, if one is found. An atom that is not a comparison with a literal is tried
/// with both outcomes.
fn unrouted(filters: &[&Formula<Atom>], process: &Process) -> Option<String> {
    let mut atoms: IndexMap<_, Vec<_>> = IndexMap::new();
    for filter in filters {
        filter.visit_leaves(&mut |atom| atoms.entry(key_of(atom)).or_default().push(compared(atom)));
    }
    let either = || vec!["false".to_owned(), "true".to_owned()];
    let values = |subjects: &Vec<Option<&Subject>>| subjects[0].map_or_else(either, |it| values(it, subjects, process));
    let domains: Vec<_> = atoms.values().map(values).collect();
    let trials = domains.iter().fold(1, |count, values| MAX_TRIALS.min(count * values.len()));
    (0..trials).find_map(|mut trial| {
        let next = |values: &Vec<String>| {
            let value = values[trial % values.len()].clone();
            trial /= values.len();
            value
        };
        let chosen: Vec<_> = domains.iter().map(next).collect();
        let outcome = |atom: &Atom| {
            let value = &chosen[atoms.get_index_of(key_of(atom))?];
            compared(atom).map_or(Some(value == "true"), |subject| subject.outcome_given(value))
        };
        let shown = atoms.values().zip(&chosen).filter_map(|(subjects, value)| {
            let value = if value.starts_with('?') { "another value" } else { value };
            Some(without_secrets(&format!("{} = '{value}'", process.describe(&subjects[0]?.place))).into_owned())
        });
        filters.iter().all(|it| it.value(&outcome) != Some(true)).then(|| Vec::from_iter(shown).join(" and "))
    })
}

fn compared(atom: &Atom) -> Option<&Subject> {
    atom.subject.as_ref().filter(|it| it.literal.is_some())
}

fn key_of(atom: &Atom) -> &str {
    compared(atom).map_or(&atom.key, |subject| &subject.key)
}

/// The values to try for a subject: its enumeration, both booleans, or else samples around the literals in `tests`.
fn values(subject: &Subject, tests: &[Option<&Subject>], process: &Process) -> Vec<String> {
    let literals = tests.iter().flatten().filter_map(|it| it.literal.as_deref());
    let (built_in, mut listed) = simple_type(&subject.place, process);
    if built_in == "boolean" {
        listed = vec!["false".to_owned(), "true".to_owned()];
    }
    if !listed.is_empty() {
        return listed;
    }
    let is_number = |text: &str| text.trim().parse::<f64>().is_ok();
    let is_whole = ["int", "long", "short", "byte"].iter().any(|it| built_in.to_lowercase().contains(it));
    let is_numeric = literals.clone().all(is_number);
    let fits = |it: &String| (!is_numeric || is_number(it)) && !(is_whole && it.contains('.'));
    samples(literals, subject.sort).into_iter().filter(fits).collect()
}

/// The built-in type of the place, and the values of its enumeration.
fn simple_type(place: &Place, process: &Process) -> (String, Vec<String>) {
    let definitions = &process.definitions;
    let mut typings = definitions.typings(&process.variable(place.variable).content, place.part());
    for segment in &place.segments {
        if let Segment::Child(name, _) = segment {
            typings = definitions.typings_in(&definitions.outline(&typings), name);
        }
    }
    let simple = definitions.simple(&typings).unwrap_or_default();
    let listed =
        simple.facets.iter().filter(|(facet, _)| *facet == "enumeration").map(|(_, value)| (*value).to_owned());
    (simple.built_in.unwrap_or_default().to_string(), listed.collect())
}
