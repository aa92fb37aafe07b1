//! XML to one typed process model, with names resolved to declarations.
//!
//! Only this module knows XML, XPath, WSDL, versions and vendors.

mod access;
pub mod catching;
mod conversation;
mod definitions;
pub mod edit;
mod expression;
mod fault;
mod formula;
mod link_sources;
pub mod markup;
mod model;
mod place;
mod profile;
mod read;
mod signature;
mod variable;
mod walk;
mod xml;

pub use access::*;
pub use catching::FaultClass;
pub use conversation::*;
pub use definitions::{Definitions, Document, Imports, Loader, Outline, Type};
pub use expression::Atom;
pub use fault::{Fault, Raiser};
pub use formula::Formula;
pub use link_sources::LinkSources;
pub use model::*;
pub use place::*;
pub use profile::Profile;
pub use read::{read_process, vocabulary};
pub use signature::signatures;
pub use variable::{Content, Origin, Variable};
pub use xml::{Comment, InputError, MAX_FILE_BYTES, comments, decode, source_of, unmarked};
