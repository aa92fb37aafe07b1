//! One clause in ascent's syntax. Every cell is a `u32`.
//!
//! What the file derives is a relation of ascent. What it only reads is searched in place, by a generator or a
//! condition, since each further relation of ascent adds much code to every stratum that it occurs in.

use super::super::compiler::Program;
use super::super::compiler::clause::{Aggregator, Argument, Atom, Clause, Literal, Value};
use super::super::compiler::plan::{Order, order};
use super::super::compiler::strata::Recursion;
use super::super::compiler::types::Type;

pub struct Writer<'a> {
    program: &'a Program,
    recursion: &'a Recursion,
    clause: &'a Clause,
    /// By variable: the Rust expression for its value, once it is bound.
    cells: Vec<Option<String>>,
    /// The number of fresh Rust names generated so far.
    spares: usize,
}

impl<'a> Writer<'a> {
    pub fn new(program: &'a Program, recursion: &'a Recursion, clause: &'a Clause) -> Self {
        Writer { program, recursion, clause, cells: vec![None; clause.variables], spares: 0 }
    }

    pub fn write(mut self) -> String {
        // Recursive atoms go first, so that each semi-naive round starts from the delta.
        let body = &self.clause.body;
        let recursive: Vec<_> = (0..body.len()).filter(|&at| self.is_recursive(&body[at])).take(2).collect();
        let Order { literals, witness } = order(self.clause, &recursive, &self.program.relations);
        let (mut items, mut rest) = (Vec::new(), &literals[..]);
        while let Some((literal, later)) = rest.split_first() {
            let is_witness = literals.len() - rest.len() >= witness;
            let tests = later.iter().take_while(|it| is_witness && self.is_test_after(it, literal)).count();
            match literal {
                Literal::Holds(atom) if self.needs_one_tuple(atom, &later[tests..]) => {
                    items.push(self.exists(atom, &later[..tests]));
                    rest = &later[tests..];
                }
                _ => {
                    items.push(self.literal(literal));
                    rest = later;
                }
            }
        }
        // `if true` stops ascent from emitting the first join in both orders, which only helps a recursive rule.
        if recursive.is_empty() {
            items.iter_mut().for_each(|item| *item += ", if true");
        }
        let needs = self.clause.needs().filter(|&it| is_finished(self.program, self.file(), it));
        let tests = Vec::from_iter(needs.map(|it| format!("{}.len() > 0", name_of(self.program, it))));
        items.splice(..0, (!tests.is_empty()).then(|| format!("if {}", tests.join(" && "))));
        format!("{} <-- {};\n", joined(&self.clause.heads, |head| self.head(head)), items.join(", "))
    }

    fn is_recursive(&self, literal: &Literal) -> bool {
        literal.atom().is_some_and(|atom| self.recursion.feeds_back(atom, self.clause))
    }

    fn file(&self) -> usize {
        self.program.relations[self.clause.heads[0].relation].file
    }

    fn is_finished(&self, atom: &Atom) -> bool {
        is_finished(self.program, self.file(), atom.relation)
    }

    fn is_on_demand(&self, atom: &Atom) -> bool {
        self.program.relations[atom.relation].on_demand.is_some()
    }

    fn is_lattice(&self, atom: &Atom) -> bool {
        self.program.relations[atom.relation].lattice && !self.is_finished(atom)
    }

    /// Whether `literal` is a plain Rust condition, with no table look-up, once `earlier` has bound its variables.
    fn is_test_after(&self, literal: &Literal, earlier: &Literal) -> bool {
        let is_bound = |variable: usize| self.cells[variable].is_some() || earlier.binds().contains(&variable);
        match literal {
            Literal::Holds(atom) | Literal::Not(atom) => self.is_on_demand(atom) && atom.variables().all(is_bound),
            other => matches!(other, Literal::If(_)),
        }
    }

    /// Whether the atom is only an existence test: it has unbound columns, which neither `later` nor the heads use.
    fn needs_one_tuple(&self, atom: &Atom, later: &[&Literal]) -> bool {
        let fresh: Vec<_> = atom.variables().filter(|&it| self.cells[it].is_none()).collect();
        let mut used = later.iter().flat_map(|it| [it.reads(), it.binds()].concat());
        let is_used = used.any(|it| fresh.contains(&it))
            || self.clause.heads.iter().flat_map(Atom::variables).any(|it| fresh.contains(&it));
        let repeats = (1..fresh.len()).any(|at| fresh[..at].contains(&fresh[at]));
        let is_plain =
            !self.is_on_demand(atom) && !self.is_lattice(atom) && !self.recursion.feeds_back(atom, self.clause);
        is_plain && !is_used && !repeats && (!fresh.is_empty() || atom.arguments.contains(&Argument::Any))
    }

    /// Writes an existence test, as an aggregate that stops at the first tuple which passes `tests`.
    fn exists(&mut self, atom: &Atom, tests: &[&Literal]) -> String {
        let fresh: Vec<_> = atom.variables().filter(|&it| self.cells[it].is_none()).collect();
        if self.is_finished(atom) {
            let (rows, row, _) = self.search(atom);
            let tests = self.conjunction(tests);
            return format!("if {rows}.any(|{row}| true{tests})");
        }
        let (pattern, names) = (self.pattern(atom), fresh.iter().map(|it| format!("v{it},")).collect::<String>());
        let (tests, kinds) = (self.conjunction(tests), "&u32,".repeat(fresh.len()));
        format!("agg () = (any(|({names}): ({kinds})| true{tests}))({names}) in {pattern}")
    }

    /// The conditions of `tests`, each after an `&&`.
    fn conjunction(&mut self, tests: &[&Literal]) -> String {
        tests.iter().map(|literal| format!(" && {}", &self.literal(literal)["if ".len()..])).collect()
    }

    fn literal(&mut self, literal: &Literal) -> String {
        match literal {
            Literal::Holds(atom) if self.is_on_demand(atom) => self.asked(atom),
            Literal::Not(atom) if self.is_on_demand(atom) => format!("if !on_demand.any({})", self.question(atom)),
            Literal::Holds(atom) if self.is_finished(atom) => {
                let is_test = atom.variables().all(|it| self.cells[it].is_some());
                let (rows, row, tests) = self.search(atom);
                if is_test { format!("if {rows}.next().is_some()") } else { format!("for {row} in {rows}{tests}") }
            }
            Literal::Not(atom) if self.is_finished(atom) => format!("if {}.next().is_none()", self.search(atom).0),
            Literal::Holds(atom) => self.pattern(atom),
            Literal::Not(atom) => format!("!{}", self.pattern(atom)),
            Literal::If(condition) => format!("if {} != 0", self.value(condition)),
            Literal::Let(variable, value) => {
                let (value, (name, test)) = (self.value(value), self.result(*variable, ""));
                format!("let {name} = {value}, if {name} != NO_VALUE{test}")
            }
            Literal::For(variable, set) => {
                let (set, (name, test)) = (self.value(set), self.result(*variable, ""));
                format!("for {name} in Set({set}).elements(){test}")
            }
            Literal::Aggregate { result, function, over, atom } => self.aggregate(*result, *function, *over, atom),
        }
    }

    fn aggregate(&mut self, result: usize, function: Aggregator, over: Option<usize>, atom: &Atom) -> String {
        let column = over.and_then(|over| atom.arguments.iter().position(|it| *it == Argument::Variable(over)));
        let is_number = column.is_some_and(|at| self.program.relations[atom.relation].columns[at].kind == Type::Number);
        let aggregator = match function {
            Aggregator::Min | Aggregator::Max if is_number => {
                format!("(extreme(symbols, {}))", function == Aggregator::Min)
            }
            _ => function.name().to_owned(),
        };
        let search = self.is_finished(atom).then(|| self.search(atom).0);
        let pattern = if search.is_none() { self.pattern(atom) } else { String::new() };
        let (name, test) = self.result(result, if function == Aggregator::Count { " as u32" } else { "" });
        match search {
            Some(rows) => {
                let cell = column.map(|at| format!("&row[{at}],")).unwrap_or_default();
                format!("for {name} in {aggregator}({rows}.map(|row| ({cell}))){test}")
            }
            None => format!("agg {name} = {aggregator}({}) in {pattern}{test}", joined(over, |it| format!("v{it}"))),
        }
    }

    /// For an atom of a finished relation: the iterator over its rows, the pattern that binds one of them, and the
    /// equality tests for a repeated variable.
    fn search(&mut self, atom: &Atom) -> (String, String, String) {
        let known: Vec<_> = atom.arguments.iter().map(|&argument| self.known(argument)).collect();
        let columns: u64 = known.iter().enumerate().filter(|(_, it)| it.is_some()).map(|(at, _)| 1 << at).sum();
        let mut tests = String::new();
        let row = joined(atom.arguments.iter().zip(&known), |(argument, known)| match *argument {
            Argument::Variable(variable) if known.is_none() => {
                let (name, test) = self.result(variable, "");
                tests += &test;
                name
            }
            _ => "_".to_owned(),
        });
        let (name, arity) = (name_of(self.program, atom.relation), known.len());
        let key = joined(known, |cell| cell.unwrap_or("0".to_owned()));
        (format!("{name}.matching::<{columns}, {arity}>([{key}])"), format!("&[{row}]"), tests)
    }

    /// Writes a positive atom of an on-demand relation, as a call of `on_demand`.
    fn asked(&mut self, atom: &Atom) -> String {
        let question = self.question(atom);
        if atom.variables().all(|it| self.cells[it].is_some()) {
            return format!("if on_demand.any({question})");
        }
        let names = joined(&atom.arguments, |argument| match *argument {
            Argument::Variable(variable) if self.cells[variable].is_none() => self.result(variable, "").0,
            _ => "_".to_owned(),
        });
        format!("for [{names}] in on_demand.pairs({question})")
    }

    fn question(&self, atom: &Atom) -> String {
        let known = joined(&atom.arguments, |it| self.known(*it).map_or("None".to_owned(), |it| format!("Some({it})")));
        let repeats = atom.arguments[0] == atom.arguments[1] && atom.arguments[0] != Argument::Any;
        format!("{}, [{known}], {repeats}", atom.relation)
    }

    /// Writes the atom, followed by equality tests for a repeated variable and for a lattice's value, which cannot be
    /// an index key.
    fn pattern(&mut self, atom: &Atom) -> String {
        let (mut tests, before) = (String::new(), self.cells.clone());
        let arguments = joined(atom.arguments.iter().enumerate(), |(at, &argument)| {
            let is_set = self.is_lattice(atom) && at + 1 == atom.arguments.len();
            match argument {
                Argument::Any => "_".to_owned(),
                Argument::Constant(cell) => format!("{cell}u32"),
                // ascent chooses the order of a join only between plain variables.
                Argument::Variable(it) if !is_set && before[it] == Some(format!("v{it}.clone()")) => format!("v{it}"),
                Argument::Variable(it) if !is_set && before[it].is_some() => before[it].clone().unwrap_or_default(),
                Argument::Variable(variable) => {
                    let (name, test) = self.result(variable, "");
                    tests += &test;
                    name
                }
            }
        });
        format!("{}({arguments}){tests}", name_of(self.program, atom.relation))
    }

    /// Returns the Rust name to bind for a variable and, if the variable is already bound, an equality test. `suffix`
    /// converts the bound value to a `u32`.
    fn result(&mut self, variable: usize, suffix: &str) -> (String, String) {
        let Some(known) = &self.cells[variable] else {
            // Some variables are bound by reference and some by value.
            let cell = format!("v{variable}.clone(){suffix}");
            self.cells[variable] = Some(if suffix.is_empty() { cell } else { format!("({cell})") });
            return (format!("v{variable}"), String::new());
        };
        self.spares += 1;
        (format!("again{}", self.spares), format!(", if (again{}.clone(){suffix}) == {known}", self.spares))
    }

    fn head(&self, atom: &Atom) -> String {
        let cells: Vec<_> = atom.arguments.iter().filter_map(|&it| self.known(it)).collect();
        format!("{}({})", name_of(self.program, atom.relation), cells.join(", "))
    }

    fn known(&self, argument: Argument) -> Option<String> {
        match argument {
            Argument::Any => None,
            Argument::Constant(cell) => Some(format!("{cell}u32")),
            Argument::Variable(variable) => self.cells[variable].clone(),
        }
    }

    fn value(&self, value: &Value) -> String {
        match value {
            Value::Constant(cell) => format!("{cell}u32"),
            Value::Variable(variable) => self.cells[*variable].clone().expect("the order binds it first"),
            Value::Apply(function, operands) => {
                let operands = joined(0..3, |at| operands.get(at).map_or("0".to_owned(), |it| self.value(it)));
                format!("apply::<{{ Function::{function:?} as usize }}>(symbols, [{operands}])")
            }
        }
    }
}

/// Whether the relation is stored, and complete before the file runs.
pub fn is_finished(program: &Program, file: usize, relation: usize) -> bool {
    let relation = &program.relations[relation];
    relation.on_demand.is_none() && (relation.file != file || relation.parameter.is_some())
}

/// The Rust name of a relation. Its index makes the name unique, and never a keyword.
pub fn name_of(program: &Program, relation: usize) -> String {
    format!("{}_{relation}", program.relations[relation].name.replace('.', "_"))
}

pub fn joined<T>(items: impl IntoIterator<Item = T>, write: impl FnMut(T) -> String) -> String {
    items.into_iter().map(write).collect::<Vec<_>>().join(", ")
}
