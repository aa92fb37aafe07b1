//! The files of the folders that have been searched, by name. A folder is walked once, and only when it is needed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::is_build_folder;
use super::loader::Loader;

/// The files of these extensions are also listed under `*.EXTENSION`.
const LISTED: [&str; 5] = ["wsdl", "xsd", "proxy", "xml", "bpel"];

#[derive(Default)]
pub struct Checkout(Mutex<Index>);

#[derive(Default)]
struct Index {
    walked: FxHashSet<PathBuf>,
    /// By name in lower case. The files of one folder, at any depth, are a range of the set.
    files: FxHashMap<String, BTreeSet<PathBuf>>,
}

impl Checkout {
    /// The files of this name, in any letter case, at any depth of the folder.
    pub fn files_in(&self, folder: &Path, name: &str, loader: &dyn Loader) -> Vec<PathBuf> {
        let mut index = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        index.walk(folder, loader);
        let namesakes =
            index.files.get(&name.to_lowercase()).into_iter().flat_map(|all| all.range(folder.to_owned()..));
        // A folder that is passed over may have been walked for a process inside it, which must change nothing here.
        let is_source = |file: &&PathBuf| {
            !file.ancestors().skip(1).take_while(|it| *it != folder).any(|it| is_passed_over(it, loader))
        };
        namesakes.take_while(|file| file.starts_with(folder)).filter(is_source).cloned().collect()
    }
}

impl Index {
    fn walk(&mut self, top: &Path, loader: &dyn Loader) {
        let mut pending = vec![top.to_owned()];
        while let Some(folder) = pending.pop() {
            if !self.walked.insert(folder.clone()) {
                continue;
            }
            for entry in loader.entries(&folder) {
                let (path, name) = (folder.join(&entry.name), entry.name.to_lowercase());
                if entry.is_folder {
                    pending.extend(Some(path).filter(|path| !is_passed_over(path, loader)));
                    continue;
                }
                if let Some((_, extension)) = name.rsplit_once('.').filter(|(_, it)| LISTED.contains(it)) {
                    self.files.entry(format!("*.{extension}")).or_default().insert(path.clone());
                }
                self.files.entry(name).or_default().insert(path);
            }
        }
    }
}

fn is_passed_over(folder: &Path, loader: &dyn Loader) -> bool {
    folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".") || name == "node_modules")
        || is_build_folder(folder, |file| loader.file(file).is_some())
}
