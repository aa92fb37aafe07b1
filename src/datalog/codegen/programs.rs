//! One ascent program for each file. ascent stratifies it, and does its joins, negation, aggregates and lattices.

use std::collections::{BTreeMap, BTreeSet};

use super::super::compiler::Program;
use super::super::compiler::clause::{Argument, Clause};
use super::super::compiler::strata::Recursion;
use super::clause::{Writer, joined, name_of};

/// Generates a module for each of `files`, and the table `FILES` of their `derive` functions, indexed by file.
pub fn programs(program: &Program, files: &[usize]) -> String {
    let is_compiled = |file: &usize| files.contains(file) && !program.files[*file].clauses.is_empty();
    let (recursion, all) = (Recursion::of(program), 0..program.files.len());
    let modules: String = all.clone().filter(is_compiled).map(|file| module(program, &recursion, file)).collect();
    let entries =
        joined(all, |it| if is_compiled(&it) { format!("Some(file_{it}::derive)") } else { "None".to_owned() });
    format!("{modules}pub const FILES: &[Option<super::Derive>] = &[{entries}];\n")
}

/// With a module each, the files compile in parallel.
fn module(program: &Program, recursion: &Recursion, file: usize) -> String {
    let clauses = &program.files[file].clauses;
    let atoms = clauses.iter().flat_map(|clause| clause.atoms().chain(&clause.heads));
    let stored = atoms.map(|atom| atom.relation).filter(|&it| program.relations[it].on_demand.is_none());
    let (mut items, mut results) = (String::new(), String::new());
    for index in BTreeSet::from_iter(stored) {
        let (relation, name) = (&program.relations[index], name_of(program, index));
        let (arity, is_own) = (relation.columns.len(), relation.file == file && relation.parameter.is_none());
        let (is_kept, mut table) =
            (is_own && (relation.public || relation.role.is_some()), format!("derived.{name}.0"));
        if is_own && relation.lattice {
            items += &format!("lattice {name}({}Set);\n", "u32, ".repeat(arity - 1));
            let cells = joined(0..arity, |at| format!("row.{at}{}", if at + 1 == arity { " .0" } else { "" }));
            table = format!("table_of(derived.{name}.iter().map(|row| [{cells}]))");
        } else {
            let provider = if is_kept {
                "derived"
            } else if is_own {
                "private"
            } else {
                "finished"
            };
            items += &format!("#[ds({provider}: {arity}, {index})] relation {name}({});\n", "u32, ".repeat(arity));
        }
        if is_kept {
            results += &format!("database.tables[{index}] = {table}.into();\n");
        }
    }
    let (facts, rules): (Vec<_>, Vec<_>) = clauses.iter().partition(|clause| clause.body.is_empty());
    items += &tables(program, &facts);
    items.extend(rules.into_iter().map(|clause| Writer::new(program, recursion, clause).write()));
    let lend = "let (symbols, lent) = (&database.symbols, Lent::new(&mut database.tables));";
    let body = format!("{lend}\nlet derived = ascent::ascent_run! {{\n{items}}};\ndrop(lent);\n{results}");
    let function = format!("pub fn derive(database: &mut Database<'_>, oracle: &dyn Oracle) {{\n{body}}}");
    format!("// {}\nmod file_{file} {{\nuse super::*;\n{function}\n}}\n", program.files[file].path)
}

/// Writes the facts of each relation as one array, since a rule for each fact would be slow to compile.
fn tables(program: &Program, facts: &[&Clause]) -> String {
    let mut tables: BTreeMap<usize, Vec<Vec<u32>>> = BTreeMap::new();
    for head in facts.iter().flat_map(|clause| &clause.heads) {
        let cells =
            head.arguments.iter().filter_map(|it| if let Argument::Constant(cell) = it { Some(*cell) } else { None });
        tables.entry(head.relation).or_default().push(cells.collect());
    }
    let rule = |(relation, rows): (usize, Vec<Vec<u32>>)| {
        let (arity, cells) = (rows[0].len(), joined(0..rows[0].len(), |at| format!("c{at}")));
        format!("{}({cells}) <-- for &[{cells}] in <[[u32; {arity}]]>::iter(&{rows:?});\n", name_of(program, relation))
    };
    tables.into_iter().map(rule).collect()
}
