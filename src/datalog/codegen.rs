//! The back end for `build.rs`: Rust source for the inputs of a program, and one ascent program for each file.
//!
//! Every value is a `u32`, except that a set column is a `Set`.

use std::collections::HashSet;

use super::compiler::Program;
use super::compiler::program::Relation;
use super::compiler::syntax::{Aggregator, Atom, Clause, Expr, Literal, Type};

/// A constant for each input relation, and a typed method for each that is stored.
/// The module that includes this defines `Inputs` and gives each id type a name.
pub fn inputs(program: &Program) -> String {
    let mut items = String::new();
    for (index, relation) in program.relations.iter().enumerate().filter(|(_, relation)| relation.unit == 0) {
        items += &format!("pub const {}: usize = {index};\n", relation.name.to_uppercase());
        if relation.on_demand.is_some() {
            continue;
        }
        let (parameters, values): (Vec<_>, Vec<_>) = (relation.columns.iter().enumerate())
            .map(|(at, column)| match column {
                Type::Text => (format!("c{at}: &str"), format!("self.database.intern(c{at})")),
                Type::Number => (format!("c{at}: u32"), format!("c{at}")),
                Type::Set(_) => (format!("c{at}: Set"), format!("c{at}.0")),
                Type::Id(name) if name == "Node" => (format!("c{at}: Node"), format!("self.rank(c{at})")),
                _ => (format!("c{at}: {column}"), format!("c{at}.0")),
            })
            .unzip();
        items += &format!(
            "pub fn {}(&mut self, {}) {{ if self.wants({index}) {{ let row = [{}]; self.database.insert({index}, &row); }} }}\n",
            relation.name,
            parameters.join(", "),
            values.join(", "),
        );
    }
    format!("impl Inputs<'_> {{\n{items}}}\n")
}

/// `UNITS`: for each file, a function that derives its relations from a database that holds its inputs.
pub fn units(program: &Program) -> String {
    let functions: String = (0..program.units.len()).map(|unit| unit_function(program, unit)).collect();
    let names = joined(0..program.units.len(), |unit| format!("unit_{unit}"));
    format!("{functions}pub const UNITS: &[fn(&mut Database, &dyn Oracle)] = &[{names}];\n")
}

fn unit_function(program: &Program, index: usize) -> String {
    let unit = &program.units[index];
    if unit.clauses.is_empty() {
        return format!("fn unit_{index}(_: &mut Database, _: &dyn Oracle) {{}}\n");
    }
    let (mut items, mut stores) = (String::new(), String::new());
    for &input in &unit.inputs {
        let relation = &program.relations[input];
        let tuple = per_column(relation, |at| format!("row[{at}],"), |at| format!("Set(row[{at}]),"));
        items += &format!(
            "relation {} = database.table({input}).rows().map(|row| ({tuple})).collect();\n",
            signature(relation)
        );
    }
    for (id, relation) in program.relations.iter().enumerate().filter(|(_, relation)| relation.unit == index) {
        items += &format!("{} {};\n", if relation.lattice { "lattice" } else { "relation" }, signature(relation));
        if relation.public || relation.role.is_some() {
            let row = per_column(relation, |at| format!("tuple.{at},"), |at| format!("tuple.{at}.0,"));
            stores += &format!("for tuple in &derived.r_{} {{ database.insert({id}, &[{row}]); }}\n", relation.name);
        }
    }
    for clause in &unit.clauses {
        items += &ClauseWriter { program, bound: HashSet::new() }.clause(clause);
    }
    format!(
        "// {}\nfn unit_{index}(database: &mut Database, oracle: &dyn Oracle) {{\n\
         let derived = ascent::ascent_run! {{\n{items}}};\n{stores}}}\n",
        unit.path
    )
}

fn signature(relation: &Relation) -> String {
    let columns =
        joined(&relation.columns, |column| if matches!(column, Type::Set(_)) { "Set" } else { "u32" }.to_owned());
    format!("r_{}({columns})", relation.name)
}

fn per_column(relation: &Relation, plain: impl Fn(usize) -> String, set: impl Fn(usize) -> String) -> String {
    let write = |(at, column): (usize, &Type)| if matches!(column, Type::Set(_)) { set(at) } else { plain(at) };
    relation.columns.iter().enumerate().map(write).collect()
}

fn joined<T>(items: impl IntoIterator<Item = T>, write: impl FnMut(T) -> String) -> String {
    items.into_iter().map(write).collect::<Vec<_>>().join(", ")
}

struct ClauseWriter<'a> {
    program: &'a Program,
    bound: HashSet<&'a str>,
}

impl<'a> ClauseWriter<'a> {
    fn clause(mut self, clause: &'a Clause) -> String {
        let body = joined(&clause.body, |literal| self.literal(literal));
        let heads =
            joined(&clause.heads, |head| format!("r_{}({})", head.name, joined(&head.arguments, |it| self.value(it))));
        if body.is_empty() { format!("{heads};\n") } else { format!("{heads} <-- {body};\n") }
    }

    fn literal(&mut self, literal: &'a Literal) -> String {
        let on_demand = literal.atom().is_some_and(|atom| self.program.relations[atom.relation].on_demand.is_some());
        match literal {
            Literal::Holds(atom) => {
                let code = if on_demand { self.ask(atom) } else { self.stored(atom, None) };
                self.bound.extend(atom.variables());
                code
            }
            Literal::Not(atom) if on_demand => format!("if !{}", self.query("any", atom, None)),
            Literal::Not(atom) => format!("!{}", self.stored(atom, None)),
            Literal::If { condition, .. } => format!("if {}", self.value(condition)),
            Literal::For { variable, set, .. } => {
                self.bound.insert(variable);
                format!("for v_{variable} in {}.elements()", self.value(set))
            }
            Literal::Aggregate { result, function, atom } => {
                let code = if on_demand {
                    self.ask_aggregate(result, function, atom)
                } else {
                    self.aggregate(result, function, atom)
                };
                self.bound.insert(result);
                code
            }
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

    fn ask_aggregate(&self, result: &str, function: &Aggregator, atom: &Atom) -> String {
        let pairs = self.query("pairs", atom, function.variable());
        let column = usize::from(atom.arguments[0].variables().first().copied() != function.variable());
        match function {
            Aggregator::Count => format!("let v_{result} = {pairs}.len() as u32"),
            Aggregator::Min(_) => format!("for v_{result} in {pairs}.iter().map(|pair| pair[{column}]).min()"),
            Aggregator::Max(_) => format!("for v_{result} in {pairs}.iter().map(|pair| pair[{column}]).max()"),
        }
    }

    fn value(&self, expression: &Expr) -> String {
        match expression {
            // ascent binds some variables by reference and some by value.
            Expr::Variable(name) => format!("v_{name}.clone()"),
            Expr::Number(number) => format!("{number}u32"),
            Expr::Text(text) => {
                let index = self.program.texts.iter().position(|known| known == text);
                format!("{}u32", index.expect("the checker collects every string"))
            }
            Expr::Call(name, arguments) => {
                format!("Set::{name}({})", joined(arguments, |argument| self.value(argument)))
            }
            Expr::Not(inner) => format!("!{}", self.value(inner)),
            Expr::Binary(operator, left, right) => format!("({} {operator} {})", self.value(left), self.value(right)),
            Expr::Wildcard => unreachable!("the checker allows `_` only in a body atom"),
        }
    }
}
