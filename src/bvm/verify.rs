//! Questions about a process, and their verdicts. The serialised fields are the JSON format.

use serde::Serialize;

use super::automaton::{Aspect, Automaton};
use super::build::{Guessing, Observed, Semantics, build};
use super::check::{Answer, Ctl, Limit, Search, check};
use super::formula::{Formula, Logic, Names, parse};
use super::run::Narrator;
use super::unknowns::Unknowns;
use crate::audit::{NotUnderstood, Trace};
use crate::model::{Lack, Process};

pub struct Query {
    pub text: String,
    pub logic: Logic,
    pub formula: Formula,
    /// What a default check asks, in words.
    pub description: Option<String>,
}

pub struct Questions<'p> {
    process: &'p Process,
    pub names: Names<'p>,
    pub queries: Vec<Query>,
    pub bound: u32,
    guessing: Guessing,
}

#[derive(Default, Serialize)]
pub struct Verdicts {
    /// The number of states, summed over all explorations. None if an external checker does not report it.
    pub states: Option<u64>,
    pub bound: u32,
    pub results: Vec<Verdict>,
    pub not_understood: Vec<NotUnderstood>,
}

#[derive(Serialize)]
pub struct Verdict {
    pub formula: String,
    pub description: Option<String>,
    pub holds: Option<bool>,
    pub limit: Option<Limit>,
    pub rests_on_bound: bool,
    #[serde(flatten)]
    pub trace: Trace,
}

impl<'p> Questions<'p> {
    pub fn new(process: &'p Process, bound: u32) -> Self {
        Questions { process, names: Names::new(process), queries: Vec::new(), bound, guessing: Guessing::Freely }
    }

    pub fn ask(&mut self, text: &str, logic: Logic, description: Option<String>) -> Result<(), String> {
        let formula = parse(text, logic, &self.names).map_err(|error| format!("in the formula `{text}`: {error}"))?;
        self.queries.push(Query { text: text.to_owned(), logic, formula, description });
        Ok(())
    }

    pub fn ask_the_defaults(&mut self) -> Result<(), String> {
        self.ask("AG !deadlock", Logic::Ctl, Some("there is no deadlock".to_owned()))?;
        self.ask("AG EF end", Logic::Ctl, Some("the process can always end".to_owned()))?;
        self.ask("EF success", Logic::Ctl, Some("some run completes".to_owned()))?;
        for scope in self.names.compensable.clone() {
            let name = self.names.reference(Aspect::Compensating, scope);
            let finishes = format!("AG (compensation_starts({name}) -> EF compensation_ends({name}))");
            self.ask(&finishes, Logic::Ctl, Some(format!("a compensation of {name} that starts can finish")))?;
            let runs = format!("EF compensating({name})");
            self.ask(&runs, Logic::Ctl, Some(format!("the compensation handler of {name} can run")))?;
        }
        Ok(())
    }

    /// Builds the automaton, with observers for everything or only for the formulas' atoms. None if it is too large.
    pub fn automaton(&self, with_everything: bool) -> Option<Automaton<'p>> {
        let mut observed = Observed { everything: with_everything, ..Observed::default() };
        self.queries.iter().for_each(|query| query.formula.visit_atoms(&mut |atom| _ = observed.atoms.insert(atom)));
        build(self.process, Semantics::of_engine(self.bound, self.guessing), &observed)
    }

    /// Runs a checker. A verdict is unknown if it depends on how code that is not understood is modelled.
    pub fn answer<E>(mut self, check: impl Fn(&mut Self) -> Result<Verdicts, E>) -> Result<Verdicts, E> {
        let gaps = Unknowns::new(self.process).gaps;
        self.guessing = Guessing::AboutData;
        let mut verdicts = check(&mut self)?;
        if gaps.iter().any(|gap| gap.lack == Lack::Data) {
            self.guessing = Guessing::Warily;
            let wary = check(&mut self)?;
            verdicts.states = verdicts.states.zip(wary.states).map(|(first, more)| first.saturating_add(more));
            for (verdict, other) in verdicts.results.iter_mut().zip(wary.results) {
                verdict.rests_on_bound |= other.rests_on_bound;
                if verdict.holds.is_some() && verdict.holds != other.holds {
                    (verdict.holds, verdict.limit) = (None, other.limit.or(Some(Limit::NotUnderstood)));
                    (verdict.rests_on_bound, verdict.trace) = Default::default();
                }
            }
        }
        verdicts.not_understood = gaps.iter().map(|gap| NotUnderstood::new(gap, &self.process.source)).collect();
        Ok(verdicts)
    }

    /// Runs the built-in CTL checker. Each formula has its own exploration, but the default checks share one.
    pub fn verify(&self, search: Search<'_>) -> Verdicts {
        let Some(automaton) = self.automaton(false) else { return self.too_large() };
        let (mut states, mut results) = (0, Vec::new());
        for queries in self.queries.chunk_by(|one, other| one.description.is_some() && other.description.is_some()) {
            let formulas: Vec<_> = queries.iter().map(|query| Ctl::new(&query.formula, &automaton)).collect();
            let (answers, count) = check(&automaton, &formulas, search);
            states += count as u64;
            for (query, answer) in queries.iter().zip(answers) {
                let trace = self.tell(&automaton, &answer).expect("the checker takes only enabled steps");
                results.push(Verdict::new(query, &answer, trace));
            }
        }
        Verdicts { states: Some(states), bound: self.bound, results, ..Verdicts::default() }
    }

    pub fn too_large(&self) -> Verdicts {
        let unknown = |query| Verdict::new(query, &Answer::unknown(Limit::Size), Trace::default());
        let results = self.queries.iter().map(unknown).collect();
        Verdicts { states: Some(0), bound: self.bound, results, ..Verdicts::default() }
    }

    pub(super) fn tell(&self, automaton: &Automaton<'_>, answer: &Answer) -> Option<Trace> {
        Some(Narrator::after(&answer.counterexample, automaton, &self.process.source)?.trace)
    }
}

impl Verdict {
    pub(super) fn new(query: &Query, answer: &Answer, trace: Trace) -> Self {
        let (formula, description) = (query.text.clone(), query.description.clone());
        let Answer { holds, rests_on_bound, .. } = *answer;
        Verdict { formula, description, holds: holds.ok(), limit: holds.err(), rests_on_bound, trace }
    }
}
