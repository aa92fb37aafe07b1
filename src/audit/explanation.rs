//! The derivation of a tuple, as a tree down to the facts.

use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::Analysis;
use crate::datalog::compiler::syntax::{Aggregator, Atom, Expr, Literal};
use crate::datalog::interpreter::{Stratum, variables};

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
    /// The clause on this line of the relation's file.
    Clause(usize),
    /// It has been derived further up.
    Repeated,
    /// No tuple fits.
    Absent,
    /// The count, the least or the greatest of the tuples that fit is this value of that column.
    Aggregate(&'static str, u32, Option<usize>),
    /// This many steps of a recursion are left out, down to its one premise.
    Folded(usize),
}

/// A relation, and a row of it.
type Row = (usize, u32);

enum Premise {
    Row(Row),
    Leaf(Step),
}

/// Needs an analysis that remembered its derivations.
pub fn explain(analysis: &Analysis<'_>, relation: usize, tuple: &[u32]) -> Step {
    let mut explainer = Explainer { analysis, shown: FxHashSet::default(), rows: FxHashMap::default() };
    let values: Vec<_> = tuple.iter().copied().map(Some).collect();
    match explainer.row_of(relation, &values) {
        Some(row) => explainer.tree(row, 0),
        None => leaf(relation, values, Reason::Fact),
    }
}

struct Explainer<'a> {
    analysis: &'a Analysis<'a>,
    shown: FxHashSet<Row>,
    /// For each relation and choice of columns, the earliest row with each set of values there.
    rows: FxHashMap<(usize, Vec<bool>), FxHashMap<Vec<u32>, u32>>,
}

impl Explainer<'_> {
    /// `run` counts the recursive steps that have led here.
    fn tree(&mut self, row: Row, run: usize) -> Step {
        let values = self.analysis.database.table(row.0).row(row.1 as usize).iter().copied().map(Some).collect();
        let Some(&(clause, _)) = self.analysis.derivations.get(&row) else { return leaf(row.0, values, Reason::Fact) };
        if !self.shown.insert(row) {
            return leaf(row.0, values, Reason::Repeated);
        }
        if run >= MAX_CHAIN
            && let Some((steps, base)) = self.base_of(row)
        {
            return Step { premises: vec![self.tree(base, run + steps)], ..leaf(row.0, values, Reason::Folded(steps)) };
        }
        let program = self.analysis.rules.in_full();
        let line = program.units[program.relations[row.0].unit].clauses[clause].heads[0].line;
        let premises = self.premises_of(row).into_iter().map(|premise| match premise {
            Premise::Row(premise) => self.tree(premise, if self.is_recursive(row, premise) { run + 1 } else { 0 }),
            Premise::Leaf(step) => step,
        });
        Step { premises: premises.collect(), ..leaf(row.0, values, Reason::Clause(line)) }
    }

    /// Follows the last recursive premise of each step. Returns how many there are, and the row at which they end.
    fn base_of(&mut self, start: Row) -> Option<(usize, Row)> {
        let (mut row, mut passed) = (start, FxHashSet::from_iter([start]));
        while let Some(next) = self.last_recursive_premise(row).filter(|&next| passed.insert(next)) {
            row = next;
        }
        (row != start).then_some((passed.len() - 1, row))
    }

    fn last_recursive_premise(&mut self, row: Row) -> Option<Row> {
        self.premises_of(row).into_iter().rev().find_map(|premise| match premise {
            Premise::Row(premise) if self.is_recursive(row, premise) => Some(premise),
            _ => None,
        })
    }

    fn is_recursive(&self, row: Row, premise: Row) -> bool {
        let (rules, relations) = (self.analysis.rules, &self.analysis.rules.in_full().relations);
        let strata = &rules.plan(relations[row.0].unit).strata;
        let has = |stratum: &Stratum, relation| {
            stratum.incremental.iter().flat_map(|it| &it.heads).any(|head| head.0 == relation)
        };
        strata.iter().any(|stratum| has(stratum, row.0) && has(stratum, premise.0))
    }

    fn premises_of(&mut self, row: Row) -> Vec<Premise> {
        let (analysis, mut premises) = (self.analysis, Vec::new());
        let (program, Some((clause, values))) = (&analysis.rules.in_full(), analysis.derivations.get(&row)) else {
            return premises;
        };
        let clause = &program.units[program.relations[row.0].unit].clauses[*clause];
        let names = variables(clause);
        let value_of = |name: &str| names.iter().position(|&known| known == name).map(|at| values[at]);
        let filled = |atom: &Atom, local: Option<&str>| -> Vec<_> {
            let value = |argument: &Expr| match argument {
                Expr::Variable(name) => value_of(name).filter(|_| local != Some(name)),
                other => program.constant(other),
            };
            atom.arguments.iter().map(value).collect()
        };
        for literal in &clause.body {
            let (atom, reason) = match literal {
                Literal::Holds(atom) => (atom, Reason::Fact),
                Literal::Not(atom) => (atom, Reason::Absent),
                Literal::Aggregate { result, function, atom } => {
                    (atom, aggregate(function, atom, value_of(result).unwrap_or_default()))
                }
                Literal::If { .. } | Literal::For { .. } => continue,
            };
            let local = if let Literal::Aggregate { function, .. } = literal { function.variable() } else { None };
            let mut values = filled(atom, local);
            if let Reason::Aggregate(_, extreme, Some(column)) = reason {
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
        let values = &values[..values.len() - usize::from(self.analysis.rules.in_full().relations[relation].lattice)];
        let given: Vec<_> = values.iter().map(Option::is_some).collect();
        let rows = self.rows.entry((relation, given.clone())).or_insert_with(|| {
            let key = |row: &[u32]| {
                row.iter().zip(&given).filter(|(_, is_given)| **is_given).map(|(&value, _)| value).collect()
            };
            let table = self.analysis.database.table(relation);
            (0..table.len()).rev().map(|row| (key(table.row(row)), row as u32)).collect()
        });
        rows.get(&values.iter().flatten().copied().collect::<Vec<_>>()).map(|&row| (relation, row))
    }
}

fn aggregate(function: &Aggregator, atom: &Atom, result: u32) -> Reason {
    let column = function.variable().and_then(|local| atom.arguments.iter().position(|it| it.variables() == [local]));
    let name = match function {
        Aggregator::Count => "count",
        Aggregator::Min(_) => "min",
        Aggregator::Max(_) => "max",
    };
    Reason::Aggregate(name, result, column)
}

fn leaf(relation: usize, values: Vec<Option<u32>>, reason: Reason) -> Step {
    Step { relation, values, reason, premises: Vec::new() }
}
