//! Reads processes and their imports from the local file system, and from nowhere else.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folders::{Folder, folder_of};
use super::paths::{absolute, canonical, canonical_file, repository_of, shown};
use crate::model::formats::is_one_of;
use crate::model::{Entry, Home, Loader, as_path};
use crate::sorting::Arrange;
use crate::syntax::{self, InputError, MAX_FILE_BYTES, Source};

const MAX_KEPT_BYTES: usize = 1 << 20;

pub struct Disk {
    /// The import map: location prefixes, each with the file or folder that replaces it.
    pub mappings: Vec<(String, PathBuf)>,
    /// The folders that the user has named, in their canonical form.
    pub given: Vec<PathBuf>,
    pub base: Option<PathBuf>,
}

impl Loader for Disk {
    fn read(&self, path: &Path) -> Result<Source, InputError> {
        read_text(path)
    }

    /// The longest matching prefix wins.
    fn mapped(&self, location: &str) -> Option<Result<PathBuf, String>> {
        let fitting =
            self.mappings.iter().filter_map(|(prefix, target)| Some((location.strip_prefix(prefix)?, target)));
        let (rest, target) = fitting.min_by_key(|(rest, _)| rest.len())?;
        let path = if rest.is_empty() { target.clone() } else { target.join(as_path(rest).trim_start_matches('/')) };
        Some(self.file(&path).ok_or_else(|| format!("not found at {}, where the import map puts it", shown(&path))))
    }

    fn beside(&self, process: &Path) -> Vec<PathBuf> {
        let mut files: Vec<_> = beside(process, "wsdl").into_iter().filter_map(|file| canonical(&file)).collect();
        files.arrange_by_key(|file| (file.file_stem() != process.file_stem(), file.clone()));
        files
    }

    fn name(&self, path: &Path) -> String {
        shown(self.base.as_ref().and_then(|base| path.strip_prefix(base).ok()).unwrap_or(path))
    }

    fn file(&self, path: &Path) -> Option<PathBuf> {
        canonical_file(path)
    }

    fn entries(&self, folder: &Path) -> Arc<[Entry]> {
        entries(folder)
    }

    fn home(&self, process: &Path) -> Home {
        let (absolute, given) = (absolute(process), self.given.clone());
        Home { checkout: repository_of(folder_of(&absolute)), process: absolute, given, is_assumed: process == stdin() }
    }
}

/// The path that stands for standard input.
pub fn stdin() -> &'static Path {
    Path::new("-")
}

pub fn read_text(path: &Path) -> Result<Source, InputError> {
    thread_local! {
        /// Decoding copies the bytes, so one buffer serves for every file.
        static BYTES: RefCell<Vec<u8>> = RefCell::default();
    }
    BYTES.with_borrow_mut(|bytes| {
        let mut read = || {
            let file: Box<dyn Read> = if path == stdin() { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
            file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(bytes)
        };
        let source = read().map_err(|error| InputError::unreadable(&error)).and_then(|_| syntax::decode(bytes));
        bytes.clear();
        bytes.shrink_to(MAX_KEPT_BYTES);
        source
    })
}

/// The files with this extension in the same folder as `file`, sorted by name.
pub fn beside(file: &Path, extension: &str) -> Vec<PathBuf> {
    let (folder, entries) = (folder_of(file), entries(folder_of(file)));
    let named = entries.iter().filter(|entry| is_one_of(entry.name.as_ref(), &[extension]));
    named.map(|entry| folder.join(&entry.name)).filter(|file| canonical_file(file).is_some()).collect()
}

fn entries(folder: &Path) -> Arc<[Entry]> {
    Folder::at(folder).and_then(|folder| folder.entries().ok()).unwrap_or_default()
}
