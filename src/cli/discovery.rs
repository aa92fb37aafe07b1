//! Finds the files under the paths that the user gives.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::bpel::InputError;

/// A path, with the reason if it is already known that it cannot be analysed.
type Found = (PathBuf, Option<InputError>);

pub fn processes(paths: &[PathBuf]) -> Vec<Found> {
    files(paths, &["bpel", "sbpel"])
}

/// A file that is named counts whatever its extension. A folder without any is a problem, not a clean audit.
pub fn files(paths: &[PathBuf], extensions: &[&str]) -> Vec<Found> {
    let mut found = Vec::new();
    for path in paths {
        let inside = if path.is_dir() { walk(path, extensions) } else { vec![(path.clone(), None)] };
        if inside.is_empty() {
            found.push((path.clone(), Some(InputError::new(format!("the folder has no .{} file", extensions[0])))));
        }
        found.extend(inside);
    }
    let mut seen = HashSet::new();
    found.retain(|(path, _)| seen.insert(identity(path)));
    found
}

fn walk(folder: &Path, extensions: &[&str]) -> Vec<Found> {
    let is_wanted = |path: &Path| extensions.iter().any(|extension| super::disk::has_extension(path, extension));
    // Entering each folder once ends every loop of symbolic links.
    let mut entered = HashSet::new();
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| !entry.file_type().is_dir() || entered.insert(identity(entry.path())));
    let candidate = |entry: walkdir::Result<walkdir::DirEntry>| match entry {
        Ok(entry) => (entry.file_type().is_file() && is_wanted(entry.path())).then(|| (entry.into_path(), None)),
        Err(error) => {
            let (path, cause) = (error.path().unwrap_or(folder), error.io_error()?);
            let problem = InputError::new(format!("cannot read it: {cause}"));
            (path.is_dir() || is_wanted(path)).then(|| (path.to_owned(), Some(problem)))
        }
    };
    entries.filter_map(candidate).collect()
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
