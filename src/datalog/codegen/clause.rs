//! One clause in ascent's syntax.
//!
//! ascent holds the relations that a file derives. Those of other files are read where they lie, through indexes that
//! all files share, since copying and indexing them for each file would cost more than the rules do.

use std::collections::{BTreeSet, HashSet};

use super::super::compiler::Program;
use super::super::compiler::plan::joined_from;
use super::super::compiler::strata::Recursion;
use super::super::compiler::syntax::{Aggregator, Atom, Clause, Expr, Literal, Type};
use super::joined;

pub struct Writer<'a> {
    program: &'a Program,
    unit: usize,
    /// The relations of other files of which ascent needs a copy.
    copied: &'a mut BTreeSet<usize>,
    bound: HashSet<&'a str>,
}

/// Where the tuples of an atom are.
#[derive(Clone, Copy)]
enum Home {
    Ascent,
    Database,
    Oracle,
}

impl<'a> Writer<'a> {
    pub fn new(program: &'a Program, unit: usize, copied: &'a mut BTreeSet<usize>) -> Self {
        Writer { program, unit, copied, bound: HashSet::new() }
    }

    pub fn clause(mut self, clause: &'a Clause, recursion: &Recursion) -> String {
        let is_recursive = |&at: &usize| clause.body[at].atom().is_some_and(|it| recursion.passes_through(clause, it));
        // Each round must start from the new tuples. With several sources of those, ascent has to choose, which it
        // does between the first two atoms.
        let (literals, left_to_ascent) = match (0..clause.body.len()).filter(is_recursive).collect::<Vec<_>>()[..] {
            [] => (joined_from(0, &clause.body, &self.program.relations), 0),
            [only] => (joined_from(only, &clause.body, &self.program.relations), 0),
            _ => (clause.body.iter().collect(), 2),
        };
        let body = joined(literals.into_iter().enumerate(), |(at, literal)| self.literal(literal, at < left_to_ascent));
        let heads =
            joined(&clause.heads, |head| format!("r_{}({})", head.name, joined(&head.arguments, |it| self.value(it))));
        if body.is_empty() { format!("{heads};\n") } else { format!("{heads} <-- {body};\n") }
    }

    fn home(&mut self, atom: &Atom, wants_copy: bool) -> Home {
        let relation = &self.program.relations[atom.relation];
        match relation.on_demand {
            Some(_) => Home::Oracle,
            None if relation.unit == self.unit => Home::Ascent,
            None if wants_copy => {
                self.copied.insert(atom.relation);
                Home::Ascent
            }
            None => Home::Database,
        }
    }

    fn literal(&mut self, literal: &'a Literal, wants_copy: bool) -> String {
        match literal {
            Literal::Holds(atom) => {
                let code = match self.home(atom, wants_copy) {
                    Home::Ascent => self.stored(atom, None),
                    Home::Database => self.look_up(atom),
                    Home::Oracle => self.ask(atom),
                };
                self.bound.extend(atom.variables());
                code
            }
            Literal::Not(atom) => match self.home(atom, false) {
                Home::Ascent => format!("!{}", self.stored(atom, None)),
                Home::Database => format!("if {}.next().is_none()", self.matches(atom, None)),
                Home::Oracle => format!("if !{}", self.query("any", atom, None)),
            },
            Literal::If { condition, .. } => format!("if {}", self.value(condition)),
            Literal::For { variable, set, .. } => {
                self.bound.insert(variable);
                format!("for v_{variable} in {}.elements()", self.value(set))
            }
            Literal::Aggregate { result, function, atom } => {
                let code = match self.home(atom, false) {
                    Home::Ascent => self.aggregate(result, function, atom),
                    Home::Database => fold(result, function, atom, &self.matches(atom, function.variable())),
                    Home::Oracle => {
                        fold(result, function, atom, &(self.query("pairs", atom, function.variable()) + ".into_iter()"))
                    }
                };
                self.bound.insert(result);
                code
            }
        }
    }

    fn is_known(&self, argument: &Expr, local: Option<&str>) -> bool {
        match argument {
            Expr::Variable(name) => self.bound.contains(name.as_str()) && local != Some(name),
            other => *other != Expr::Wildcard,
        }
    }

    fn is_set(&self, atom: &Atom, column: usize) -> bool {
        matches!(self.program.relations[atom.relation].columns[column], Type::Set(_))
    }

    /// An iterator over the rows of the database that fit the atom.
    fn matches(&self, atom: &Atom, local: Option<&str>) -> String {
        let (mut columns, mut filters) = (0, String::new());
        let key = joined(atom.arguments.iter().enumerate(), |(at, argument)| {
            if self.is_known(argument, local) {
                columns |= 1 << at;
                return self.value(argument) + if self.is_set(atom, at) { ".0" } else { "" };
            }
            if let Some(first) = atom.arguments[..at].iter().position(|it| it == argument && *it != Expr::Wildcard) {
                filters += &format!(".filter(|row| row[{first}] == row[{at}])");
            }
            "0".to_owned()
        });
        format!("database.table({}).matching::<{columns}, {}>([{key}]){filters}", atom.relation, atom.arguments.len())
    }

    fn look_up(&self, atom: &Atom) -> String {
        let (mut named, mut sets) = (self.bound.clone(), String::new());
        let pattern = joined(atom.arguments.iter().enumerate(), |(at, argument)| match argument {
            Expr::Variable(name) if !named.insert(name) => "_".to_owned(),
            Expr::Variable(name) if self.is_set(atom, at) => {
                sets += &format!(", let v_{name} = Set(handle_{name})");
                format!("handle_{name}")
            }
            Expr::Variable(name) => format!("v_{name}"),
            _ => "_".to_owned(),
        });
        if named.len() == self.bound.len() {
            format!("if {}.next().is_some()", self.matches(atom, None))
        } else {
            format!("for [{pattern}] in {}{sets}", self.matches(atom, None))
        }
    }

    /// An atom for ascent to join. The variable that an aggregate ranges over gets a name of its own, and so does
    /// a new variable's second appearance, which ascent cannot compare.
    fn stored(&self, atom: &Atom, local: Option<&str>) -> String {
        let mut tests = String::new();
        let arguments = joined(atom.arguments.iter().enumerate(), |(at, argument)| match argument {
            Expr::Wildcard => "_".to_owned(),
            Expr::Variable(name) if local == Some(name) => "each".to_owned(),
            Expr::Variable(name) if !self.bound.contains(name.as_str()) && atom.arguments[..at].contains(argument) => {
                tests += &format!(", if again_{at}_{name} == v_{name}");
                format!("again_{at}_{name}")
            }
            Expr::Variable(name) => format!("v_{name}"),
            constant => self.value(constant),
        });
        format!("r_{}({arguments}){tests}", atom.name)
    }

    fn aggregate(&self, result: &str, function: &Aggregator, atom: &Atom) -> String {
        let atom = self.stored(atom, function.variable());
        match function {
            Aggregator::Count => {
                format!("agg n_{result} = ascent::aggregators::count() in {atom}, let v_{result} = n_{result} as u32")
            }
            Aggregator::Min(_) => format!("agg v_{result} = ascent::aggregators::min(each) in {atom}"),
            Aggregator::Max(_) => format!("agg v_{result} = ascent::aggregators::max(each) in {atom}"),
        }
    }

    /// A call of the oracle, with the arguments that have a value.
    fn query(&self, method: &str, atom: &Atom, local: Option<&str>) -> String {
        let known = joined(&atom.arguments, |argument| match argument {
            Expr::Variable(name) if self.bound.contains(name.as_str()) && local != Some(name) => {
                format!("Some(v_{name}.clone())")
            }
            _ => "None".to_owned(),
        });
        let repeats = atom.arguments[0] == atom.arguments[1] && atom.arguments[0] != Expr::Wildcard;
        format!("oracle.{method}({}, [{known}], {repeats})", atom.relation)
    }

    fn ask(&self, atom: &Atom) -> String {
        let mut named = self.bound.clone();
        let pattern = joined(&atom.arguments, |argument| match argument {
            Expr::Variable(name) if named.insert(name) => format!("v_{name}"),
            _ => "_".to_owned(),
        });
        if named.len() == self.bound.len() {
            format!("if {}", self.query("any", atom, None))
        } else {
            format!("for [{pattern}] in {}", self.query("pairs", atom, None))
        }
    }

    fn value(&self, expression: &Expr) -> String {
        match expression {
            // ascent binds some variables by reference and some by value.
            Expr::Variable(name) => format!("v_{name}.clone()"),
            Expr::Number(_) | Expr::Text(_) => {
                format!("{}u32", self.program.constant(expression).expect("the checker collects every string"))
            }
            Expr::Call(name, arguments) => {
                format!("Set::{name}({})", joined(arguments, |argument| self.value(argument)))
            }
            Expr::Not(inner) => format!("!{}", self.value(inner)),
            Expr::Binary("+", left, right) => {
                format!("u32::saturating_add({}, {})", self.value(left), self.value(right))
            }
            Expr::Binary(operator, left, right) => format!("({} {operator} {})", self.value(left), self.value(right)),
            Expr::Wildcard => unreachable!("the checker allows `_` only in a body atom"),
        }
    }
}

/// An aggregate over an iterator of rows.
fn fold(result: &str, function: &Aggregator, atom: &Atom, rows: &str) -> String {
    let column = atom.arguments.iter().position(|it| it.variables().first().copied() == function.variable());
    let values = format!("{rows}.map(|row| row[{}])", column.unwrap_or_default());
    match function {
        Aggregator::Count => format!("let v_{result} = {rows}.count() as u32"),
        Aggregator::Min(_) => format!("if let Some(v_{result}) = {values}.min()"),
        Aggregator::Max(_) => format!("if let Some(v_{result}) = {values}.max()"),
    }
}
