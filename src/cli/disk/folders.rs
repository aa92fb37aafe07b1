//! What the folders of the file system hold. A run asks about the same paths many times, so each folder is resolved
//! once and listed at most once, and its listing then answers for all paths in it.

use std::ffi::{OsStr, OsString};
use std::fs::{self, FileType};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use crate::jobs;
use crate::model::{Entry, EntryKind, Memo, joined};

/// No system takes a longer path. It also bounds the recursion over a path's folders.
const MAX_PATH_BYTES: usize = 4096;

/// By the bytes of each path that has been asked for, which hash far faster than its components.
static FOLDERS: LazyLock<Memo<OsString, Option<Arc<Folder>>>> = LazyLock::new(Memo::default);

pub struct Folder {
    /// The canonical path.
    pub path: PathBuf,
    listing: OnceLock<Result<Arc<[Entry]>, ErrorKind>>,
}

impl Folder {
    /// None if the path does not lead to a folder.
    pub fn at(path: &Path) -> Option<Arc<Folder>> {
        FOLDERS.get(path.as_os_str(), || match resolve(path)? {
            (canonical, EntryKind::Folder) if canonical.as_os_str() != path.as_os_str() => Folder::at(&canonical),
            (path, EntryKind::Folder) => Some(Arc::new(Folder { path, listing: OnceLock::new() })),
            _ => None,
        })
    }

    /// Sorted by name.
    pub fn entries(&self) -> Result<Arc<[Entry]>, ErrorKind> {
        self.listing.get_or_init(|| list(&self.path).map_err(|error| error.kind())).clone()
    }

    /// The folders in it, apart from links and `.git`.
    fn subfolders(&self) -> Vec<Arc<Folder>> {
        let entries = self.entries().unwrap_or_default();
        let inner = entries.iter().filter(|entry| entry.kind == EntryKind::Folder && entry.name != ".git");
        inner.filter_map(|entry| Folder::at(&joined(&self.path, &entry.name))).collect()
    }

    fn kind_of(&self, name: &OsStr) -> Option<EntryKind> {
        if let Some(Ok(entries)) = self.listing.get() {
            let found = entries.binary_search_by_key(&name, |entry| &entry.name).ok();
            // Other systems also find a name in another letter case.
            if found.is_some() || cfg!(target_os = "linux") {
                return found.map(|index| entries[index].kind);
            }
        }
        Some(kind(self.path.join(name).symlink_metadata().ok()?.file_type()))
    }
}

/// The canonical path and what lies there, with all links followed.
pub fn resolve(path: &Path) -> Option<(PathBuf, EntryKind)> {
    let text = path.to_str().filter(|text| cfg!(unix) && text.len() <= MAX_PATH_BYTES);
    match text.map(|text| text.rsplit_once('/').unwrap_or((".", text))) {
        None | Some(("", _) | (_, "" | ".") | (".", "..")) => {}
        Some((inner, "..")) => {
            let inner = Folder::at(inner.as_ref())?;
            return Some((inner.path.parent().unwrap_or(&inner.path).to_owned(), EntryKind::Folder));
        }
        Some((folder, name)) => {
            let folder = Folder::at(folder.as_ref())?;
            match folder.kind_of(name.as_ref())? {
                EntryKind::Link => {}
                kind => return Some((joined(&folder.path, name.as_ref()), kind)),
            }
        }
    }
    let canonical = path.canonicalize().ok()?;
    let kind = kind(canonical.metadata().ok()?.file_type());
    Some((canonical, kind))
}

/// Lists the folders below `top` on several cores, for a walk that is about to visit them one by one.
pub fn list_ahead(top: &Path) {
    let mut level = Vec::from_iter(Folder::at(top));
    while !level.is_empty() {
        level = jobs::map_small(&level, |folder| folder.subfolders()).into_iter().flatten().collect();
    }
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn list(folder: &Path) -> io::Result<Arc<[Entry]>> {
    let entry = |entry: io::Result<fs::DirEntry>| {
        let entry = entry?;
        Ok(Entry { kind: kind(entry.file_type()?), name: entry.file_name() })
    };
    let mut entries = fs::read_dir(folder)?.map(entry).collect::<io::Result<Vec<_>>>()?;
    entries.sort_unstable_by(|one, other| one.name.cmp(&other.name));
    Ok(entries.into())
}

fn kind(file_type: FileType) -> EntryKind {
    match () {
        _ if file_type.is_file() => EntryKind::File,
        _ if file_type.is_dir() => EntryKind::Folder,
        _ if file_type.is_symlink() => EntryKind::Link,
        _ => EntryKind::Special,
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    #[test]
    fn a_path_resolves_as_the_system_has_it_however_it_is_written() {
        let top = tempfile::tempdir().unwrap();
        fs::create_dir_all(top.path().join("a/a")).unwrap();
        fs::write(top.path().join("a/file"), "").unwrap();
        symlink("a/a", top.path().join("link")).unwrap();
        let (mut random, steps) = (fastrand::Rng::with_seed(1), ["a", "a", "file", "link", "absent", ".", "..", ""]);
        for _ in 0..5_000 {
            let chosen = (0..random.usize(..5)).map(|_| steps[random.usize(..steps.len())]);
            let path = format!("{}/{}", top.path().display(), Vec::from_iter(chosen).join("/"));
            assert_eq!(super::resolve(path.as_ref()).map(|it| it.0), fs::canonicalize(&path).ok(), "{path}");
        }
    }
}
