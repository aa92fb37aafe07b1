//! How the model reaches files. It does no input or output of its own.

use std::path::{Path, PathBuf};

use crate::syntax::{InputError, Source};

pub trait Loader: Send + Sync {
    fn read(&self, file: &Path) -> Result<Source, InputError>;

    /// The file that the user has put in place of a location, or why that is not there.
    fn mapped(&self, location: &str) -> Option<Result<PathBuf, String>>;

    /// The WSDL files beside a process, for one that does not say where its definitions are. Its namesake comes first.
    fn beside(&self, process: &Path) -> Vec<PathBuf>;

    /// What to call a file in a finding.
    fn name(&self, file: &Path) -> String {
        file.display().to_string()
    }

    /// None unless a file is there. One file must always get the same path, or cyclic imports would not end.
    fn file(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    fn entries(&self, _folder: &Path) -> Vec<Entry> {
        Vec::new()
    }

    fn home(&self, process: &Path) -> Home {
        Home { process: process.to_owned(), checkout: None, given: Vec::new(), is_assumed: true }
    }
}

pub struct Entry {
    pub name: String,
    /// False for a link to one, which may lead out of the checkout.
    pub is_folder: bool,
}

/// Where a process lies, in the paths that [`Loader::file`] gives.
pub struct Home {
    pub process: PathBuf,
    /// The root of its Git checkout.
    pub checkout: Option<PathBuf>,
    /// The folders that the user has named.
    pub given: Vec<PathBuf>,
    /// It came as a text, so a file that is not found from here may well exist.
    pub is_assumed: bool,
}
