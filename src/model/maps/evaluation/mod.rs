//! Runs a map on the schemas of its arguments, in place of their data: an abstract interpretation.
//!
//! Every branch is taken and every loop runs once. A value is a list of pieces, each of which stands for any number of
//! like items.

mod building;
mod control;
mod evaluator;
mod fields;
mod functions;
mod paths;
mod pieces;
mod result;
mod start;
mod templates;
mod terms;

pub use fields::{Schemas, Typed};
pub use start::{Given, evaluate};
