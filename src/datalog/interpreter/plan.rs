//! Turns the clauses of one file into joins, grouped in strata.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use crate::datalog::compiler::Program;
use crate::datalog::compiler::clause::{Aggregator, Argument, Atom, Clause, Literal, Value};
use crate::datalog::compiler::functions::Function;
use crate::datalog::compiler::plan::{Order, order};
use crate::datalog::compiler::program::Relation;
use crate::datalog::compiler::strata::Recursion;
use crate::datalog::table::Columns;

/// The strata of a file, each after those that it reads.
pub struct Plan {
    pub file: usize,
    pub strata: Vec<Stratum>,
    /// The relations that nothing reads once the file has run.
    pub private: Vec<usize>,
}

/// The clauses of a group of mutually recursive relations.
#[derive(Default)]
pub struct Stratum {
    /// The relations that its clauses add to.
    pub growing: Vec<usize>,
    /// One join for each clause, which runs once over the full tables.
    pub whole: Vec<Join>,
    /// The delta joins: one for each recursive atom of each clause. That atom comes first, and gets one new tuple.
    pub incremental: Vec<Join>,
    /// For each of `whole`, a relation without which it derives nothing. None if some join has no such relation.
    pub sources: Option<SmallVec<[usize; 3]>>,
}

pub struct Join {
    pub clause: usize,
    pub variables: usize,
    /// The stored relations of the positive atoms. If one is empty, the join derives nothing.
    pub needs: Vec<Source>,
    pub steps: Vec<Step>,
    /// The steps from here on need to hold only once.
    pub witness: usize,
    /// Each with the index of its relation in [`Stratum::growing`].
    pub heads: Vec<(usize, Atom)>,
}

/// Where the tuples of an atom come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// A relation that is complete.
    Finished(usize),
    /// An index into [`Stratum::growing`].
    Growing(usize),
    OnDemand(usize),
}

pub enum Step {
    Each(Pattern),
    /// An atom that binds no variable, so one matching tuple is enough.
    Some(Pattern),
    None(Pattern),
    If(Value),
    /// A test against a list of constants. If its variable is not yet bound, it takes each of them in turn.
    OneOf(Slot, Vec<u32>),
    Let(Slot, Value),
    For(Slot, Value),
    /// The last field is the aggregated variable.
    Aggregate(Slot, Pattern, Aggregator, usize),
}

pub struct Pattern {
    pub source: Source,
    pub slots: Vec<Slot>,
    /// The columns that are bound before the look-up.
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
        let (mut strata, clauses) = (BTreeMap::<usize, Stratum>::new(), &program.files[file].clauses);
        // All that a clause reads is in the stratum of each of its heads, or lower.
        let lowest = |clause: &Clause| clause.heads.iter().map(|it| recursion.stratum[it.relation]).min().unwrap_or(0);
        for (clause, head) in clauses.iter().flat_map(|clause| clause.heads.iter().map(move |head| (clause, head))) {
            let growing = &mut strata.entry(lowest(clause)).or_default().growing;
            growing.extend((!growing.contains(&head.relation)).then_some(head.relation));
        }
        for (index, clause) in clauses.iter().enumerate() {
            let Stratum { growing, whole, incremental, .. } = strata.entry(lowest(clause)).or_default();
            let join = |first: &[usize]| {
                Planner { program, growing, is_bound: vec![false; clause.variables] }.join(index, clause, first)
            };
            let is_recursive = |&at: &usize| clause.body[at].atom().is_some_and(|it| recursion.feeds_back(it, clause));
            whole.push(join(&[]));
            incremental.extend((0..clause.body.len()).filter(is_recursive).map(|at| join(&[at])));
        }
        for Stratum { growing, whole, sources, .. } in strata.values_mut() {
            let stored = |source: &Source| match *source {
                Source::Finished(relation) | Source::OnDemand(relation) => relation,
                Source::Growing(index) => growing[index],
            };
            *sources = whole.iter().map(|join| join.needs.first().map(stored)).collect();
        }
        let is_private = |it: &Relation| !it.public && it.role.is_none() && it.parameter.is_none();
        let private = program.relations_of(file).filter(|(_, it)| is_private(it)).map(|(index, _)| index).collect();
        Plan { file, strata: strata.into_values().collect(), private }
    }
}

/// Turns a scan that is filtered by a list of constants into a look-up of each. The first `fixed` literals stay.
fn with_choices_first(mut order: Order<'_>, fixed: usize) -> Order<'_> {
    for at in fixed..order.literals.len() {
        let Literal::Holds(atom) = order.literals[at] else { continue };
        let bound: Vec<_> = order.literals[..at].iter().flat_map(|it| it.binds()).collect();
        let is_scan = atom.arguments.iter().all(|argument| match argument {
            Argument::Variable(variable) => !bound.contains(variable),
            other => *other == Argument::Any,
        });
        let chooses = |literal: &&Literal| match literal {
            Literal::If(condition) => choices(condition).is_some_and(|(it, _)| atom.variables().any(|own| own == it)),
            _ => false,
        };
        if let Some(offset) = order.literals[at..].iter().position(chooses).filter(|_| is_scan) {
            order.literals[at..=at + offset].rotate_right(1);
            order.witness += usize::from((at + 1..=at + offset).contains(&order.witness));
            break;
        }
    }
    order
}

/// The variable and the constants of a condition such as `x == a || x == b`.
fn choices(condition: &Value) -> Option<(usize, Vec<u32>)> {
    let Value::Apply(function, operands) = condition else { return None };
    match (function, &operands[..]) {
        (Function::Equal, &[Value::Variable(variable), Value::Constant(constant)]) => Some((variable, vec![constant])),
        (Function::Or, [one, other]) => {
            let ((variable, these), (same, those)) = choices(one).zip(choices(other))?;
            (variable == same).then(|| (variable, [these, those].concat()))
        }
        _ => None,
    }
}

struct Planner<'a> {
    program: &'a Program,
    growing: &'a [usize],
    is_bound: Vec<bool>,
}

impl Planner<'_> {
    fn join(mut self, index: usize, clause: &Clause, first: &[usize]) -> Join {
        let order = with_choices_first(order(clause, first, &self.program.relations), first.len());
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
            needs: clause.needs().map(|it| self.source(it)).filter(|it| !matches!(it, Source::OnDemand(_))).collect(),
            witness: order.witness.max(first.len()),
            heads: clause.heads.iter().filter_map(|head| Some((self.position(head.relation)?, head.clone()))).collect(),
        }
    }

    fn step(&mut self, literal: &Literal) -> Step {
        match literal {
            Literal::Holds(atom) => Step::Each(self.pattern(atom)),
            Literal::Not(atom) => Step::None(self.pattern(atom)),
            Literal::If(condition) => match choices(condition) {
                Some((variable, constants)) => Step::OneOf(self.slot(variable), constants),
                None => Step::If(condition.clone()),
            },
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
        let known = (0..slots.len() - usize::from(relation.lattice)).filter(is_known);
        let index = known.filter_map(|column| Columns::checked_shl(1, column as u32)).sum();
        Pattern { source: self.source(atom.relation), slots, index }
    }

    fn source(&self, relation: usize) -> Source {
        match self.position(relation) {
            Some(index) => Source::Growing(index),
            None if self.program.relations[relation].on_demand.is_some() => Source::OnDemand(relation),
            None => Source::Finished(relation),
        }
    }

    fn position(&self, relation: usize) -> Option<usize> {
        self.growing.iter().position(|&it| it == relation)
    }

    fn slot(&mut self, variable: usize) -> Slot {
        if std::mem::replace(&mut self.is_bound[variable], true) { Slot::Check(variable) } else { Slot::Bind(variable) }
    }
}
