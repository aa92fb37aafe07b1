//! The descriptors of an estate as relations.

mod cycles;
mod inputs;
mod policies;
mod settings;
mod structure;

pub use cycles::{ON_CALL_CYCLE, add_cycles};
pub use inputs::{ANALYSED, NODE_COMPONENT};
pub use structure::extract;
