//! The files of the folders that have been searched, by name. A folder is walked once, and only when it is needed.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::is_build_folder;
use super::loader::Loader;

/// The files of these extensions are also listed under `*.EXTENSION`.
const LISTED: [&str; 5] = ["wsdl", "xsd", "proxy", "xml", "bpel"];

#[derive(Default)]
pub struct Checkout(Mutex<Index>);

/// Paths are kept as `OsString`, which is far quicker to hash and to compare than `PathBuf`.
#[derive(Default)]
struct Index {
    walked: FxHashSet<OsString>,
    passed_over: FxHashSet<OsString>,
    /// Paths by lower-case file name. Those below one folder are a contiguous range of the set.
    files: FxHashMap<String, BTreeSet<OsString>>,
}

impl Checkout {
    /// The files of this name, in any letter case, at any depth of the folder.
    pub fn files_in(&self, folder: &Path, name: &str, loader: &dyn Loader) -> Vec<PathBuf> {
        let mut index = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        index.walk(folder, loader);
        let prefix = folder.join("").into_os_string();
        let namesakes = index.files.get(&name.to_lowercase()).into_iter().flat_map(|all| all.range(prefix.clone()..));
        let inside = namesakes.take_while(|file| file.as_encoded_bytes().starts_with(prefix.as_encoded_bytes()));
        // A skipped folder may have been indexed for a process inside it. Its files must still be left out here.
        let is_source = |file: &PathBuf| {
            let between = file.ancestors().skip(1).map(Path::as_os_str).take_while(|it| it.len() > prefix.len());
            !{ between }.any(|it| index.passed_over.contains(it))
        };
        let mut files: Vec<_> = inside.map(PathBuf::from).filter(is_source).collect();
        files.sort();
        files
    }
}

impl Index {
    fn walk(&mut self, top: &Path, loader: &dyn Loader) {
        let mut pending = vec![top.to_owned()];
        while let Some(folder) = pending.pop() {
            if !self.walked.insert(folder.clone().into()) {
                continue;
            }
            for entry in loader.entries(&folder) {
                let path = folder.join(&entry.name);
                match entry.is_folder {
                    true if is_passed_over(&path, loader) => _ = self.passed_over.insert(path.into()),
                    true => pending.push(path),
                    false => self.add_file(entry.name.to_lowercase(), path.into()),
                }
            }
        }
    }

    fn add_file(&mut self, name: String, path: OsString) {
        if let Some((_, extension)) = name.rsplit_once('.').filter(|(_, it)| LISTED.contains(it)) {
            self.files.entry(["*.", extension].concat()).or_default().insert(path.clone());
        }
        self.files.entry(name).or_default().insert(path);
    }
}

fn is_passed_over(folder: &Path, loader: &dyn Loader) -> bool {
    folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".") || name == "node_modules")
        || is_build_folder(folder, |file| loader.file(file).is_some())
}
