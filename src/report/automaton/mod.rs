//! The automaton in each format.

pub mod dot;
pub mod smv;
pub mod svg;
mod words;
