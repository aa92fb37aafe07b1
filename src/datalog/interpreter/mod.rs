//! The back end for the rules that are not compiled.
//!
//! It is semi-naive one tuple at a time: each new tuple is joined, through indexes, with all that is known.

mod plan;
mod run;

pub use plan::Plan;
pub use run::{Derivations, Interpreter, Runaway};
