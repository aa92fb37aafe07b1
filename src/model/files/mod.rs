//! Finds and reads the files around a process: its project, and what its locations lead to.

mod addresses;
mod branches;
mod cache;
mod checkout;
mod contents;
mod declarations;
mod deployable;
mod deployed;
mod document;
pub mod formats;
mod layout;
mod library;
mod loader;
mod located;
mod locations;
mod memo;
pub mod netbeans;
mod project;

pub use addresses::{Address, without_servers};
pub use branches::referred_projects;
pub use contents::{DefinitionsKind, Import, Listed, Section, digest, kind_of_component};
pub use declarations::Attributes;
pub use deployable::{Deployable, UNREADABLE};
pub use document::{Document, Loaded};
pub use layout::{as_path, folder_of, is_build_folder, joined, project_folder, project_root, steps};
pub use library::Library;
pub use loader::{Entry, EntryKind, Home, Loader};
pub use located::{Expected, Located, Unresolved};
pub use locations::Locator;
pub use memo::Memo;
pub use project::{End, Project, ProjectKind, wires};
