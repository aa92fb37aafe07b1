//! Finds the files under the paths that the user gives.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ignore::WalkBuilder;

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
            found.push((
                path.clone(),
                Some(InputError::new(format!(
                    "the folder has no .{} file, or .gitignore hides them all",
                    extensions[0]
                ))),
            ));
        }
        found.extend(inside);
    }
    let mut seen = HashSet::new();
    found.retain(|(path, _)| seen.insert(identity(path)));
    found
}

/// It leaves out what `.gitignore` files exclude.
fn walk(folder: &Path, extensions: &[&str]) -> Vec<Found> {
    let is_wanted = |path: &Path| extensions.iter().any(|extension| super::disk::has_extension(path, extension));
    // Entering each folder once ends every loop of symbolic links.
    let entered = Mutex::new(HashSet::from([identity(folder)]));
    let is_new = move |folder: &Path| entered.lock().is_ok_and(|mut entered| entered.insert(identity(folder)));
    let mut walker = WalkBuilder::new(folder);
    walker.standard_filters(false).git_ignore(true).parents(true).require_git(repository_of(folder).is_some());
    walker.follow_links(true).sort_by_file_name(Ord::cmp).filter_entry(move |entry| {
        entry.file_type().is_none_or(|it| !it.is_dir() || (entry.file_name() != ".git" && is_new(entry.path())))
    });
    let candidate = |entry: Result<ignore::DirEntry, ignore::Error>| match entry {
        Ok(entry) => (entry.file_type()?.is_file() && is_wanted(entry.path())).then(|| (entry.into_path(), None)),
        Err(error) => {
            let (path, cause) = (path_of(&error).unwrap_or(folder), error.io_error()?);
            let problem = InputError::new(format!("cannot read it: {}", cause.kind()));
            (path.is_dir() || is_wanted(path)).then(|| (path.to_owned(), Some(problem)))
        }
    };
    walker.build().filter_map(candidate).collect()
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}

/// The root of the Git checkout that a path lies in.
pub fn repository_of(path: &Path) -> Option<PathBuf> {
    identity(path).ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned)
}

pub fn identity(path: &Path) -> PathBuf {
    super::disk::canonical(path).unwrap_or_else(|| path.to_owned())
}
