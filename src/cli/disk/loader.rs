//! Reads processes and their imports from the local file system, and from nowhere else.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::paths::{absolute, canonical, canonical_file, folder_of, has_extension, repository_of, shown};
use crate::model::{Entry, Home, Loader, as_path};
use crate::syntax::{self, InputError, MAX_FILE_BYTES, Source};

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
        files.sort_by_key(|file| (file.file_stem() != process.file_stem(), file.clone()));
        files
    }

    fn name(&self, path: &Path) -> String {
        shown(self.base.as_ref().and_then(|base| path.strip_prefix(base).ok()).unwrap_or(path))
    }

    fn file(&self, path: &Path) -> Option<PathBuf> {
        canonical_file(path)
    }

    fn entries(&self, folder: &Path) -> Vec<Entry> {
        let entry = |it: fs::DirEntry| {
            Some(Entry { is_folder: it.file_type().ok()?.is_dir(), name: it.file_name().into_string().ok()? })
        };
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(entry).collect()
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
    let read = || {
        let (file, size): (Box<dyn Read>, _) = match path == stdin() {
            true => (Box::new(io::stdin()), 0),
            false => {
                let file = File::open(path)?;
                let size = file.metadata()?.len();
                (Box::new(file), size)
            }
        };
        let mut bytes = Vec::with_capacity(MAX_FILE_BYTES.min(size as usize) + 1);
        file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    syntax::decode(&read().map_err(|error| InputError::unreadable(&error))?)
}

/// The files with this extension in the same folder as `file`, sorted by name.
pub fn beside(file: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder_of(file)).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = entries.filter(|file| has_extension(file, extension) && file.is_file()).collect();
    files.sort();
    files
}
