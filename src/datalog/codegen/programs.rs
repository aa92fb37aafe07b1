//! One ascent program for each file. ascent stratifies it, and runs each stratum to its fixed point.

use std::collections::{BTreeMap, BTreeSet};

use super::super::compiler::Program;
use super::super::compiler::clause::{Argument, Clause, Literal};
use super::super::compiler::strata::Recursion;
use super::clause::{Writer, is_finished, joined, name_of};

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
    let (mut locals, mut items, mut results) = (String::new(), String::new(), String::new());
    for index in BTreeSet::from_iter(stored) {
        let (relation, name) = (&program.relations[index], name_of(program, index));
        if is_finished(program, file, index) {
            locals += &format!("let {name} = database.table({index});\n");
            continue;
        }
        let insertion = match () {
            _ if relation.lattice => "Lattice",
            _ if has_distinct_rows(clauses, index, recursion) => "Distinct",
            _ => "Plain",
        };
        let arity = relation.columns.len();
        items += &format!("#[ds(stored: {arity}, {insertion})] relation {name}({});\n", "u32, ".repeat(arity));
        if relation.public || relation.role.is_some() {
            // ascent has no public way to reach the data structure behind a relation, so this names its field.
            results += &format!("({index}, derived.__{name}_ind_common.0), ");
        }
    }
    let (facts, rules): (Vec<_>, Vec<_>) = clauses.iter().partition(|clause| clause.body.is_empty());
    items += &tables(program, &facts);
    items.extend(rules.into_iter().map(|clause| Writer::new(program, recursion, clause).write()));
    let run = format!("let derived = ascent::ascent_run! {{\n{items}}};");
    let head = "pub fn derive(database: &Database<'_>, on_demand: &dyn OnDemandRelations) -> Vec<(usize, LazyTable)>";
    let function = format!("{head} {{\nlet symbols = &database.symbols;\n{locals}{run}\nvec![{results}]\n}}");
    format!("// {}\nmod file_{file} {{\nuse super::*;\n{function}\n}}\n", program.files[file].path)
}

/// Whether no tuple of the relation can be derived twice: it has one rule, whose head keeps all that the body finds.
fn has_distinct_rows(clauses: &[Clause], relation: usize, recursion: &Recursion) -> bool {
    let mut heads = clauses.iter().flat_map(|clause| clause.heads.iter().map(move |head| (clause, head)));
    let (Some((clause, head)), None) =
        (heads.find(|it| it.1.relation == relation), heads.find(|it| it.1.relation == relation))
    else {
        return false;
    };
    let is_kept = |variable: usize| head.variables().any(|it| it == variable);
    clause.body.iter().all(|literal| match literal {
        Literal::Holds(atom) => {
            !recursion.feeds_back(atom, clause)
                && !atom.arguments.contains(&Argument::Any)
                && atom.variables().all(is_kept)
        }
        Literal::For(variable, _) => is_kept(*variable),
        _ => true,
    })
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
