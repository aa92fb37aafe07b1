//! The identifiers, predicates and labels that all formats of the automaton share.

use rustc_hash::FxHashSet;

use crate::bvm::automaton::{Automaton, IDLE, Kind, Thread, Transition};
use crate::bvm::predicate::{Predicate, TRUE, Var};
use crate::report::trace::phrase;

/// The nuXmv keywords that a generated identifier could collide with.
pub(super) const RESERVED: [&str; 2] = ["at_next", "at_last"];

/// Gives each variable a unique name that is a valid SMV identifier.
pub(super) struct Words<'a> {
    pub(super) automaton: &'a Automaton<'a>,
    pub(super) names: Vec<String>,
    pub(super) taken: FxHashSet<String>,
}

impl<'a> Words<'a> {
    pub(super) fn new(automaton: &'a Automaton<'a>) -> Self {
        let mut words =
            Words { automaton, names: Vec::new(), taken: RESERVED.map(str::to_owned).into_iter().collect() };
        words.names = automaton.variables.iter().map(|variable| words.identifier(&variable.name)).collect();
        words
    }

    /// Makes a unique identifier, adding `$N` on a clash. `text` must start with a fixed prefix, which avoids keywords.
    pub(super) fn identifier(&mut self, text: &str) -> String {
        let pieces = text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|piece| !piece.is_empty());
        let plain = pieces.take(12).map(|piece| &piece[..piece.len().min(60)]).collect::<Vec<_>>().join("_");
        let unique = if self.taken.contains(&plain) { format!("{plain}${}", self.taken.len()) } else { plain };
        self.taken.insert(unique.clone());
        unique
    }

    pub(super) fn name(&self, var: Var) -> &str {
        &self.names[var.0]
    }

    pub(super) fn is_boolean(&self, var: Var) -> bool {
        let variable = &self.automaton.variables[var.0];
        variable.size == 2 && !matches!(variable.kind, Kind::Location(_))
    }

    pub(super) fn value(&self, var: Var, value: u32) -> String {
        match self.automaton.variables[var.0].values.get(value as usize) {
            Some(name) => (*name).to_owned(),
            None if self.is_boolean(var) => ["FALSE", "TRUE"][value as usize].to_owned(),
            None => value.to_string(),
        }
    }

    pub(super) fn predicate(&self, predicate: &Predicate) -> String {
        let joined = |parts: &[Predicate], operator| {
            let operand = |part: &Predicate| match part {
                Predicate::All(_) | Predicate::Any(_) => format!("({})", self.predicate(part)),
                _ => self.predicate(part),
            };
            parts.iter().map(operand).collect::<Vec<_>>().join(operator)
        };
        match predicate {
            Predicate::Within(var, least, most) if least < most => {
                format!("({0} >= {least} & {0} <= {most})", self.name(*var))
            }
            Predicate::Within(var, value, _) if self.is_boolean(*var) => {
                format!("{}{}", if *value == 0 { "!" } else { "" }, self.name(*var))
            }
            Predicate::Within(var, value, _) => format!("{} = {}", self.name(*var), self.value(*var, *value)),
            Predicate::Not(inner) => format!("!({})", self.predicate(inner)),
            Predicate::All(parts) if parts.is_empty() => "TRUE".to_owned(),
            Predicate::Any(parts) if parts.is_empty() => "FALSE".to_owned(),
            Predicate::All(parts) => joined(parts, " & "),
            Predicate::Any(parts) => joined(parts, " | "),
        }
    }

    /// For a picture: the guard, the events, and the assignments that matter to a later step.
    pub(super) fn label(&self, transition: &Transition<'_>, is_needed: &[bool]) -> Vec<String> {
        const MAX_CHARACTERS: usize = 70;
        let guard = (transition.guard != TRUE).then(|| format!("[{}]", self.predicate(&transition.guard)));
        let assignments = transition.assignments.iter().filter(|it| is_needed[it.var.0]).map(|it| {
            let when = if it.when == TRUE { String::new() } else { format!(" if {}", self.predicate(&it.when)) };
            format!("{} := {}{when}", self.name(it.var), self.value(it.var, it.value))
        });
        let shortened = |line: String| match line.char_indices().nth(MAX_CHARACTERS) {
            Some((end, _)) => format!("{}…", &line[..end]),
            None => line,
        };
        guard.into_iter().chain(events(transition)).chain(assignments).map(shortened).collect()
    }
}

pub(super) fn events<'a>(transition: &'a Transition<'_>) -> impl Iterator<Item = String> + 'a {
    transition.events.iter().map(|event| {
        let subject = event.activity.name.clone().unwrap_or_else(|| format!("<{}>", event.activity.element));
        phrase(&subject, event.what, event.detail.as_deref())
    })
}

/// The ranges of consecutive locations that jump to the same location when terminated, as (first, last, target).
pub(super) fn terminations(thread: &Thread<'_>) -> Vec<(u32, u32, u32)> {
    let stops: Vec<_> = thread.locations.iter().zip(0..).map(|(location, here)| (here, location.on_stop)).collect();
    let rows = stops.chunk_by(|one, next| one.1 == next.1).map(|row| (row[0].0, row[row.len() - 1].0, row[0].1));
    rows.filter(|&(first, _, to)| to != IDLE && to != first).collect()
}
