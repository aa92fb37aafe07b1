//! From the text of a rule file to its syntax.

mod clauses;
mod cursor;
mod items;

pub use items::parse;
