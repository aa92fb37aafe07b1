//! What expressions read, and what can be known of their value.

mod atom;
mod condition;
mod constant;
mod environment;
mod functions;
pub mod lexical;
mod mentions;
pub mod script;
mod stated;
mod walker;

pub use atom::{Atom, Subject, exceeds, finite_number};
pub use condition::{condition, join_condition};
pub use constant::{XPathType as ValueSort, constant, is_read};
pub use environment::Environment;
pub use mentions::variables_in;
pub use stated::{Expression, Flaw, Language, PREDECLARED};
pub use walker::Walker;
