//! From the text of rule files to a checked [`Program`].

mod calls;
mod check;
pub mod clause;
mod error;
pub mod functions;
mod lexer;
mod lower;
mod metadata;
mod parser;
pub mod plan;
pub mod program;
pub mod roles;
mod scopes;
pub mod strata;
mod syntax;
#[cfg(test)]
mod tests;
pub mod types;

pub use check::{Source, compile, exports_anything};
pub use error::{RuleError, Span, suggestion};
pub use program::Program;
