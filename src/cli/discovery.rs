//! Finds the files under the paths that the user gives.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::Metadata;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::WalkBuilder;

use super::disk::{self, Folder, identity, repository_of};
use super::tracked::Tracked;
use crate::model::estate::bus_extensions;
use crate::model::{EntryKind, ProjectKind, is_build_folder, joined};
use crate::report::left_out::{Exclusion, LeftOut, write_left_out};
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

/// Finds processes, mediators and project descriptors, and with `has_bus` also the routing files of Service Bus.
pub fn estate(paths: &[PathBuf], has_bus: bool) -> Found {
    let descriptors = ProjectKind::ALL.map(ProjectKind::file_name);
    let bus = bus_extensions().into_iter().filter(|_| has_bus);
    let mut found =
        sources(paths, &Vec::from_iter(["bpel", "sbpel", "mplan"].into_iter().chain(descriptors).chain(bus)));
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
            files.push((folder.clone(), Some(InputError::new("the folder has .bpel files only in build output"))));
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
                " except those that a .gitignore matches"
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
    disk::list_ahead(folder);
    let all = walk(folder, extensions);
    let visible = not_ignored(folder, &all);
    let (files, hidden): (Vec<_>, _) =
        all.into_iter().partition(|(path, _)| visible.as_ref().is_none_or(|it| it.contains(path)) || tracked.has(path));
    (files, hidden.into_iter().map(|(path, _)| path).filter(|path| !path.is_dir()).collect())
}

/// Lists the matching files in a folder, depth first and by name.
fn walk(top: &Path, extensions: &[&str]) -> Vec<Candidate> {
    let is_wanted = |name: &OsStr| {
        let extension = Path::new(name).extension().unwrap_or_default();
        extensions.iter().any(|&it| extension.eq_ignore_ascii_case(it) || (name == it && it.contains('.')))
    };
    let unreadable = |cause: ErrorKind| Some(InputError::new(format!("cannot read it: {cause}")));
    let (mut found, mut pending, mut entered) = (Vec::new(), vec![(top.to_owned(), EntryKind::Folder)], HashSet::new());
    while let Some((path, kind)) = pending.pop() {
        let name = path.file_name().unwrap_or_default();
        let is_searched = matches!(kind, EntryKind::Folder | EntryKind::Link);
        match is_searched.then(|| Folder::at(&path)).flatten() {
            // Each folder is entered only once, which breaks cycles of symbolic links.
            Some(folder) if (name == ".git" && path != top) || !entered.insert(Arc::as_ptr(&folder)) => {}
            Some(folder) => match folder.entries() {
                Ok(entries) => {
                    let relevant = entries.iter().filter(|it| it.kind != EntryKind::File || is_wanted(&it.name));
                    pending.extend(relevant.rev().map(|entry| (joined(&path, &entry.name), entry.kind)));
                }
                Err(cause) => found.push((path, unreadable(cause))),
            },
            None if kind == EntryKind::File => found.push((path, None)),
            None if is_wanted(name) || kind == EntryKind::Folder => {
                // Reading a pipe or a device might never end.
                let irregular = |it: Metadata| (!it.is_file()).then(|| InputError::new("it is not a regular file"));
                let problem = path.metadata().map_or_else(|error| unreadable(error.kind()), irregular);
                found.push((path, problem));
            }
            None => {}
        }
    }
    found
}

/// The files, and the folders above them, that no `.gitignore` matches. None if there is no `.gitignore` on their way.
fn not_ignored(top: &Path, files: &[Candidate]) -> Option<HashSet<PathBuf>> {
    let mut ways = HashSet::new();
    for (file, _) in files {
        let new = file.ancestors().take_while(|it| !ways.contains(it.as_os_str()));
        ways.extend(Vec::from_iter(new.map(|it| it.as_os_str().to_owned())));
    }
    let canonical = identity(top);
    let mut folders = ways.iter().map(Path::new).chain(canonical.ancestors());
    folders.find(|folder| disk::canonical(&folder.join(".gitignore")).is_some())?;
    let mut walker = WalkBuilder::new(top);
    walker.standard_filters(false).git_ignore(true).parents(true).require_git(repository_of(top).is_some());
    walker.follow_links(true).filter_entry(move |entry| ways.contains(entry.path().as_os_str()));
    let path = |entry: Result<ignore::DirEntry, ignore::Error>| match entry {
        Ok(entry) => Some(entry.into_path()),
        Err(error) => Some(path_of(&error)?.to_owned()),
    };
    Some(walker.build().filter_map(path).collect())
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}
