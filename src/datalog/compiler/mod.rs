//! From the text of rule files to a checked [`Program`].

mod check;
mod error;
mod lexer;
mod metadata;
mod parser;
pub mod plan;
pub mod program;
pub mod strata;
pub mod syntax;
#[cfg(test)]
mod tests;
mod types;

pub use check::compile;
pub use error::RuleError;
pub use error::suggestion;
pub use program::Program;
