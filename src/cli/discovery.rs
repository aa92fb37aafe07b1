//! Finds the files under the paths that the user gives.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ignore::WalkBuilder;

use super::disk::{self, identity, repository_of};
use super::tracked::Tracked;
use crate::model::{ProjectKind, is_build_folder};
use crate::report::summary::{Exclusion, LeftOut, write_left_out};
use crate::syntax::InputError;

/// A path, with the reason if it is already known that it cannot be analysed.
pub type Candidate = (PathBuf, Option<InputError>);

#[derive(Default)]
pub struct Found {
    pub files: Vec<Candidate>,
    pub left_out: Vec<LeftOut>,
}

impl Found {
    /// For a command without a summary: says on standard error what was left out.
    pub fn announced(self) -> Vec<Candidate> {
        let _ = write_left_out(&mut std::io::stderr(), &self.left_out);
        self.files
    }
}

pub fn processes(paths: &[PathBuf]) -> Found {
    sources(paths, &["bpel", "sbpel"])
}

pub fn processes_and_mediators(paths: &[PathBuf]) -> Found {
    sources(paths, &["bpel", "sbpel", "mplan"])
}

/// Finds processes, mediators and project descriptors, and with `has_proxies` also Service Bus proxies.
pub fn estate(paths: &[PathBuf], has_proxies: bool) -> Found {
    let descriptors = ProjectKind::ALL.map(ProjectKind::file_name);
    let mut found =
        sources(paths, &[&["bpel", "sbpel", "mplan"], &descriptors[..], &["proxy"][..has_proxies.into()]].concat());
    found.left_out.retain(|it| ProjectKind::of(Path::new(&it.path)).is_none());
    found
}

/// Like [`files`], but leaves out the copies in build folders.
fn sources(paths: &[PathBuf], extensions: &[&str]) -> Found {
    let Found { files, mut left_out } = files(paths, extensions);
    let is_copy = |(file, _): &Candidate| {
        let named = paths.iter().filter(|it| file.starts_with(it)).max_by_key(|it| it.iter().count());
        named.is_some_and(|named| is_build_copy(file, named))
    };
    let (copies, mut files): (Vec<_>, Vec<_>) = files.into_iter().partition(is_copy);
    for folder in paths.iter().filter(|it| copies.iter().any(|(copy, _)| copy.starts_with(it))) {
        if !files.iter().any(|(file, _)| file.starts_with(folder) && ProjectKind::of(file).is_none()) {
            files.push((folder.clone(), Some(InputError::new("the folder has no .bpel file but a build's copies"))));
        }
    }
    left_out
        .extend(copies.iter().map(|(path, _)| LeftOut { path: path.display().to_string(), reason: Exclusion::Build }));
    Found { files, left_out }
}

/// Whether some folder between `top` and the file is a build folder.
pub fn is_build_copy(file: &Path, top: &Path) -> bool {
    file != top && file.ancestors().skip(1).take_while(|it| *it != top).any(|it| is_build_folder(it, Path::is_file))
}

/// Finds the files with these extensions or whole file names. A file named in `paths` is always included.
/// A folder with no match is an error, so that it does not pass for a clean audit.
pub fn files(paths: &[PathBuf], extensions: &[&str]) -> Found {
    let (mut files, mut ignored, mut tracked) = (Vec::new(), Vec::new(), Tracked::default());
    for path in paths {
        if !path.is_dir() {
            files.push((path.clone(), None));
            continue;
        }
        let (inside, hidden) = walk_as_git_does(path, extensions, &mut tracked);
        if inside.iter().all(|(file, _)| ProjectKind::of(file).is_some()) {
            let but = if hidden.iter().all(|it| ProjectKind::of(it).is_some()) {
                ""
            } else {
                " but those that a .gitignore matches"
            };
            files
                .push((path.clone(), Some(InputError::new(format!("the folder has no .{} file{but}", extensions[0])))));
        }
        files.extend(inside);
        ignored.extend(hidden);
    }
    let mut seen = HashSet::new();
    files.retain(|(path, _)| seen.insert(identity(path)));
    ignored.retain(|path| seen.insert(identity(path)));
    let left_out =
        ignored.iter().map(|path| LeftOut { path: path.display().to_string(), reason: Exclusion::Gitignore });
    Found { files, left_out: left_out.collect() }
}

/// The matching files in a folder, split into those to use and the untracked ones that a `.gitignore` matches.
fn walk_as_git_does(folder: &Path, extensions: &[&str], tracked: &mut Tracked) -> (Vec<Candidate>, Vec<PathBuf>) {
    let all = walk(folder, extensions, None);
    let ways = all.iter().flat_map(|(path, _)| path.ancestors()).map(Path::to_owned).collect();
    let visible: HashSet<_> = walk(folder, extensions, Some(ways)).into_iter().map(|(path, _)| path).collect();
    let (files, hidden): (Vec<_>, _) =
        all.into_iter().partition(|(path, _)| visible.contains(path) || tracked.has(path));
    (files, hidden.into_iter().map(|(path, _)| path).filter(|path| !path.is_dir()).collect())
}

/// Lists the matching files in a folder. Given `ways`, it visits only those paths, and honours `.gitignore`.
fn walk(folder: &Path, extensions: &[&str], ways: Option<HashSet<PathBuf>>) -> Vec<Candidate> {
    let is_wanted = |path: &Path| {
        extensions.iter().any(|it| disk::has_extension(path, it) || (it.contains('.') && path.ends_with(it)))
    };
    // Each folder is entered only once, which breaks cycles of symbolic links.
    let entered = Mutex::new(HashSet::from([identity(folder)]));
    let is_new = move |folder: &Path| entered.lock().is_ok_and(|mut entered| entered.insert(identity(folder)));
    let mut walker = WalkBuilder::new(folder);
    walker.standard_filters(false).git_ignore(ways.is_some()).parents(ways.is_some());
    walker.require_git(repository_of(folder).is_some());
    walker.follow_links(true).sort_by_file_name(Ord::cmp).filter_entry(move |entry| match &ways {
        Some(ways) => ways.contains(entry.path()),
        None => {
            entry.file_type().is_none_or(|it| !it.is_dir() || (entry.file_name() != ".git" && is_new(entry.path())))
        }
    });
    let candidate = |entry: Result<ignore::DirEntry, ignore::Error>| match entry {
        Ok(entry) if entry.file_type()?.is_dir() || !is_wanted(entry.path()) => None,
        Ok(entry) => {
            // Reading a pipe or a device might never end.
            let problem = (!entry.file_type()?.is_file()).then(|| InputError::new("it is not a regular file"));
            Some((entry.into_path(), problem))
        }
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
