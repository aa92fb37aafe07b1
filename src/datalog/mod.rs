//! The rule language: one parser and checker, a back end that writes ascent, and what compiled rules need to run.
//!
//! Nothing here knows BPEL. `build.rs` includes [`compiler`] and `codegen.rs` by path.

pub mod compiler;
mod database;
mod set;

pub use database::{Database, Oracle};
pub use set::Set;
