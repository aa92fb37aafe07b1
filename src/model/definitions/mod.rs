//! What the WSDL and the schemas around a process define. Every qualified name is resolved here.

mod component;
mod conventions;
mod gather;
mod load;
mod lookup;
mod outline;
mod outlines;
mod simple;
mod typing;
mod wsdl;

pub use component::{Component, Components, Rank, Site};
pub use conventions::Conventions;
pub use gather::gather;
pub use load::{Load, Outcome};
pub use lookup::{Absence, Definitions, agreed};
pub use outline::{Occurs, Outline};
pub use outlines::Outlines;
pub use simple::BUILT_IN_TYPES;
pub use typing::{Typing, Typings};
pub use wsdl::Alias;
