//! Asks Git which files it tracks, since `.gitignore` does not apply to those.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::disk;

/// The tracked files of each checkout queried so far, by its root.
#[derive(Default)]
pub struct Tracked(HashMap<PathBuf, HashSet<PathBuf>>);

impl Tracked {
    /// Whether Git tracks the file. False if Git is not installed, or fails.
    pub fn has(&mut self, file: &Path) -> bool {
        let Some(root) = disk::repository_of(disk::folder_of(file)) else { return false };
        self.0.entry(root).or_insert_with_key(|root| listed(root)).contains(&disk::absolute(file))
    }
}

fn listed(root: &Path) -> HashSet<PathBuf> {
    let mut git = Command::new("git");
    // A checkout's own configuration must not start a program, or a fetch.
    git.args(["-c", "core.fsmonitor=", "-C"]).arg(root).args(["ls-files", "-z"]).env("GIT_NO_LAZY_FETCH", "1");
    // Git hooks set these variables for their own checkout, which need not be this one.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    let names = git.stdin(Stdio::null()).output().map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&names).split_terminator('\0').map(|name| root.join(name)).collect()
}
