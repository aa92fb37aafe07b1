//! The rule language: one parser and checker, a back end that writes ascent, and one that interprets.
//!
//! Nothing here knows BPEL. `build.rs` includes [`compiler`] and `codegen/` by path.

pub mod compiled;
pub mod compiler;
mod database;
pub mod interpreter;
mod operations;
mod parameters;
mod set;
mod symbols;
mod table;

pub use database::{Database, OnDemandRelations};
pub use set::Set;
