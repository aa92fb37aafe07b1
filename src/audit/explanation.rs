//! The derivation of a tuple, as a tree down to the facts.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::subject::Subject;
use crate::datalog::compiler::Span;
use crate::datalog::compiler::clause::{Aggregator, Argument, Atom, Literal};

/// After this many steps, a recursion is folded down to its base.
const MAX_CHAIN: usize = 2;

/// A node of the derivation tree: one tuple, and its premises.
pub struct Step {
    pub relation: usize,
    /// None for a wildcard column.
    pub values: Vec<Option<u32>>,
    pub reason: Reason,
    pub premises: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    Fact,
    /// Derived by the clause at this span.
    Clause(Span),
    /// Already derived higher up in the tree.
    Repeated,
    /// A negated atom: no tuple matches.
    Absent,
    /// An aggregate over the matching tuples: the function, its result, and the column that gives the result's type.
    Aggregate(Aggregator, u32, Option<usize>),
    /// This many recursive steps are omitted. The only premise is the base of the recursion.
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
    /// The rows already shown in the current tree.
    shown: FxHashSet<Row>,
    /// Indices, by relation and set of bound columns. Each maps the bound values to the earliest matching row.
    rows: FxHashMap<(usize, Vec<bool>), FxHashMap<Vec<u32>, u32>>,
    /// Memoises `base_of`: for a row, the number of recursive steps to its base, and that base.
    bases: FxHashMap<Row, (usize, Row)>,
}

impl<'a> Explainer<'a> {
    /// The subject must have been evaluated with `BackEnd::Explaining`.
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

    /// `run` counts the consecutive recursive steps above this row.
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
                // Lattice values can be cyclic. The base then depends on `start`, so it is not cached.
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

    /// The earliest matching row, whose derivation cannot depend on a later one. A lattice is matched on its key only.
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
