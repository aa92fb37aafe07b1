//! A file's text and its one XML tree, and one expression tree for XPath and XQuery. It knows nothing of BPEL.

mod comments;
mod element;
mod error;
pub mod expression;
mod prefixes;
mod search;
mod secrets;
mod source;
mod spelling;
mod symbol;
mod written;
mod xml;

pub use comments::{Comment, comments};
pub use element::{Element, Extent, Node, QName, is_ncname};
pub use error::InputError;
pub use prefixes::Prefixes;
pub use search::contains;
pub use secrets::{without_any_of, without_secrets};
pub use source::{Position, Source, Span};
pub use spelling::{is_slip, nearest, nearest_field};
pub use symbol::Symbol;
pub use written::{Whereabouts, Written};
pub use xml::{MAX_FILE_BYTES, Xml, decode, may_be_damaged_xml, root_name, source_of, unmarked};
