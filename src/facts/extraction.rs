//! Fills the input relations, topic by topic.

use super::inputs::Inputs;
use super::numbering::Numbering;
use super::paths::Paths;
use crate::datalog::Database;
use crate::xcfg::{NodeId, Order, Tracking, Xcfg};

/// The index of `untracked`, which every analysis that tracks decisions reads.
pub const UNTRACKED: usize = Inputs::UNTRACKED;

/// Whether any of the wanted relations is about maps, or about reads, which maps narrow.
pub fn show_maps(wanted: &[bool]) -> bool {
    let of_maps = Inputs::ALL_MAPS.filter(|&it| it != Inputs::MEDIATOR);
    of_maps.chain([Inputs::READ, Inputs::USES, Inputs::ACCESS, Inputs::MANNER]).any(|it| wanted[it])
}

/// Fills the input relations for which `wanted` is true. Returns the tables that explain the ids in them, and the
/// first node at which precision was dropped.
pub fn extract<'g>(
    graph: &'g Xcfg<'g>,
    order: &Order<'_>,
    tracking: &Tracking,
    wanted: &[bool],
    database: &mut Database<'_>,
) -> (Paths, Numbering<'g>, Option<NodeId>) {
    let (paths, numbering) = (Paths::new(graph), Numbering::new(graph.process, graph.visible().len()));
    let mut inputs = Inputs { graph, numbering: &numbering, wanted, database, first_loss: None };
    inputs.add_structure();
    inputs.add_links();
    inputs.add_variables(&paths);
    inputs.add_accesses(&paths);
    inputs.add_paths(&paths);
    inputs.add_schemas(&paths);
    inputs.add_channels();
    inputs.add_interfaces();
    inputs.add_filters();
    inputs.add_wiring(tracking);
    inputs.add_comparisons(&paths);
    inputs.add_parallelism(order);
    inputs.add_markup();
    inputs.add_elements();
    inputs.add_expressions();
    inputs.add_evaluation(&paths);
    inputs.add_names();
    inputs.add_imports();
    inputs.add_components();
    inputs.add_maps(&paths);
    let first_loss = inputs.first_loss;
    (paths, numbering, first_loss)
}
