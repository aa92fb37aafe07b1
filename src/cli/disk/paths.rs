//! The forms of a path: canonical, absolute, and as it is shown.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::folders::{folder_of, resolve};
use crate::model::{EntryKind, Memo};

pub fn canonical(path: &Path) -> Option<PathBuf> {
    resolve(path).map(|(canonical, _)| canonical)
}

/// The canonical path, or None if it is not a regular file.
pub fn canonical_file(path: &Path) -> Option<PathBuf> {
    resolve(path).and_then(|(canonical, kind)| (kind == EntryKind::File).then_some(canonical))
}

pub fn identity(path: &Path) -> PathBuf {
    canonical(path).unwrap_or_else(|| path.to_owned())
}

/// The root of the Git checkout that a path lies in.
pub fn repository_of(path: &Path) -> Option<PathBuf> {
    fn around(folder: &Path) -> Option<PathBuf> {
        static ROOTS: LazyLock<Memo<OsString, Option<PathBuf>>> = LazyLock::new(Memo::default);
        ROOTS.get(folder.as_os_str(), || {
            if resolve(&folder.join(".git")).is_some() { Some(folder.into()) } else { around(folder.parent()?) }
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
    path.strip_prefix(&*HERE).unwrap_or(path).to_string_lossy().into_owned()
}
