//! The process as an automaton with compensation (BVM), and questions about it.
//!
//! It works from the process model, apart from the graph and the rules, so that each can check the other.

pub mod automaton;
mod build;
mod check;
mod confirm;
pub mod formula;
mod monitors;
mod narrowing;
pub mod nusmv;
pub mod predicate;
mod run;
mod scheduling;
mod unknowns;
mod verify;

pub use check::{Limit, Search};
pub use confirm::confirm;
pub use verify::{Questions, Verdict, Verdicts};
