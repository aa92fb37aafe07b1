//! The model and the graph as relations. It states what the process is, never what is wrong with it.

mod accesses;
mod comparisons;
mod components;
mod conversations;
mod elements;
pub mod estate;
mod expressions;
mod extraction;
mod filters;
mod imports;
mod inputs;
mod interfaces;
mod links;
mod maps;
mod markup;
mod names;
mod namesakes;
mod numbering;
mod on_demand;
mod overlaps;
mod parallel;
mod paths;
mod schemas;
mod structure;
mod unfinished;
mod wiring;

pub use extraction::{UNTRACKED, extract, show_maps};
pub use numbering::Numbering;
pub use on_demand::GraphRelations;
pub use paths::Paths;
