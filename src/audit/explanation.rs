//! The derivation of a tuple, as a tree down to the facts.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::subject::Subject;
use crate::datalog::compiler::Span;
use crate::datalog::compiler::clause::{Aggregator, Argument, Atom, Literal};

/// After this many steps, a recursion is folded down to its base.
const MAX_CHAIN: usize = 2;

/// One line of a derivation, and those that it rests on.
pub struct Step {
    pub relation: usize,
    /// None for a column that could be anything.
    pub values: Vec<Option<u32>>,
    pub reason: Reason,
    pub premises: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    Fact,
    /// The clause that is written here.
    Clause(Span),
    /// It has been derived further up.
    Repeated,
    /// No tuple fits.
    Absent,
    /// Over the tuples that fit, the function has this value, of the type of that column.
    Aggregate(Aggregator, u32, Option<usize>),
    /// This many steps of a recursion are left out, down to its one premise.
    Folded(usize),
}

/// A relation, and a row of it.
type Row = (usize, u32);

enum Premise {
    Row(Row),
    Leaf(Step),
}

pub struct Explainer<'a> {
    subject: &'a dyn Subject,
    /// The rows of the tree that is being made.
    shown: FxHashSet<Row>,
    /// For each relation and choice of columns, the earliest row with each set of values there.
    rows: FxHashMap<(usize, Vec<bool>), FxHashMap<Vec<u32>, u32>>,
    /// For a row whose recursion has been followed to its end: the number of steps, and the last row.
    bases: FxHashMap<Row, (usize, Row)>,
}

impl<'a> Explainer<'a> {
    /// Needs an analysis that remembered its derivations.
    pub fn new(subject: &'a dyn Subject) -> Self {
        let (shown, rows, bases) = Default::default();
        Explainer { subject, shown, rows, bases }
    }

    pub fn explain(&mut self, relation: usize, tuple: &[u32]) -> Step {
        self.shown.clear();
        let values: Vec<_> = tuple.iter().copied().map(Some).collect();
        match self.row_of(relation, &values) {
            Some(row) => self.tree(row, 0),
            None => leaf(relation, values, Reason::Fact),
        }
    }

    /// `run` counts the recursive steps that have led here.
    fn tree(&mut self, row: Row, run: usize) -> Step {
        let values =
            self.subject.evaluation().database.table(row.0).row(row.1 as usize).iter().copied().map(Some).collect();
        let Some(&(clause, _)) = self.subject.evaluation().derivations.get(&row) else {
            return leaf(row.0, values, Reason::Fact);
        };
        if !self.shown.insert(row) {
            return leaf(row.0, values, Reason::Repeated);
        }
        if run >= MAX_CHAIN
            && let Some((steps, base)) = self.base_of(row)
        {
            return Step { premises: vec![self.tree(base, run + steps)], ..leaf(row.0, values, Reason::Folded(steps)) };
        }
        let program = &self.subject.evaluation().rules.program;
        let span = program.files[program.relations[row.0].file].clauses[clause].span;
        let premises = self.premises_of(row).into_iter().map(|premise| match premise {
            Premise::Row(premise) => self.tree(premise, if self.is_recursive(row, premise) { run + 1 } else { 0 }),
            Premise::Leaf(step) => step,
        });
        Step { premises: premises.collect(), ..leaf(row.0, values, Reason::Clause(span)) }
    }

    /// Follows the last recursive premise of each step. Returns how many there are, and the row at which they end.
    fn base_of(&mut self, start: Row) -> Option<(usize, Row)> {
        let (mut row, mut passed) = (start, IndexSet::<_, FxBuildHasher>::from_iter([start]));
        let (rest, base) = loop {
            if let Some(&known) = self.bases.get(&row) {
                break known;
            }
            match self.last_recursive_premise(row) {
                Some(next) if passed.insert(next) => row = next,
                // The values of a lattice can rest on each other in a circle, which ends elsewhere from each start.
                Some(_) => return (row != start).then_some((passed.len() - 1, row)),
                None => break (0, row),
            }
        };
        self.bases.extend(passed.iter().rev().zip(rest..).map(|(&row, steps)| (row, (steps, base))));
        Some(self.bases[&start]).filter(|_| base != start)
    }

    fn last_recursive_premise(&mut self, row: Row) -> Option<Row> {
        self.premises_of(row).into_iter().rev().find_map(|premise| match premise {
            Premise::Row(premise) if self.is_recursive(row, premise) => Some(premise),
            _ => None,
        })
    }

    fn is_recursive(&self, row: Row, premise: Row) -> bool {
        let stratum = &self.subject.evaluation().rules.recursion.stratum;
        stratum[row.0] == stratum[premise.0]
    }

    fn premises_of(&mut self, row: Row) -> Vec<Premise> {
        let (subject, mut premises) = (self.subject, Vec::new());
        let (program, Some((clause, values))) =
            (&subject.evaluation().rules.program, subject.evaluation().derivations.get(&row))
        else {
            return premises;
        };
        let clause = &program.files[program.relations[row.0].file].clauses[*clause];
        let filled = |atom: &Atom, local: Option<usize>| -> Vec<_> {
            let value = |argument: &Argument| match *argument {
                Argument::Variable(variable) => Some(values[variable]).filter(|_| local != Some(variable)),
                Argument::Constant(cell) => Some(cell),
                Argument::Any => None,
            };
            atom.arguments.iter().map(value).collect()
        };
        for literal in &clause.body {
            let (atom, reason) = match literal {
                Literal::Holds(atom) => (atom, Reason::Fact),
                Literal::Not(atom) => (atom, Reason::Absent),
                Literal::Aggregate { result, function, over, atom } => {
                    let column =
                        over.and_then(|over| atom.arguments.iter().position(|it| *it == Argument::Variable(over)));
                    (atom, Reason::Aggregate(*function, values[*result], column))
                }
                Literal::If(_) | Literal::Let(..) | Literal::For(..) => continue,
            };
            let local = if let Literal::Aggregate { over, .. } = literal { *over } else { None };
            let mut values = filled(atom, local);
            if let Reason::Aggregate(Aggregator::Min | Aggregator::Max, extreme, Some(column)) = reason {
                premises.push(Premise::Leaf(leaf(atom.relation, values.clone(), reason)));
                values[column] = Some(extreme);
                premises.extend(self.row_of(atom.relation, &values).map(Premise::Row));
            } else {
                let found = self.row_of(atom.relation, &values).filter(|_| reason == Reason::Fact);
                premises.push(found.map_or_else(|| Premise::Leaf(leaf(atom.relation, values, reason)), Premise::Row));
            }
        }
        premises
    }

    /// The earliest row that fits, which cannot rest on a later one. A lattice is found by its key.
    fn row_of(&mut self, relation: usize, values: &[Option<u32>]) -> Option<Row> {
        let values =
            &values[..values.len() - usize::from(self.subject.evaluation().rules.program.relations[relation].lattice)];
        let given: Vec<_> = values.iter().map(Option::is_some).collect();
        let rows = self.rows.entry((relation, given.clone())).or_insert_with(|| {
            let key = |row: &[u32]| {
                row.iter().zip(&given).filter(|(_, is_given)| **is_given).map(|(&value, _)| value).collect()
            };
            let table = self.subject.evaluation().database.table(relation);
            (0..table.len()).rev().map(|row| (key(table.row(row)), row as u32)).collect()
        });
        rows.get(&values.iter().flatten().copied().collect::<Vec<_>>()).map(|&row| (relation, row))
    }
}

fn leaf(relation: usize, values: Vec<Option<u32>>, reason: Reason) -> Step {
    Step { relation, values, reason, premises: Vec::new() }
}
