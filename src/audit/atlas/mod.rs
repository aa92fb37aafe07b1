//! Who calls whom and what they use, as plain data, and the questions that it answers.

mod charting;
pub mod impact;
mod parts;
pub mod target;

pub use parts::{Atlas, Call, Component, Composite, Site, Unresolved};
