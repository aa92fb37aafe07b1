//! One clause in ascent's syntax.
//!
//! ascent holds the relations that a stratum derives. Finished ones are read where they lie, in the database.

use std::collections::HashSet;

use super::super::compiler::Program;
use super::super::compiler::plan::{binds, joined_from};
use super::super::compiler::syntax::{Aggregator, Atom, Expr, Literal, Type};

pub struct Writer<'a> {
    program: &'a Program,
    /// Whether this stratum derives the relation.
    is_derived: &'a dyn Fn(usize) -> bool,
    bound: HashSet<&'a str>,
}

/// A literal in Rust.
enum Piece {
    /// An atom for ascent to join.
    Joined(String),
    /// A pattern, and an iterator for it.
    Each(String, String),
    Test(String),
}

impl<'a> Writer<'a> {
    pub fn new(program: &'a Program, is_derived: &'a dyn Fn(usize) -> bool) -> Self {
        Writer { program, is_derived, bound: HashSet::new() }
    }

    pub fn clause(mut self, heads: &[&Atom], body: &'a [Literal]) -> String {
        let literals = self.ordered(body);
        let mut pieces: Vec<_> = literals.iter().map(|literal| self.piece(literal)).collect();
        // What binds nothing for the heads needs to hold only once.
        let wanted: HashSet<_> = heads.iter().flat_map(|head| head.variables()).collect();
        let first_binding = |name: &&str| literals.iter().position(|literal| binds(literal).contains(name));
        let last_joined = pieces.iter().rposition(|piece| matches!(piece, Piece::Joined(_)));
        let needed = wanted.iter().filter_map(first_binding).chain(last_joined).max().map_or(0, |last| last + 1);
        let witness = pieces.drain(needed..).rev().fold("true".to_owned(), |rest, piece| match piece {
            Piece::Each(pattern, rows) => format!("{rows}.any(|{pattern}| {rest})"),
            Piece::Test(test) | Piece::Joined(test) => format!("({test} && {rest})"),
        });
        let body = joined(pieces.into_iter().chain([Piece::Test(witness)]), |piece| match piece {
            Piece::Joined(atom) => atom,
            Piece::Each(pattern, rows) => format!("for {pattern} in {rows}"),
            Piece::Test(test) => format!("if {test}"),
        });
        let head =
            |head: &&Atom| format!("r_{}({})", head.name, joined(0..head.arguments.len(), |at| self.cell(head, at)));
        format!("{} <-- if {}, {body};\n", joined(heads, head), self.has_tuples(&literals))
    }

    /// That none of the finished relations which the clause needs is empty.
    fn has_tuples(&self, literals: &[&Literal]) -> String {
        let needed =
            literals.iter().filter_map(|it| if let Literal::Holds(atom) = it { Some(atom.relation) } else { None });
        let finished = needed.filter(|&it| !(self.is_derived)(it) && self.program.relations[it].on_demand.is_none());
        finished.fold("true".to_owned(), |test, relation| format!("{test} && database.table({relation}).len() > 0"))
    }

    /// Each round must start from the new tuples, so what the stratum derives comes first.
    fn ordered(&self, body: &'a [Literal]) -> Vec<&'a Literal> {
        let is_derived = |literal: &&Literal| literal.atom().is_some_and(|atom| (self.is_derived)(atom.relation));
        match body.iter().filter(is_derived).count() {
            0 | 1 => {
                joined_from(body.iter().position(|it| is_derived(&it)).unwrap_or(0), body, &self.program.relations)
            }
            _ => body.iter().collect(),
        }
    }

    fn piece(&mut self, literal: &'a Literal) -> Piece {
        let piece = match literal {
            Literal::Holds(atom) if (self.is_derived)(atom.relation) => Piece::Joined(self.joined_atom(atom)),
            Literal::Holds(atom) if atom.variables().iter().all(|name| self.bound.contains(name)) => {
                Piece::Test(self.any(atom))
            }
            Literal::Holds(atom) => Piece::Each(self.pattern(atom), self.rows(atom, None)),
            Literal::Not(atom) => Piece::Test(format!("!{}", self.any(atom))),
            Literal::If { condition, .. } => Piece::Test(self.value(condition)),
            Literal::For { variable, set, .. } => {
                Piece::Each(format!("v_{variable}"), format!("{}.elements().into_iter()", self.set(set)))
            }
            Literal::Aggregate { result, function, atom } => {
                Piece::Each(format!("v_{result}"), self.aggregate(function, atom))
            }
        };
        self.bound.extend(binds(literal));
        piece
    }

    /// A new variable's second appearance gets a name of its own, since ascent cannot compare the two.
    fn joined_atom(&self, atom: &Atom) -> String {
        let mut tests = String::new();
        let arguments = joined(atom.arguments.iter().enumerate(), |(at, argument)| match argument {
            Expr::Wildcard => "_".to_owned(),
            Expr::Variable(name) if !self.bound.contains(name.as_str()) && atom.arguments[..at].contains(argument) => {
                tests += &format!(", if again_{at}_{name} == v_{name}");
                format!("again_{at}_{name}")
            }
            Expr::Variable(name) => format!("v_{name}"),
            constant => self.value(constant),
        });
        format!("r_{}({arguments}){tests}", atom.name)
    }

    fn pattern(&self, atom: &Atom) -> String {
        let mut named: HashSet<&str> = self.bound.clone();
        let names = joined(&atom.arguments, |argument| match argument {
            Expr::Variable(name) if named.insert(name) => format!("v_{name}"),
            _ => "_".to_owned(),
        });
        format!("[{names}]")
    }

    fn any(&self, atom: &Atom) -> String {
        match self.program.relations[atom.relation].on_demand {
            Some(_) => format!("oracle.any({})", self.question(atom, None)),
            None => format!("{}.next().is_some()", self.rows(atom, None)),
        }
    }

    /// An iterator over the finished rows that fit the atom. `local` is the variable that an aggregate ranges over.
    fn rows(&self, atom: &Atom, local: Option<&str>) -> String {
        if self.program.relations[atom.relation].on_demand.is_some() {
            return format!("oracle.pairs({}).into_iter()", self.question(atom, local));
        }
        let (mut columns, mut filters) = (0, String::new());
        let key = joined(atom.arguments.iter().enumerate(), |(at, argument)| {
            if self.is_known(argument, local) {
                columns |= 1 << at;
                return self.value(argument);
            }
            if let Some(first) = atom.arguments[..at].iter().position(|it| it == argument && *it != Expr::Wildcard) {
                filters += &format!(".filter(|row| row[{first}] == row[{at}])");
            }
            "0".to_owned()
        });
        format!("database.table({}).matching::<{columns}, {}>([{key}]){filters}", atom.relation, atom.arguments.len())
    }

    /// The arguments of a call of the oracle.
    fn question(&self, atom: &Atom, local: Option<&str>) -> String {
        let known = |it| if self.is_known(it, local) { format!("Some({})", self.value(it)) } else { "None".to_owned() };
        let repeats = atom.arguments[0] == atom.arguments[1] && atom.arguments[0] != Expr::Wildcard;
        format!("{}, [{}], {repeats}", atom.relation, joined(&atom.arguments, known))
    }

    fn aggregate(&self, function: &Aggregator, atom: &Atom) -> String {
        let rows = self.rows(atom, function.variable());
        let column = atom.arguments.iter().position(|it| it.variables().first().copied() == function.variable());
        let values = format!("{rows}.map(|row| row[{}])", column.unwrap_or_default());
        match function {
            Aggregator::Count => format!("std::iter::once({rows}.count() as u32)"),
            Aggregator::Min(_) => format!("{values}.min().into_iter()"),
            Aggregator::Max(_) => format!("{values}.max().into_iter()"),
        }
    }

    fn is_known(&self, argument: &Expr, local: Option<&str>) -> bool {
        match argument {
            Expr::Variable(name) => self.bound.contains(name.as_str()) && local != Some(name),
            other => *other != Expr::Wildcard,
        }
    }

    fn cell(&self, head: &Atom, at: usize) -> String {
        match self.program.relations[head.relation].columns[at] {
            Type::Set(_) => format!("{}.0", self.set(&head.arguments[at])),
            _ => self.value(&head.arguments[at]),
        }
    }

    /// A number or a truth. A set is its handle.
    fn value(&self, expression: &Expr) -> String {
        match expression {
            // Some variables are bound by reference and some by value.
            Expr::Variable(name) => format!("v_{name}.clone()"),
            Expr::Number(_) | Expr::Text(_) => {
                format!("{}u32", self.program.constant(expression).expect("the checker collects every string"))
            }
            Expr::Call(name, _) if name == "some" || name == "has" => self.set(expression),
            Expr::Call(..) | Expr::Binary("&" | "|" | "-", ..) => format!("{}.0", self.set(expression)),
            Expr::Not(inner) => format!("!{}", self.value(inner)),
            Expr::Binary("+", left, right) => {
                format!("u32::saturating_add({}, {})", self.value(left), self.value(right))
            }
            Expr::Binary(operator, left, right) => format!("({} {operator} {})", self.value(left), self.value(right)),
            Expr::Wildcard => unreachable!("the checker allows `_` only in a body atom"),
        }
    }

    /// A `Set`, or a call that asks something of one.
    fn set(&self, expression: &Expr) -> String {
        match expression {
            Expr::Call(name, arguments) => {
                let is_number = |at| matches!((name.as_str(), at), ("only" | "when", _) | ("has", 1));
                let argument = |(at, it)| if is_number(at) { self.value(it) } else { self.set(it) };
                format!("Set::{name}({})", joined(arguments.iter().enumerate(), argument))
            }
            Expr::Binary(operator, left, right) => format!("({} {operator} {})", self.set(left), self.set(right)),
            variable => format!("Set({})", self.value(variable)),
        }
    }
}

pub(super) fn joined<T>(items: impl IntoIterator<Item = T>, write: impl FnMut(T) -> String) -> String {
    items.into_iter().map(write).collect::<Vec<_>>().join(", ")
}
