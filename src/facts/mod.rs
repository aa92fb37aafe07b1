//! The graph as relations. It states what the process is, never what is wrong with it.

mod accesses;
mod conversations;
mod documents;
mod inputs;
mod links;
mod markup;
mod oracle;
mod parallel;
mod paths;
mod schemas;
mod structure;
mod wiring;

pub use documents::Documents;
pub use oracle::GraphOracle;
pub use paths::Paths;

use crate::datalog::Database;
use crate::xcfg::{Order, Tracking, Xcfg};
use inputs::Inputs;

/// The relation that every analysis reads which tracks decisions.
pub const UNTRACKED: usize = Inputs::UNTRACKED;

/// Fills the input relations for which `wanted` is true, and returns the paths and elements that they speak of.
pub fn extract(
    graph: &Xcfg<'_>,
    order: &Order<'_>,
    tracking: &Tracking,
    wanted: &[bool],
    database: &mut Database<'_>,
) -> (Paths, Documents) {
    let mut inputs = Inputs { graph, wanted, database };
    let paths = Paths::new(graph);
    inputs.add_structure();
    inputs.add_links();
    inputs.add_variables(&paths);
    inputs.add_accesses(&paths);
    inputs.add_paths(&paths);
    inputs.add_schemas(&paths);
    inputs.add_channels();
    inputs.add_wiring(tracking);
    inputs.add_parallelism(order);
    let documents = inputs.add_markup();
    (paths, documents)
}
