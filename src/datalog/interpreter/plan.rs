//! Turns the clauses of one file into joins over numbered variables, grouped in strata.

use petgraph::graph::{DiGraph, NodeIndex};

use crate::datalog::compiler::Program;
use crate::datalog::compiler::plan::{binds, joined_from};
use crate::datalog::compiler::syntax::{Aggregator, Atom, Clause, Expr, Literal};

/// The strata of a file, each after those that it reads.
pub struct Plan {
    pub unit: usize,
    pub strata: Vec<Stratum>,
}

/// Clauses that depend on each other.
pub struct Stratum {
    /// Each clause, to run once over everything.
    pub whole: Vec<Join>,
    /// Each clause for each of its recursive atoms, which comes first and is given one new tuple.
    pub incremental: Vec<Join>,
}

pub struct Join {
    pub clause: usize,
    pub variables: usize,
    pub steps: Vec<Step>,
    pub heads: Vec<(usize, Vec<Value>)>,
}

pub enum Step {
    Each(Pattern),
    None(Pattern),
    If(Value),
    For(Slot, Value),
    /// Counts the matches, or takes the least or the greatest value of the last variable.
    Aggregate(Slot, Pattern, Option<Extreme>),
}

#[derive(Clone, Copy)]
pub enum Extreme {
    Min,
    Max,
}

pub struct Pattern {
    pub relation: usize,
    pub slots: Vec<Slot>,
    /// The columns whose values are known beforehand.
    pub known: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Any,
    Constant(u32),
    Bind(usize),
    Check(usize),
}

pub enum Value {
    Constant(u32),
    Variable(usize),
    Apply(Operation, Vec<Value>),
}

pub type Operation = fn(&[u32]) -> u32;

impl Plan {
    pub fn new(program: &Program, unit: usize) -> Self {
        let clauses = &program.units[unit].clauses;
        let derives =
            |clause: usize, atom: &Atom| clauses[clause].heads.iter().any(|head| head.relation == atom.relation);
        let mut needs = DiGraph::<(), ()>::new();
        let nodes: Vec<NodeIndex> = clauses.iter().map(|_| needs.add_node(())).collect();
        for (user, clause) in clauses.iter().enumerate() {
            for atom in clause.body.iter().filter_map(Literal::atom) {
                needs.extend_with_edges(
                    (0..clauses.len()).filter(|&it| derives(it, atom)).map(|it| (nodes[user], nodes[it])),
                );
            }
        }
        let stratum = |members: Vec<NodeIndex>| {
            let mut members: Vec<_> = members.into_iter().map(NodeIndex::index).collect();
            members.sort();
            let mut stratum = Stratum { whole: Vec::new(), incremental: Vec::new() };
            for &index in &members {
                let join = |first| Planner::new(program, &clauses[index]).join(index, first);
                stratum.whole.push(join(None));
                let is_recursive = |&at: &usize| matches!(&clauses[index].body[at], Literal::Holds(atom) if members.iter().any(|&it| derives(it, atom)));
                stratum.incremental.extend((0..clauses[index].body.len()).filter(is_recursive).map(Some).map(join));
            }
            stratum
        };
        Plan { unit, strata: petgraph::algo::kosaraju_scc(&needs).into_iter().map(stratum).collect() }
    }
}

/// The names of a clause's variables. The number of each is its place here.
pub fn variables(clause: &Clause) -> Vec<&str> {
    let mut names = Vec::new();
    for name in clause.body.iter().flat_map(binds) {
        names.extend((!names.contains(&name)).then_some(name));
    }
    names
}

struct Planner<'a> {
    program: &'a Program,
    clause: &'a Clause,
    names: Vec<&'a str>,
    bound: Vec<&'a str>,
}

impl<'a> Planner<'a> {
    fn new(program: &'a Program, clause: &'a Clause) -> Self {
        Planner { program, clause, names: variables(clause), bound: Vec::new() }
    }

    fn join(mut self, clause: usize, first: Option<usize>) -> Join {
        let ordered = joined_from(first.unwrap_or(0), &self.clause.body, &self.program.relations);
        let steps = ordered.into_iter().map(|literal| self.step(literal)).collect();
        let head = |atom: &Atom| (atom.relation, atom.arguments.iter().map(|it| self.value(it)).collect());
        // One more variable is for an aggregate to range over.
        Join { clause, variables: self.names.len() + 1, steps, heads: self.clause.heads.iter().map(head).collect() }
    }

    fn step(&mut self, literal: &'a Literal) -> Step {
        match literal {
            Literal::Holds(atom) => Step::Each(self.pattern(atom, None)),
            Literal::Not(atom) => Step::None(self.pattern(atom, None)),
            Literal::If { condition, .. } => Step::If(self.value(condition)),
            Literal::For { variable, set, .. } => Step::For(self.slot(variable), self.value(set)),
            Literal::Aggregate { result, function, atom } => {
                let extreme = match function {
                    Aggregator::Count => None,
                    Aggregator::Min(_) => Some(Extreme::Min),
                    Aggregator::Max(_) => Some(Extreme::Max),
                };
                let pattern = self.pattern(atom, function.variable());
                Step::Aggregate(self.slot(result), pattern, extreme)
            }
        }
    }

    fn pattern(&mut self, atom: &'a Atom, local: Option<&str>) -> Pattern {
        let mut slots: Vec<Slot> = Vec::new();
        for argument in &atom.arguments {
            let spare = self.names.len();
            slots.push(match argument {
                Expr::Variable(name) if local == Some(name) && slots.contains(&Slot::Bind(spare)) => Slot::Check(spare),
                Expr::Variable(name) if local == Some(name) => Slot::Bind(spare),
                Expr::Variable(name) => self.slot(name),
                other => self.program.constant(other).map_or(Slot::Any, Slot::Constant),
            });
        }
        let is_known = |&column: &usize| match slots[column] {
            Slot::Check(variable) => !slots.contains(&Slot::Bind(variable)),
            slot => matches!(slot, Slot::Constant(_)),
        };
        // The value of a lattice changes, so no index may hold it.
        let columns = slots.len() - usize::from(self.program.relations[atom.relation].lattice);
        Pattern { relation: atom.relation, known: (0..columns).filter(is_known).collect(), slots }
    }

    fn slot(&mut self, name: &'a str) -> Slot {
        if self.bound.contains(&name) {
            return Slot::Check(self.number(name));
        }
        self.bound.push(name);
        Slot::Bind(self.number(name))
    }

    fn number(&self, name: &str) -> usize {
        self.names.iter().position(|&known| known == name).expect("the checker finds every unbound variable")
    }

    fn value(&self, expression: &Expr) -> Value {
        let apply = |name: &str, operands: Vec<&Expr>| {
            Value::Apply(super::operations::named(name), operands.into_iter().map(|it| self.value(it)).collect())
        };
        match expression {
            Expr::Variable(name) => Value::Variable(self.number(name)),
            Expr::Call(name, arguments) => apply(name, arguments.iter().collect()),
            Expr::Not(inner) => apply("!", vec![inner]),
            Expr::Binary(operator, left, right) => apply(operator, vec![left, right]),
            other => Value::Constant(self.program.constant(other).expect("the checker collects every constant")),
        }
    }
}
