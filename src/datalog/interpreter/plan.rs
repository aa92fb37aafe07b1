//! Turns the clauses of one file into joins, grouped in strata.

use std::collections::BTreeMap;

use crate::datalog::compiler::Program;
use crate::datalog::compiler::clause::{Aggregator, Argument, Atom, Clause, Literal, Value};
use crate::datalog::compiler::plan::order;
use crate::datalog::compiler::strata::Recursion;
use crate::datalog::table::Columns;

/// The strata of a file, each after those that it reads.
pub struct Plan {
    pub file: usize,
    pub strata: Vec<Stratum>,
}

/// The clauses of a group of mutually recursive relations.
#[derive(Default)]
pub struct Stratum {
    /// One join for each clause, which runs once over the full tables.
    pub whole: Vec<Join>,
    /// The delta joins: one for each recursive atom of each clause. That atom comes first, and gets one new tuple.
    pub incremental: Vec<Join>,
}

pub struct Join {
    pub clause: usize,
    pub variables: usize,
    /// The stored relations of the positive atoms. If one is empty, the join derives nothing.
    pub needs: Vec<usize>,
    pub steps: Vec<Step>,
    /// The steps from here on need to hold only once.
    pub witness: usize,
    pub heads: Vec<Atom>,
}

pub enum Step {
    Each(Pattern),
    /// An atom that binds no variable, so one matching tuple is enough.
    Some(Pattern),
    None(Pattern),
    If(Value),
    Let(Slot, Value),
    For(Slot, Value),
    /// The last field is the aggregated variable.
    Aggregate(Slot, Pattern, Aggregator, usize),
}

pub struct Pattern {
    pub relation: usize,
    pub is_on_demand: bool,
    pub slots: Vec<Slot>,
    /// The columns that are bound before the look-up. `index` is the same set as a bit mask.
    pub known: Vec<usize>,
    pub index: Columns,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Any,
    Constant(u32),
    Bind(usize),
    Check(usize),
}

impl Plan {
    pub fn new(program: &Program, recursion: &Recursion, file: usize) -> Self {
        let mut strata: BTreeMap<usize, Stratum> = BTreeMap::new();
        for (index, clause) in program.files[file].clauses.iter().enumerate() {
            // All that a clause reads is in the stratum of each of its heads, or lower.
            let lowest = clause.heads.iter().map(|head| recursion.stratum[head.relation]).min().unwrap_or_default();
            let stratum = strata.entry(lowest).or_default();
            let join = |first: &[usize]| {
                Planner { program, is_bound: vec![false; clause.variables] }.join(index, clause, first)
            };
            let is_recursive = |&at: &usize| clause.body[at].atom().is_some_and(|it| recursion.feeds_back(it, clause));
            stratum.whole.push(join(&[]));
            stratum.incremental.extend((0..clause.body.len()).filter(is_recursive).map(|at| join(&[at])));
        }
        Plan { file, strata: strata.into_values().collect() }
    }
}

struct Planner<'a> {
    program: &'a Program,
    is_bound: Vec<bool>,
}

impl Planner<'_> {
    fn join(mut self, index: usize, clause: &Clause, first: &[usize]) -> Join {
        let order = order(clause, first, &self.program.relations);
        let steps = order.literals.iter().enumerate().map(|(at, literal)| match self.step(literal) {
            Step::Each(pattern) if at >= first.len() && !pattern.slots.iter().any(|it| matches!(it, Slot::Bind(_))) => {
                Step::Some(pattern)
            }
            step => step,
        });
        Join {
            steps: steps.collect(),
            clause: index,
            variables: clause.variables,
            needs: clause.needs().filter(|&it| self.program.relations[it].on_demand.is_none()).collect(),
            witness: order.witness.max(first.len()),
            heads: clause.heads.clone(),
        }
    }

    fn step(&mut self, literal: &Literal) -> Step {
        match literal {
            Literal::Holds(atom) => Step::Each(self.pattern(atom)),
            Literal::Not(atom) => Step::None(self.pattern(atom)),
            Literal::If(condition) => Step::If(condition.clone()),
            Literal::Let(variable, value) => Step::Let(self.slot(*variable), value.clone()),
            Literal::For(variable, set) => Step::For(self.slot(*variable), set.clone()),
            Literal::Aggregate { result, function, over, atom } => {
                let pattern = self.pattern(atom);
                Step::Aggregate(self.slot(*result), pattern, *function, over.unwrap_or(*result))
            }
        }
    }

    fn pattern(&mut self, atom: &Atom) -> Pattern {
        let slot = |argument: &Argument| match *argument {
            Argument::Any => Slot::Any,
            Argument::Constant(cell) => Slot::Constant(cell),
            Argument::Variable(variable) => self.slot(variable),
        };
        let (slots, relation): (Vec<_>, _) =
            (atom.arguments.iter().map(slot).collect(), &self.program.relations[atom.relation]);
        let is_known = |&column: &usize| match slots[column] {
            Slot::Check(variable) => !slots.contains(&Slot::Bind(variable)),
            slot => matches!(slot, Slot::Constant(_)),
        };
        // The value of a lattice changes in place, so it cannot be an index key.
        let known: Vec<_> = (0..slots.len() - usize::from(relation.lattice)).filter(is_known).collect();
        let index = known.iter().filter_map(|&column| Columns::checked_shl(1, column as u32)).sum();
        Pattern { relation: atom.relation, is_on_demand: relation.on_demand.is_some(), slots, known, index }
    }

    fn slot(&mut self, variable: usize) -> Slot {
        if std::mem::replace(&mut self.is_bound[variable], true) { Slot::Check(variable) } else { Slot::Bind(variable) }
    }
}
