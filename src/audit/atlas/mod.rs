//! The atlas: an estate's components, calls and resources as plain data, and the impact queries on it.

mod charting;
pub mod impact;
mod parts;
pub mod target;

pub use parts::{Atlas, Call, Component, Composite, Site, Unresolved};
