//! The local file system.

mod loader;
mod paths;

pub use loader::{Disk, beside, read_text, stdin};
pub use paths::{absolute, canonical, folder_of, has_extension, identity, repository_of, shown};
