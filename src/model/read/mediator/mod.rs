//! Reads an Oracle mediator as a process: a pick over its operations, each with an `if` for every case of its routes.

mod data;
mod interfaces;
mod routes;

pub use data::Data;
pub use interfaces::Interfaces;
pub use routes::{Mediator, is_mediator};
