//! Formulas of CTL and LTL about one process.

mod names;
mod parser;
mod tree;

pub use names::Names;
pub use parser::parse;

pub use tree::Connective;
pub use tree::Formula;
pub use tree::Logic;
pub use tree::Quantifier;
pub use tree::Temporal;
