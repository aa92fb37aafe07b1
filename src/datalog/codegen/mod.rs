//! The back end for `build.rs`: Rust source for the inputs of a program, and one ascent program for each file.
//!
//! Every value is a `u32`, except that a set column is a `Set`.

mod clause;

use std::collections::BTreeSet;

use clause::Writer;

use super::compiler::Program;
use super::compiler::program::Relation;
use super::compiler::strata::Recursion;
use super::compiler::syntax::{Atom, Clause, Type};

/// A constant for each input relation, and a typed method for each that is stored.
/// The module that includes this defines `Inputs` and gives each id type a name.
pub fn inputs(program: &Program) -> String {
    let mut items = String::new();
    for (index, relation) in program.relations_of(0) {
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
    format!("impl Inputs<'_, '_> {{\n{items}}}\n")
}

/// `UNITS`: for each file, a function that derives its relations from a database that holds its inputs.
pub fn units(program: &Program) -> String {
    let recursion = Recursion::of(program);
    let functions: String = (0..program.units.len()).map(|unit| unit_function(program, &recursion, unit)).collect();
    let names = joined(0..program.units.len(), |unit| format!("unit_{unit}"));
    format!("{functions}pub const UNITS: &[fn(&mut Database<'_>, &dyn Oracle)] = &[{names}];\n")
}

fn unit_function(program: &Program, recursion: &Recursion, index: usize) -> String {
    let unit = &program.units[index];
    let is_constant = |head: &Atom| head.arguments.iter().all(|argument| program.constant(argument).is_some());
    let (facts, clauses): (Vec<&Clause>, Vec<_>) =
        unit.clauses.iter().partition(|clause| clause.body.is_empty() && clause.heads.iter().all(is_constant));
    let (mut items, mut stores, mut copied) = (String::new(), String::new(), BTreeSet::new());
    for clause in clauses {
        items += &Writer::new(program, index, &mut copied).clause(clause, recursion);
    }
    for input in copied {
        let relation = &program.relations[input];
        let tuple = per_column(relation, |at| format!("row[{at}],"), |at| format!("Set(row[{at}]),"));
        let rows = format!("database.table({input}).rows().map(|row| ({tuple})).collect()");
        items += &format!("relation {} = {rows};\n", signature(relation));
    }
    for (id, relation) in program.relations_of(index) {
        let stated = facts.iter().flat_map(|fact| &fact.heads).filter(|head| head.relation == id);
        let row = |head: &Atom| {
            head.arguments.iter().flat_map(|it| program.constant(it)).map(|it| format!("{it},")).collect()
        };
        let rows = joined(stated.map(row).collect::<BTreeSet<String>>(), |row| format!("({row})"));
        let start = if rows.is_empty() { String::new() } else { format!(" = vec![{rows}]") };
        items +=
            &format!("{} {}{start};\n", if relation.lattice { "lattice" } else { "relation" }, signature(relation));
        if relation.public || relation.role.is_some() {
            let row = per_column(relation, |at| format!("tuple.{at},"), |at| format!("tuple.{at}.0,"));
            stores += &format!("for tuple in &derived.r_{} {{ database.insert({id}, &[{row}]); }}\n", relation.name);
        }
    }
    let body =
        if index == 0 { String::new() } else { format!("let derived = ascent::ascent_run! {{\n{items}}};\n{stores}") };
    format!("// {}\nfn unit_{index}(database: &mut Database<'_>, oracle: &dyn Oracle) {{\n{body}}}\n", unit.path)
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
