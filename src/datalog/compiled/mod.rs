//! Runs the files that `build.rs` has written as ascent programs.

mod aggregators;
mod provider;
mod relations;
mod views;

use super::database::{Database, Oracle};

#[allow(unused, clippy::all, reason = "generated from the rule files")]
mod generated {
    use ascent::aggregators::{count, max, min};

    use super::aggregators::{any, extreme, union};
    use super::provider::{derived, finished, private};
    use super::relations::{Lent, table_of};
    use crate::datalog::compiler::functions::Function;
    use crate::datalog::compiler::types::NO_VALUE;
    use crate::datalog::operations::apply;
    use crate::datalog::{Database, Oracle, Set};

    include!(concat!(env!("OUT_DIR"), "/programs.rs"));
}

/// Derives the public relations and the findings of one file, from a database that holds its inputs.
pub type Derive = fn(&mut Database<'_>, &dyn Oracle);

/// The compiled program of a file. None for a file that the interpreter runs.
pub fn of_file(file: usize) -> Option<Derive> {
    *generated::FILES.get(file)?
}
