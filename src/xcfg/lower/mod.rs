//! Lowers a process to its graph, in one walk that appends nodes to the end of a path.

mod activities;
mod builder;
mod choices;
mod compensation;
mod faults;
mod links;
mod parallel;
mod scopes;
mod state;

pub use builder::lower;
