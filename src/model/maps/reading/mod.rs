//! From the text of a map to its definitions. XSLT is lowered to the same terms as XQuery.

mod file;
mod instructions;
mod module;
mod query;
mod stylesheet;
mod values;

pub use file::{MapFile, MapSort};
pub use module::{Global, MapFlaw, Module, Needed, Template};
