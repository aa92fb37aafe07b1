//! XML to one typed process model, with names resolved to declarations.
//!
//! Only this module knows XML, XPath, WSDL, versions and vendors.

mod access;
mod expression;
mod imports;
mod model;
mod read;
mod wsdl;
mod xml;

pub use access::*;
pub use expression::Atom;
pub use imports::{Imports, Loader};
pub use model::*;
pub use read::read_process;
pub use xml::{InputError, MAX_FILE_BYTES, decode};
