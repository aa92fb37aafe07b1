//! How the model reaches files. It does no input or output of its own.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::syntax::{InputError, Source};

pub trait Loader: Send + Sync {
    fn read(&self, file: &Path) -> Result<Source, InputError>;

    /// The file that the user has mapped a location to, or why that file is missing. None if no mapping applies.
    fn mapped(&self, location: &str) -> Option<Result<PathBuf, String>>;

    /// The WSDL files beside a process that does not locate its definitions. One with the process's name comes first.
    fn beside(&self, process: &Path) -> Vec<PathBuf>;

    /// What to call a file in a finding.
    fn name(&self, file: &Path) -> String {
        file.display().to_string()
    }

    /// The canonical path of a file, or None if there is none. Without one path per file, cyclic imports would not end.
    fn file(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// Sorted by name.
    fn entries(&self, _folder: &Path) -> Arc<[Entry]> {
        Arc::default()
    }

    fn home(&self, process: &Path) -> Home {
        Home { process: process.to_owned(), checkout: None, given: Vec::new(), is_assumed: true }
    }
}

pub struct Entry {
    pub name: OsString,
    pub kind: EntryKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EntryKind {
    File,
    Folder,
    /// A symbolic link. A search does not enter one, since it may lead out of the checkout.
    Link,
    /// A pipe, a socket or a device.
    Special,
}

/// Where a process lies, in the paths that [`Loader::file`] gives.
pub struct Home {
    pub process: PathBuf,
    /// The root of its Git checkout.
    pub checkout: Option<PathBuf>,
    /// The folders that the user has named.
    pub given: Vec<PathBuf>,
    /// The process was given as text and its path is assumed, so a file that is not found from here may well exist.
    pub is_assumed: bool,
}

impl Home {
    /// Outside a checkout, this holds for every folder.
    pub fn is_in_checkout(&self, folder: &Path) -> bool {
        self.checkout.as_ref().is_none_or(|root| folder.starts_with(root))
    }
}
