//! One file for each output format.

pub mod automaton;
pub mod comparison;
pub mod derivation;
pub mod dot;
pub mod experiment;
pub mod facts;
pub mod github;
pub mod graph_json;
pub mod html;
pub mod json;
pub mod lineage;
mod network;
pub mod picture;
pub mod plot;
pub mod reference;
pub mod rule_error;
pub mod sarif;
pub mod short;
pub mod summary;
pub mod text;
mod trace;
pub mod verdicts;
mod wording;
mod worst;
pub use wording::counted;
pub use wording::printable;
