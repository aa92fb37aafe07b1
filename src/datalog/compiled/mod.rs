//! Runs the files that `build.rs` has written as ascent programs.

mod aggregators;
mod provider;
mod relations;
mod views;

use super::database::{Database, OnDemandRelations};
use super::table::LazyTable;

#[allow(unused, clippy::all, reason = "generated from the rule files")]
mod generated {
    use ascent::aggregators::{count, max, min};

    use super::aggregators::{any, extreme, union};
    use super::provider::stored;
    use crate::datalog::compiler::functions::Function;
    use crate::datalog::compiler::types::NO_VALUE;
    use crate::datalog::operations::apply;
    use crate::datalog::table::LazyTable;
    use crate::datalog::{Database, OnDemandRelations, Set};

    include!(concat!(env!("OUT_DIR"), "/programs.rs"));
}

/// Derives the public relations and the findings of one file, and returns each relation with its table.
type Derive = fn(&Database<'_>, &dyn OnDemandRelations) -> Vec<(usize, LazyTable)>;

/// Whether the file has been compiled. The interpreter runs the others.
pub fn has(file: usize) -> bool {
    generated::FILES.get(file).is_some_and(Option::is_some)
}

/// Runs a compiled file on a database that holds its inputs.
pub fn run(file: usize, database: &mut Database<'_>, on_demand: &dyn OnDemandRelations) {
    let derive = generated::FILES[file].expect("the file has been compiled");
    for (relation, table) in derive(database, on_demand).into_iter().filter(|(_, table)| table.len() > 0) {
        database.tables[relation] = table;
    }
}
