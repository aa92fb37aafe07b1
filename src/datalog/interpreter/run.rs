//! Runs the joins of a plan.

use std::collections::VecDeque;
use std::mem;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::plan::{Join, Pattern, Plan, Slot, Source, Step, Stratum};
use crate::datalog::compiler::Program;
use crate::datalog::compiler::clause::{Aggregator, Argument, Atom, Value};
use crate::datalog::compiler::functions::Function;
use crate::datalog::compiler::types::NO_VALUE;
use crate::datalog::database::{Database, OnDemandRelations};
use crate::datalog::operations::operation;
use crate::datalog::set::Set;
use crate::datalog::table::{LazyTable, MAX_ROWS, Table};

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
    on_demand: &'a dyn OnDemandRelations,
    derivations: Option<Derivations>,
    work: Work,
}

/// What a run changes. Its vectors are reused from one stratum to the next.
#[derive(Default)]
struct Work {
    /// The tables of [`Stratum::growing`]. They are taken out of the database, so that the others can be borrowed.
    growing: Vec<LazyTable>,
    /// The values of the running join's variables.
    values: Vec<u32>,
    tuple: Vec<u32>,
    /// The worklist: each (growing table, row) that is new, or whose lattice value has grown, since it was last joined.
    fresh: VecDeque<(usize, u32)>,
    tries: u64,
}

impl<'a> Interpreter<'a> {
    pub fn new(program: &'a Program, on_demand: &'a dyn OnDemandRelations, explains: bool) -> Self {
        Interpreter { program, on_demand, derivations: explains.then(Derivations::default), work: Work::default() }
    }

    /// Derives every relation of one file, from a database that holds its inputs.
    pub fn run(&mut self, plan: &Plan, database: &mut Database<'_>) -> Result<(), Runaway> {
        let (file, is_limited) = (plan.file, !self.program.files[plan.file].is_built_in);
        let mut work = Work { tries: 0, ..mem::take(&mut self.work) };
        for stratum in &plan.strata {
            // Most strata have nothing to work on, and this tells so without a look at their joins.
            if stratum.sources.as_ref().is_some_and(|all| all.iter().all(|&it| database.tables[it].get().is_none())) {
                continue;
            }
            work.growing.extend(stratum.growing.iter().map(|&it| mem::take(&mut database.tables[it])));
            let mut run = Run { interpreter: self, database, stratum, file, is_limited, work };
            run.saturate()?;
            work = run.work;
            stratum.growing.iter().zip(work.growing.drain(..)).for_each(|(&it, table)| database.tables[it] = table);
        }
        self.work = work;
        Ok(())
    }

    pub fn into_derivations(self) -> Derivations {
        self.derivations.unwrap_or_default()
    }
}

/// Why a search ends before it has tried everything.
enum Stop {
    Found,
    Excess(Excess),
}

#[derive(Clone, Copy)]
enum Excess {
    Tuples,
    Tries,
    Elements,
}

type Flow = ControlFlow<Stop>;

struct Run<'r, 'a, 'p> {
    interpreter: &'r mut Interpreter<'a>,
    database: &'r Database<'p>,
    stratum: &'r Stratum,
    file: usize,
    is_limited: bool,
    work: Work,
}

impl Run<'_, '_, '_> {
    fn saturate(&mut self) -> Result<(), Runaway> {
        let Stratum { whole, incremental, .. } = self.stratum;
        for join in whole {
            if join.needs.iter().all(|&source| self.table(source).is_some()) {
                self.start(join, None)?;
            }
        }
        while let Some((table, row)) = self.work.fresh.pop_front() {
            let takes_it =
                |join: &&Join| matches!(&join.steps[0], Step::Each(it) if it.source == Source::Growing(table));
            incremental.iter().filter(takes_it).try_for_each(|join| self.start(join, Some(row)))?;
        }
        Ok(())
    }

    /// None if no tuple is stored.
    fn table(&self, source: Source) -> Option<&Table> {
        match source {
            Source::Finished(relation) | Source::OnDemand(relation) => self.database.tables[relation].get(),
            Source::Growing(index) => self.work.growing[index].get(),
        }
    }

    /// Runs a join, over everything or with this row for its first atom.
    fn start(&mut self, join: &Join, row: Option<u32>) -> Result<(), Runaway> {
        self.work.values.resize(self.work.values.len().max(join.variables), 0);
        let flow = match (join.steps.first(), row) {
            (Some(Step::Each(first)), Some(row)) if self.fits(first, row) => self.proceed(join, 1),
            (_, Some(_)) => Flow::Continue(()),
            (_, None) => self.proceed(join, 0),
        };
        let Flow::Break(Stop::Excess(excess)) = flow else { return Ok(()) };
        Err(self.runaway(join, excess))
    }

    fn max_elements(&self) -> usize {
        if self.is_limited { MAX_TUPLES } else { MAX_ROWS }
    }

    #[cold]
    fn runaway(&self, join: &Join, excess: Excess) -> Runaway {
        let excess = match excess {
            Excess::Tuples => format!("derives more than the limit of {MAX_TUPLES} tuples"),
            Excess::Tries => format!("tries more than the limit of {MAX_TRIES} tuples"),
            Excess::Elements => format!("walks a set larger than the limit of {}", self.max_elements()),
        };
        let (program, head) = (self.interpreter.program, &self.interpreter.program.relations[join.heads[0].1.relation]);
        let rule = head.role.as_ref().and_then(|role| role.rule_id());
        let name = rule.map_or(head.name.clone(), |rule| format!("{}` of rule `{rule}", head.name));
        Runaway { place: program.place(program.files[self.file].clauses[join.clause].span), name, excess }
    }

    #[inline]
    fn proceed(&mut self, join: &Join, step: usize) -> Flow {
        match self.take(join, step) {
            Flow::Break(Stop::Found) if step == join.witness => Flow::Continue(()),
            flow => flow,
        }
    }

    /// Runs the steps from this one on. Only a step with several outcomes recurses.
    fn take(&mut self, join: &Join, first: usize) -> Flow {
        for (next, step) in (first + 1..).zip(&join.steps[first..]) {
            let holds = match step {
                Step::Each(pattern) => return self.each(pattern, |run| run.proceed(join, next)),
                Step::For(slot, set) => return self.each_element(*slot, set, join, next),
                Step::OneOf(Slot::Check(variable), constants) => constants.contains(&self.work.values[*variable]),
                Step::OneOf(slot, constants) => return self.each_value(*slot, constants, join, next),
                Step::Some(pattern) => self.exists(pattern)?,
                Step::None(pattern) => !self.exists(pattern)?,
                Step::If(condition) => self.evaluate(condition) != 0,
                Step::Let(slot, value) => self.assign(*slot, self.evaluate(value)),
                Step::Aggregate(slot, pattern, function, over) => {
                    let result = self.aggregate(pattern, *function, *over)?;
                    self.assign(*slot, result)
                }
            };
            if !holds {
                return Flow::Continue(());
            }
            if next == join.witness {
                return self.proceed(join, next);
            }
        }
        join.heads.iter().try_for_each(|head| self.derive(join, head))?;
        Flow::Break(Stop::Found)
    }

    #[inline(never)]
    fn each_element(&mut self, slot: Slot, set: &Value, join: &Join, next: usize) -> Flow {
        let elements = Set(self.evaluate(set)).first_elements(self.max_elements() + 1);
        // A set of the process's own ids is far smaller, so a set past the limit must be a complement.
        if elements.len() > self.max_elements() {
            return Flow::Break(Stop::Excess(Excess::Elements));
        }
        self.each_value(slot, &elements, join, next)
    }

    #[inline(never)]
    fn each_value(&mut self, slot: Slot, values: &[u32], join: &Join, next: usize) -> Flow {
        let visit = |&value| if self.assign(slot, value) { self.proceed(join, next) } else { Flow::Continue(()) };
        values.iter().try_for_each(visit)
    }

    #[inline(never)]
    fn exists(&mut self, pattern: &Pattern) -> ControlFlow<Stop, bool> {
        match self.each(pattern, |_| Flow::Break(Stop::Found)) {
            Flow::Break(excess @ Stop::Excess(_)) => ControlFlow::Break(excess),
            search => ControlFlow::Continue(search.is_break()),
        }
    }

    #[inline(never)]
    fn aggregate(&mut self, pattern: &Pattern, function: Aggregator, over: usize) -> ControlFlow<Stop, u32> {
        let mut values = Vec::new();
        self.each(pattern, |run| {
            values.push(run.work.values[over]);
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

    #[inline]
    fn evaluate(&self, value: &Value) -> u32 {
        match value {
            Value::Constant(constant) => *constant,
            Value::Variable(variable) => self.work.values[*variable],
            Value::Apply(function, operands) => self.apply(*function, operands),
        }
    }

    fn apply(&self, function: Function, operands: &[Value]) -> u32 {
        let operand = |at: usize| operands.get(at).map_or(0, |operand| self.evaluate(operand));
        operation(function)(&self.database.symbols, [operand(0), operand(1), operand(2)])
    }

    /// Binds or tests a variable, and returns whether the join goes on.
    fn assign(&mut self, slot: Slot, value: u32) -> bool {
        value != NO_VALUE && unify(&[slot], &[value], &mut self.work.values)
    }

    /// Visits each tuple that fits the pattern, with its variables bound.
    fn each(&mut self, pattern: &Pattern, mut visit: impl FnMut(&mut Self) -> Flow) -> Flow {
        let Pattern { source, slots, index } = pattern;
        match *source {
            Source::OnDemand(relation) => self.each_asked(relation, pattern, &mut visit),
            Source::Finished(relation) => {
                let Some(table) = self.database.tables[relation].get() else { return Flow::Continue(()) };
                for row in table.candidates(*index, |column| known(slots[column], &self.work.values)) {
                    self.count_tries(1)?;
                    if unify(slots, table.row(row), &mut self.work.values) {
                        visit(self)?;
                    }
                }
                Flow::Continue(())
            }
            Source::Growing(_) => {
                let key = |column: usize| known(slots[column], &self.work.values);
                let mut next = self.table(*source).and_then(|table| table.candidates(*index, key).next());
                while let Some(row) = next {
                    self.count_tries(1)?;
                    if self.fits(pattern, row as u32) {
                        visit(self)?;
                    }
                    next = self.table(*source).and_then(|table| table.candidate_after(*index, row));
                }
                Flow::Continue(())
            }
        }
    }

    #[inline(never)]
    fn each_asked(&mut self, relation: usize, pattern: &Pattern, visit: &mut dyn FnMut(&mut Self) -> Flow) -> Flow {
        let on_demand = self.interpreter.on_demand;
        let given = [0, 1]
            .map(|column| (pattern.index >> column & 1 == 1).then(|| known(pattern.slots[column], &self.work.values)));
        let repeats = matches!(pattern.slots[..], [Slot::Bind(first), Slot::Check(second)] if first == second);
        // Query one value of the first column at a time, so that the limits apply before all pairs are built.
        for first in given[0].map_or(0..on_demand.size(), |first| first..first + 1) {
            let is_direct = given[1].is_some() || repeats || on_demand.lookup(relation, first).is_some();
            self.count_tries(if is_direct { 1 } else { on_demand.size().into() })?;
            for pair in on_demand.pairs(relation, [Some(first), given[1]], repeats) {
                if unify(&pattern.slots, &pair, &mut self.work.values) {
                    visit(self)?;
                }
            }
        }
        Flow::Continue(())
    }

    /// Unifies a pattern with a row of its growing table.
    fn fits(&mut self, pattern: &Pattern, row: u32) -> bool {
        let Source::Growing(index) = pattern.source else { return false };
        let Work { growing, values, .. } = &mut self.work;
        growing[index].get().is_some_and(|table| unify(&pattern.slots, table.row(row as usize), values))
    }

    #[inline(never)]
    fn derive(&mut self, join: &Join, &(index, Atom { relation, ref arguments, .. }): &(usize, Atom)) -> Flow {
        self.work.tuple.clear();
        self.work.tuple.extend(arguments.iter().map(|argument| match *argument {
            Argument::Constant(cell) => cell,
            Argument::Variable(variable) => self.work.values[variable],
            Argument::Any => unreachable!("the checker refuses it in a head"),
        }));
        let is_lattice = self.interpreter.program.relations[relation].lattice;
        let table = self.work.growing[index].get_or_create(arguments.len(), is_lattice);
        let Some(row) = table.insert(&self.work.tuple) else { return Flow::Continue(()) };
        if !self.stratum.incremental.is_empty() {
            self.work.fresh.push_back((index, row as u32));
        }
        if let Some(derivations) = &mut self.interpreter.derivations {
            derivations.insert((relation, row as u32), (join.clause, self.work.values[..join.variables].to_vec()));
        }
        self.require(row < MAX_TUPLES, Excess::Tuples)
    }

    #[inline]
    fn count_tries(&mut self, tries: u64) -> Flow {
        self.work.tries += tries;
        self.require(self.work.tries <= MAX_TRIES, Excess::Tries)
    }

    fn require(&self, is_within_limit: bool, excess: Excess) -> Flow {
        if is_within_limit || !self.is_limited { Flow::Continue(()) } else { Flow::Break(Stop::Excess(excess)) }
    }
}

#[inline]
fn known(slot: Slot, values: &[u32]) -> u32 {
    match slot {
        Slot::Constant(value) => value,
        Slot::Check(variable) => values[variable],
        Slot::Any | Slot::Bind(_) => unreachable!("the plan lists only columns that have a value"),
    }
}

#[inline]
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
