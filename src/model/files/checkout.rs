//! The files of the folders that have been searched, by name. A folder is walked once, and only when it is needed.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{is_build_folder, joined};
use super::loader::{Entry, EntryKind, Loader};
use crate::jobs;
use crate::sorting::Arrange;

/// The patterns that can be asked for in place of a name.
const LISTED: [&str; 5] = ["*.wsdl", "*.xsd", "*.proxy", "*.xml", "*.bpel"];

#[derive(Default)]
pub struct Checkout(Mutex<Index>);

/// Paths are kept as `OsString`, which is far quicker to hash and to compare than `PathBuf`.
#[derive(Default)]
struct Index {
    walked: FxHashSet<OsString>,
    passed_over: FxHashSet<OsString>,
    /// Whether some folder has been both passed over and walked.
    has_entered_passed_over: bool,
    /// Each folder that has been walked, with its entries.
    folders: Vec<(PathBuf, Arc<[Entry]>)>,
    /// By lower-case file name.
    files: FxHashMap<String, Namesakes>,
}

#[derive(Default)]
struct Namesakes {
    /// The index of a folder, and of an entry in it. These become `paths` when the name is asked for, which few are.
    unasked: Vec<(u32, u32)>,
    /// Those below one folder are a contiguous range.
    paths: BTreeSet<OsString>,
}

impl Checkout {
    /// The files of this name, in any letter case, at any depth of the folder.
    pub fn files_in(&self, folder: &Path, name: &str, loader: &dyn Loader) -> Vec<PathBuf> {
        let mut index = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        index.walk(folder, loader);
        let was_entered_apart = index.has_entered_passed_over;
        let (prefix, Index { passed_over, folders, files, .. }) = (folder.join("").into_os_string(), &mut *index);
        let Some(Namesakes { unasked, paths }) = files.get_mut(&name.to_lowercase()) else { return Vec::new() };
        for (folder, entry) in unasked.drain(..) {
            let (folder, entries) = &folders[folder as usize];
            paths.insert(joined(folder, &entries[entry as usize].name).into());
        }
        let namesakes = paths.range(prefix.clone()..);
        let inside = namesakes.take_while(|file| file.as_encoded_bytes().starts_with(prefix.as_encoded_bytes()));
        // A skipped folder may have been indexed for a process inside it. Its files must still be left out here.
        let is_source = |file: &PathBuf| {
            let between = file.ancestors().skip(1).map(Path::as_os_str).take_while(|it| it.len() > prefix.len());
            !was_entered_apart || !{ between }.any(|it| passed_over.contains(it))
        };
        let mut files: Vec<_> = inside.map(PathBuf::from).filter(is_source).collect();
        files.arrange();
        files
    }
}

impl Index {
    fn walk(&mut self, top: &Path, loader: &dyn Loader) {
        if self.walked.contains(top.as_os_str()) {
            return;
        }
        self.has_entered_passed_over |= top.ancestors().any(|folder| is_passed_over(folder, loader));
        let mut level = vec![top.to_owned()];
        while !level.is_empty() {
            level.retain(|folder| self.walked.insert(folder.clone().into()));
            let listings = jobs::map_small(&level, |folder| loader.entries(folder));
            for (folder, entries) in std::mem::take(&mut level).into_iter().zip(listings) {
                self.add_folder(folder, entries, loader, &mut level);
            }
        }
    }

    /// Adds the files of a folder, and appends the folders in it that are to be searched to `inner`.
    fn add_folder(&mut self, folder: PathBuf, entries: Arc<[Entry]>, loader: &dyn Loader, inner: &mut Vec<PathBuf>) {
        let mut name = String::new();
        for (index, entry) in entries.iter().enumerate() {
            if entry.kind != EntryKind::Folder {
                lower_case(&entry.name.to_string_lossy(), &mut name);
                self.add_file(&name, (self.folders.len() as u32, index as u32));
                continue;
            }
            let path = joined(&folder, &entry.name);
            if is_passed_over(&path, loader) { _ = self.passed_over.insert(path.into()) } else { inner.push(path) }
        }
        self.folders.push((folder, entries));
    }

    fn add_file(&mut self, name: &str, file: (u32, u32)) {
        let pattern = LISTED.into_iter().find(|pattern| name.ends_with(&pattern[1..]));
        for key in pattern.into_iter().chain([name]) {
            match self.files.get_mut(key) {
                Some(namesakes) => namesakes.unasked.push(file),
                None => {
                    _ = self.files.insert(key.to_owned(), Namesakes { unasked: vec![file], paths: BTreeSet::new() })
                }
            }
        }
    }
}

/// Writes to a buffer, to spare an allocation for each file of the checkout.
fn lower_case(name: &str, buffer: &mut String) {
    name.clone_into(buffer);
    if name.is_ascii() { buffer.make_ascii_lowercase() } else { *buffer = name.to_lowercase() }
}

fn is_passed_over(folder: &Path, loader: &dyn Loader) -> bool {
    folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".") || name == "node_modules")
        || is_build_folder(folder, |file| loader.file(file).is_some())
}
