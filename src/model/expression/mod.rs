//! What expressions read, and what can be known of their value.

mod condition;
mod constant;
mod environment;
mod functions;
pub mod lexical;
mod mentions;
pub mod script;
mod stated;
mod walker;

pub use condition::{Atom, condition, join_condition};
pub use constant::constant;
pub use environment::Environment;
pub use mentions::variables_in;
pub use stated::{Expression, Flaw, Language};
pub use walker::Walker;
