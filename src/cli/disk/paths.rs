//! Path queries on the file system. They are cached, since a run asks about the same paths many times.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::model::Memo;

/// Keyed by the bytes of a path, which hash far faster than its components.
type Answers<T> = LazyLock<Memo<OsString, T>>;

/// The canonical path, and whether it is a regular file.
fn resolved(path: &Path) -> Option<(PathBuf, bool)> {
    static RESOLVED: Answers<Option<(PathBuf, bool)>> = LazyLock::new(Memo::default);
    RESOLVED.get(path.into(), || {
        let kind = path.symlink_metadata().ok()?;
        match path.file_name().filter(|_| !kind.is_symlink() && cfg!(unix)) {
            Some(name) if path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()) => {
                Some((canonical(folder_of(path))?.join(name), kind.is_file()))
            }
            _ => Some((path.canonicalize().ok()?, path.is_file())),
        }
    })
}

pub fn canonical(path: &Path) -> Option<PathBuf> {
    resolved(path).map(|(canonical, _)| canonical)
}

/// The canonical path, or None if it is not a regular file.
pub fn canonical_file(path: &Path) -> Option<PathBuf> {
    resolved(path).and_then(|(canonical, is_file)| is_file.then_some(canonical))
}

pub fn identity(path: &Path) -> PathBuf {
    canonical(path).unwrap_or_else(|| path.to_owned())
}

/// The root of the Git checkout that a path lies in.
pub fn repository_of(path: &Path) -> Option<PathBuf> {
    fn around(folder: &Path) -> Option<PathBuf> {
        static ROOTS: Answers<Option<PathBuf>> = LazyLock::new(Memo::default);
        ROOTS.get(folder.into(), || {
            if folder.join(".git").exists() { Some(folder.into()) } else { around(folder.parent()?) }
        })
    }
    around(&identity(path))
}

/// The path with its folder made canonical. The file itself may be a link, or absent.
pub fn absolute(file: &Path) -> PathBuf {
    identity(folder_of(file)).join(file.file_name().unwrap_or_default())
}

/// The path for display: relative to the current folder, if it lies below that folder.
pub fn shown(path: &Path) -> String {
    static HERE: LazyLock<PathBuf> = LazyLock::new(|| Path::new(".").canonicalize().unwrap_or_default());
    path.strip_prefix(&*HERE).unwrap_or(path).display().to_string()
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
