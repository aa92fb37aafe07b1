//! Runs the joins of a plan.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::plan::{Join, Pattern, Plan, Slot, Step};
use crate::datalog::compiler::Program;
use crate::datalog::compiler::clause::{Aggregator, Argument, Atom, Value};
use crate::datalog::compiler::types::NO_VALUE;
use crate::datalog::database::{Database, Oracle};
use crate::datalog::operations::operation;
use crate::datalog::set::Set;
use crate::datalog::table::MAX_ROWS;

/// Limits for one user's file on one process: the tuples in one relation, and the candidate rows that joins may try.
const MAX_TUPLES: usize = 2_000_000;
const MAX_TRIES: u64 = 300_000_000;

#[derive(Debug, thiserror::Error)]
#[error("{place}: stopped `{name}`, which {excess}; narrow its body")]
pub struct Runaway {
    place: String,
    name: String,
    excess: String,
}

/// By relation and row: the clause that derived it, with the values of that clause's variables.
/// For a lattice it is the clause that last raised it.
pub type Derivations = FxHashMap<(usize, u32), (usize, Vec<u32>)>;

pub struct Interpreter<'a> {
    program: &'a Program,
    oracle: &'a dyn Oracle,
    derivations: Option<Derivations>,
}

impl<'a> Interpreter<'a> {
    pub fn new(program: &'a Program, oracle: &'a dyn Oracle, explains: bool) -> Self {
        Interpreter { program, oracle, derivations: explains.then(Derivations::default) }
    }

    /// Derives every relation of one file, from a database that holds its inputs.
    pub fn run(&mut self, plan: &Plan, database: &mut Database<'_>) -> Result<(), Runaway> {
        let is_limited = !self.program.files[plan.file].is_built_in;
        let (values, tuple, fresh) = (Vec::new(), Vec::new(), VecDeque::new());
        let mut run = Run { interpreter: self, database, file: plan.file, is_limited, tries: 0, values, tuple, fresh };
        for stratum in &plan.strata {
            for join in &stratum.whole {
                if join.needs.iter().all(|&relation| run.database.table(relation).len() > 0) {
                    run.start(join, None)?;
                }
            }
            while let Some((relation, row)) = run.fresh.pop_front() {
                let takes_it = |join: &&Join| matches!(&join.steps[0], Step::Each(first) if first.relation == relation);
                stratum.incremental.iter().filter(takes_it).try_for_each(|join| run.start(join, Some(row)))?;
            }
        }
        Ok(())
    }

    pub fn into_derivations(self) -> Derivations {
        self.derivations.unwrap_or_default()
    }
}

/// Why a search ends before it has tried everything.
enum Stop {
    Found,
    Excess(String),
}

type Flow = ControlFlow<Stop>;

struct Run<'r, 'a, 'p> {
    interpreter: &'r mut Interpreter<'a>,
    database: &'r mut Database<'p>,
    file: usize,
    is_limited: bool,
    tries: u64,
    /// The values of the running join's variables.
    values: Vec<u32>,
    tuple: Vec<u32>,
    /// The worklist: each (relation, row) that is new, or whose lattice value has grown, since it was last joined.
    fresh: VecDeque<(usize, u32)>,
}

impl Run<'_, '_, '_> {
    /// Runs a join, over everything or with this row for its first atom.
    fn start(&mut self, join: &Join, row: Option<u32>) -> Result<(), Runaway> {
        self.values.resize(join.variables, 0);
        let flow = match (join.steps.first(), row) {
            (Some(Step::Each(first)), Some(row)) if self.fits(first, row) => self.proceed(join, 1),
            (_, Some(_)) => Flow::Continue(()),
            (_, None) => self.proceed(join, 0),
        };
        let Flow::Break(Stop::Excess(excess)) = flow else { return Ok(()) };
        let (program, head) = (self.interpreter.program, &self.interpreter.program.relations[join.heads[0].relation]);
        let rule = head.role.as_ref().and_then(|role| role.rule_id());
        let name = rule.map_or(head.name.clone(), |rule| format!("{}` of rule `{rule}", head.name));
        Err(Runaway { place: program.place(program.files[self.file].clauses[join.clause].span), name, excess })
    }

    #[inline]
    fn proceed(&mut self, join: &Join, step: usize) -> Flow {
        match self.take(join, step) {
            Flow::Break(Stop::Found) if step == join.witness => Flow::Continue(()),
            flow => flow,
        }
    }

    fn take(&mut self, join: &Join, step: usize) -> Flow {
        match join.steps.get(step) {
            None => {
                join.heads.iter().try_for_each(|head| self.derive(join, head))?;
                Flow::Break(Stop::Found)
            }
            Some(Step::Each(pattern)) => self.each(pattern, |run| run.proceed(join, step + 1)),
            Some(Step::Some(pattern)) => self.proceed_if(pattern, true, join, step),
            Some(Step::None(pattern)) => self.proceed_if(pattern, false, join, step),
            Some(Step::If(condition)) if self.evaluate(condition) == 0 => Flow::Continue(()),
            Some(Step::If(_)) => self.proceed(join, step + 1),
            Some(Step::Let(slot, value)) => self.proceed_with(*slot, self.evaluate(value), join, step),
            Some(Step::For(slot, set)) => {
                let limit = if self.is_limited { MAX_TUPLES } else { MAX_ROWS };
                let elements = Set(self.evaluate(set)).first_elements(limit + 1);
                // A set of the process's own ids is far smaller, so a set past the limit must be a complement.
                if elements.len() > limit {
                    return Flow::Break(Stop::Excess(format!("walks a set larger than the limit of {limit}")));
                }
                elements.into_iter().try_for_each(|element| self.proceed_with(*slot, element, join, step))
            }
            Some(Step::Aggregate(slot, pattern, function, over)) => {
                let result = self.aggregate(pattern, *function, *over)?;
                self.proceed_with(*slot, result, join, step)
            }
        }
    }

    fn proceed_if(&mut self, pattern: &Pattern, must_exist: bool, join: &Join, step: usize) -> Flow {
        match self.each(pattern, |_| Flow::Break(Stop::Found)) {
            excess @ Flow::Break(Stop::Excess(_)) => excess,
            search if search.is_break() == must_exist => self.proceed(join, step + 1),
            _ => Flow::Continue(()),
        }
    }

    fn aggregate(&mut self, pattern: &Pattern, function: Aggregator, over: usize) -> ControlFlow<Stop, u32> {
        let mut values = Vec::new();
        self.each(pattern, |run| {
            values.push(run.values[over]);
            Flow::Continue(())
        })?;
        let number = |&cell: &u32| self.database.symbols.number(cell);
        ControlFlow::Continue(match function {
            Aggregator::Count => values.len() as u32,
            Aggregator::Union => Set::union_of(values.into_iter().map(Set)).0,
            Aggregator::Min => values.into_iter().min_by_key(number).unwrap_or(NO_VALUE),
            Aggregator::Max => values.into_iter().max_by_key(number).unwrap_or(NO_VALUE),
        })
    }

    fn evaluate(&self, value: &Value) -> u32 {
        match value {
            Value::Constant(constant) => *constant,
            Value::Variable(variable) => self.values[*variable],
            Value::Apply(function, operands) => {
                let mut cells = [0; 3];
                cells.iter_mut().zip(operands).for_each(|(cell, operand)| *cell = self.evaluate(operand));
                operation(*function)(&self.database.symbols, cells)
            }
        }
    }

    fn proceed_with(&mut self, slot: Slot, value: u32, join: &Join, step: usize) -> Flow {
        let fits = value != NO_VALUE && unify(&[slot], &[value], &mut self.values);
        if fits { self.proceed(join, step + 1) } else { Flow::Continue(()) }
    }

    /// Visits each tuple that fits the pattern, with its variables bound.
    fn each(&mut self, pattern: &Pattern, mut visit: impl FnMut(&mut Self) -> Flow) -> Flow {
        let (relation, columns) = (pattern.relation, pattern.index);
        if pattern.is_on_demand {
            return self.each_asked(pattern, &mut visit);
        }
        self.tuple.clear();
        self.tuple.resize(pattern.slots.len(), 0);
        pattern.known.iter().for_each(|&column| self.tuple[column] = known(pattern.slots[column], &self.values));
        let mut next = self.database.table(relation).candidates(columns, &self.tuple).next();
        while let Some(row) = next {
            self.count_tries(1)?;
            if self.fits(pattern, row as u32) {
                visit(self)?;
            }
            next = self.database.table(relation).candidate_after(columns, row);
        }
        Flow::Continue(())
    }

    fn each_asked(&mut self, pattern: &Pattern, visit: &mut dyn FnMut(&mut Self) -> Flow) -> Flow {
        let oracle = self.interpreter.oracle;
        let given =
            [0, 1].map(|column| pattern.known.contains(&column).then(|| known(pattern.slots[column], &self.values)));
        let repeats = matches!(pattern.slots[..], [Slot::Bind(first), Slot::Check(second)] if first == second);
        // Query one value of the first column at a time, so that the limits apply before all pairs are built.
        for first in given[0].map_or(0..oracle.size(), |first| first..first + 1) {
            let is_direct = given[1].is_some() || repeats || oracle.lookup(pattern.relation, first).is_some();
            self.count_tries(if is_direct { 1 } else { oracle.size().into() })?;
            for pair in oracle.pairs(pattern.relation, [Some(first), given[1]], repeats) {
                if unify(&pattern.slots, &pair, &mut self.values) {
                    visit(self)?;
                }
            }
        }
        Flow::Continue(())
    }

    fn fits(&mut self, pattern: &Pattern, row: u32) -> bool {
        unify(&pattern.slots, self.database.table(pattern.relation).row(row as usize), &mut self.values)
    }

    fn derive(&mut self, join: &Join, &Atom { relation, ref arguments, .. }: &Atom) -> Flow {
        self.tuple.clear();
        self.tuple.extend(arguments.iter().map(|argument| match *argument {
            Argument::Constant(cell) => cell,
            Argument::Variable(variable) => self.values[variable],
            Argument::Any => unreachable!("the checker refuses it in a head"),
        }));
        let is_lattice = self.interpreter.program.relations[relation].lattice;
        let Some(row) = self.database.table_mut(relation).insert(&self.tuple, is_lattice) else {
            return Flow::Continue(());
        };
        self.fresh.push_back((relation, row as u32));
        if let Some(derivations) = &mut self.interpreter.derivations {
            derivations.insert((relation, row as u32), (join.clause, self.values.clone()));
        }
        self.require(row < MAX_TUPLES, || format!("derives more than the limit of {MAX_TUPLES} tuples"))
    }

    fn count_tries(&mut self, tries: u64) -> Flow {
        self.tries += tries;
        self.require(self.tries <= MAX_TRIES, || format!("tries more than the limit of {MAX_TRIES} tuples"))
    }

    fn require(&self, is_within_limit: bool, excess: impl FnOnce() -> String) -> Flow {
        if is_within_limit || !self.is_limited { Flow::Continue(()) } else { Flow::Break(Stop::Excess(excess())) }
    }
}

fn known(slot: Slot, values: &[u32]) -> u32 {
    match slot {
        Slot::Constant(value) => value,
        Slot::Check(variable) => values[variable],
        Slot::Any | Slot::Bind(_) => unreachable!("the plan lists only columns that have a value"),
    }
}

fn unify(slots: &[Slot], row: &[u32], values: &mut [u32]) -> bool {
    slots.iter().zip(row).all(|(&slot, &value)| match slot {
        Slot::Any => true,
        Slot::Bind(variable) => {
            values[variable] = value;
            true
        }
        Slot::Constant(_) | Slot::Check(_) => known(slot, values) == value,
    })
}
