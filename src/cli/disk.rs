//! Reads processes and their imports from the local file system, and from nowhere else.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use crate::model::{Entry, Home, Loader, as_path};
use crate::syntax::{self, InputError, MAX_FILE_BYTES, Source};

pub struct Disk {
    /// Prefixes of locations, each with the file or folder that stands for it.
    pub mappings: Vec<(String, PathBuf)>,
    /// The folders that the user has named, in their canonical form.
    pub given: Vec<PathBuf>,
    pub base: Option<PathBuf>,
}

impl Loader for Disk {
    fn read(&self, path: &Path) -> Result<Source, InputError> {
        read_text(path)
    }

    /// The longest prefix that fits wins.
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
        path.is_file().then(|| canonical(path)).flatten()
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

/// As `fs::canonicalize`, which asks the system about each folder on the way each time. This remembers the folders.
pub fn canonical(path: &Path) -> Option<PathBuf> {
    static FOLDERS: LazyLock<Mutex<HashMap<PathBuf, PathBuf>>> = LazyLock::new(Mutex::default);
    if let Some(known) = FOLDERS.lock().ok()?.get(path) {
        return Some(known.clone());
    }
    let kind = path.symlink_metadata().ok()?;
    let resolved = match path.file_name().filter(|_| !kind.is_symlink() && cfg!(unix)) {
        Some(name) if path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()) => {
            canonical(folder_of(path))?.join(name)
        }
        _ => path.canonicalize().ok()?,
    };
    if kind.is_dir() {
        FOLDERS.lock().ok()?.insert(path.to_owned(), resolved.clone());
    }
    Some(resolved)
}

/// A path from the current folder, if it lies in that.
pub fn shown(path: &Path) -> String {
    static HERE: LazyLock<PathBuf> = LazyLock::new(|| Path::new(".").canonicalize().unwrap_or_default());
    path.strip_prefix(&*HERE).unwrap_or(path).display().to_string()
}

/// The files of this extension in the folder of a file, by name.
pub fn beside(file: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder_of(file)).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = entries.filter(|file| has_extension(file, extension) && file.is_file()).collect();
    files.sort();
    files
}

/// The root of the Git checkout that a path lies in.
pub fn repository_of(path: &Path) -> Option<PathBuf> {
    identity(path).ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned)
}

pub fn identity(path: &Path) -> PathBuf {
    canonical(path).unwrap_or_else(|| path.to_owned())
}

/// The path with its folder made canonical. The file itself may be a link, or absent.
pub fn absolute(file: &Path) -> PathBuf {
    identity(folder_of(file)).join(file.file_name().unwrap_or_default())
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
