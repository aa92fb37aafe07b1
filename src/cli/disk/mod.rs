//! The local file system.

mod folders;
mod loader;
mod paths;

pub use folders::{Folder, folder_of, list_ahead};
pub use loader::{Disk, beside, read_text, stdin};
pub use paths::{absolute, canonical, canonical_file, identity, repository_of, shown};
