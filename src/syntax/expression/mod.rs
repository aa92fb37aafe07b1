//! One tree for XPath 1.0, XPath 2.0 and XQuery 1.0.

mod binding;
mod budget;
mod grammar;
mod parse;
mod plain_path;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;

pub use parse::{MAX_MODULE_TERMS, Parsed, parse, parse_module};
pub use tree::{Axis, Expanded, Expr, Kind, Name, Start, Test, is_atomic};
