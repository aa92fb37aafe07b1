//! The back end for `build.rs`: Rust source for the inputs of a program, and ascent programs for its files.
//!
//! Every value in a table is a `u32`. In a clause, that of a set column is wrapped in a `Set`.

mod clause;

use std::collections::{BTreeMap, BTreeSet};

use super::compiler::Program;
use super::compiler::strata::Recursion;
use super::compiler::syntax::{Literal, Type};
use clause::{Writer, joined};

/// A constant for each input relation and for the range of those of each file, and a typed method for each that is stored.
/// The module that includes this defines `Inputs` and gives each id type a name.
pub fn inputs(program: &Program) -> String {
    let mut items = String::new();
    for (unit, file) in program.units.iter().enumerate().filter(|(_, unit)| unit.is_schema()) {
        let topic = file.path.rsplit('/').next().unwrap_or_default().trim_end_matches(".dl").to_uppercase();
        let first = program.relations_of(unit).next().map_or(0, |(index, _)| index);
        let end = first + program.relations_of(unit).count();
        items += &format!("pub const ALL_{topic}: std::ops::Range<usize> = {first}..{end};\n");
    }
    for (index, relation) in program.relations.iter().enumerate().filter(|(_, it)| program.units[it.unit].is_schema()) {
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
            "pub fn {}(&mut self, {}) {{ if self.wants({index}) {{ let row = [{}]; self.database.table_mut({index}).insert(&row, false); }} }}\n",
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
    let names = joined(0..program.units.len(), |unit| format!("unit_{unit}::derive"));
    format!("{functions}pub const UNITS: &[fn(&mut Database<'_>, &dyn Oracle)] = &[{names}];\n")
}

/// One ascent program for each stratum of the file, after which its relations move to the database.
fn unit_function(program: &Program, recursion: &Recursion, index: usize) -> String {
    let (unit, strata) = (&program.units[index], strata(program, recursion, index));
    let mut body = String::new();
    for stratum in strata.values().collect::<BTreeSet<_>>() {
        let is_derived = |relation: usize| strata.get(&relation) == Some(stratum);
        let (mut items, mut stores) = (String::new(), String::new());
        for (id, relation) in program.relations_of(index).filter(|&(id, _)| is_derived(id)) {
            let (name, arity, columns) =
                (&relation.name, relation.columns.len(), joined(&relation.columns, |_| "u32".to_owned()));
            items += &format!("#[ds(provider: {arity}, {})] relation r_{name}({columns});\n", relation.lattice);
            stores += &format!("*database.table_mut({id}) = derived.__r_{name}_ind_common.0;\n");
        }
        let mut facts: BTreeMap<&str, Vec<Vec<u32>>> = BTreeMap::new();
        for clause in &unit.clauses {
            let mut heads: Vec<_> = clause.heads.iter().filter(|head| is_derived(head.relation)).collect();
            heads.retain(|head| {
                let row = head.arguments.iter().map(|it| program.constant(it)).collect::<Option<Vec<_>>>();
                row.filter(|_| clause.body.is_empty())
                    .map(|row| facts.entry(&head.name).or_default().push(row))
                    .is_none()
            });
            if !heads.is_empty() {
                items += &Writer::new(program, &is_derived).clause(&heads, &clause.body);
            }
        }
        // A rule for each fact would be slow to compile.
        for (name, rows) in facts {
            let (arity, values) = (rows[0].len(), joined(0..rows[0].len(), |at| format!("c{at}")));
            items += &format!("r_{name}({values}) <-- for &[{values}] in <[[u32; {arity}]]>::iter(&{rows:?});\n");
        }
        body += &format!("{{\nlet derived = ascent::ascent_run! {{\n{items}}};\n{stores}}}\n");
    }
    for (id, _) in program.relations_of(index).filter(|(_, relation)| !relation.public && relation.role.is_none()) {
        body += &format!("database.discard({id});\n");
    }
    // With a module each, the files compile in parallel.
    let function = format!("pub fn derive(database: &mut Database<'_>, oracle: &dyn Oracle) {{\n{body}}}");
    format!("// {}\nmod unit_{index} {{\nuse super::*;\n{function}\n}}\n", unit.path)
}

/// For each relation that the file derives, a number above those of all that it reads, unless they read it too.
fn strata(program: &Program, recursion: &Recursion, unit: usize) -> BTreeMap<usize, usize> {
    let clauses = &program.units[unit].clauses;
    let mut strata: BTreeMap<_, _> = clauses.iter().flat_map(|it| &it.heads).map(|head| (head.relation, 0)).collect();
    for clause in clauses.iter().cycle().take(clauses.len() * strata.len()) {
        for head in &clause.heads {
            let read = clause.body.iter().filter_map(Literal::atom).map(|atom| atom.relation);
            let least = read.filter_map(|it| Some(strata.get(&it)? + usize::from(!recursion.joins(head.relation, it))));
            strata.insert(head.relation, least.fold(strata[&head.relation], usize::max));
        }
    }
    strata
}
