//! Schemas, maps and descriptors on the command line, which stand for the processes that depend on them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use crate::cli::{discovery, disk};
use crate::model::maps::Maps;
use crate::model::{Definitions, ProjectKind, is_definition, is_supporting, project_folder};
use crate::syntax::root_name;

/// The extensions of stylesheets, and then those of queries.
const MAPS: [&str; 5] = ["xsl", "xslt", "xq", "xqy", "xquery"];
const STYLESHEETS: usize = 2;

pub struct Supporting {
    pub path: PathBuf,
    identity: PathBuf,
    project: Option<PathBuf>,
    /// In lower case, a word of its name and of each map that may lead to it. A process that calls it has one of them.
    clues: Vec<String>,
}

/// How a process depends on a supporting file, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    /// The process and the file only belong to the same project, as with an adapter's settings.
    Project,
    Use,
}

impl Supporting {
    /// None for a process, a folder, or a path that does not exist.
    pub fn new(path: &Path) -> Option<Self> {
        let root = || root_name(&disk::read_text(path).ok()?);
        let identity = disk::identity(Some(path).filter(|path| path.is_file() && is_supporting(path, root))?);
        let project = project_folder(&identity, Path::is_file).map(Path::to_owned);
        let file = Supporting { path: path.to_owned(), identity, project, clues: Vec::new() };
        Some(Supporting { clues: if file.is_map() { file.find_clues() } else { Vec::new() }, ..file })
    }

    fn is_map(&self) -> bool {
        has_any_extension(&self.identity, &MAPS) || has_any_extension(&self.identity, &["dvm"])
    }

    /// Whether only reading a process can tell if it uses this map.
    pub fn may_be_called_by(&self, process: &Path, text: &str) -> bool {
        self.is_map() && (self.lies_beside(process) || mentions(text, &self.clues))
    }

    /// Whether the process may import the file, belong to its project, or name it.
    pub fn may_concern(&self, process: &Path, text: &str) -> bool {
        let may_be_imported = !self.is_map() && !has_any_extension(&self.identity, &["jca", "pipeline", "bix"]);
        may_be_imported || self.lies_beside(process) || text.contains(&*self.name())
    }

    /// The descriptors of the file's project, if the file is itself a descriptor, a policy, a plan or an adapter.
    pub fn descriptors(&self) -> Vec<PathBuf> {
        let is_deployment = ["xml", "jca", "componentType"].iter().any(|it| disk::has_extension(&self.path, it));
        let folders = self.project.iter().filter(|_| is_deployment);
        let files = folders.flat_map(|folder| ProjectKind::ALL.map(|kind| folder.join(kind.file_name())));
        files.filter(|it| it.is_file()).map(|it| disk::shown(&it).into()).collect()
    }

    /// How a process depends on the file. `maps` may be left out unless [`Supporting::may_be_called_by`] holds.
    pub fn tie_to(&self, text: &str, definitions: &Definitions, maps: Option<&Maps>) -> Option<Tie> {
        let own_project = definitions.project.as_ref().map(|(_, folder)| folder);
        let is_read = definitions.loads.iter().any(|load| load.paths.contains(&self.identity))
            || maps.is_some_and(|maps| maps.files.iter().any(|map| map.document.path == self.identity));
        let is_in_reach = self.project.is_none() || own_project.is_none() || own_project == self.project.as_ref();
        if is_read || (!is_definition(&self.identity) && is_in_reach && text.contains(&*self.name())) {
            Some(Tie::Use)
        } else {
            (self.project.is_some() && own_project == self.project.as_ref()).then_some(Tie::Project)
        }
    }

    fn name(&self) -> Cow<'_, str> {
        self.identity.file_name().unwrap_or_default().to_string_lossy()
    }

    fn lies_beside(&self, process: &Path) -> bool {
        self.project.as_ref().is_some_and(|project| process.starts_with(project))
    }

    /// The folder in which its users are looked for: its checkout, or else its project or its own folder.
    fn area(&self) -> PathBuf {
        let root = disk::repository_of(&self.identity).or(self.project.clone());
        root.unwrap_or_else(|| disk::folder_of(&self.identity).to_owned())
    }

    /// A stylesheet can include another, and any map can look up a value map. No map leads to a query.
    fn find_clues(&self) -> Vec<String> {
        let mut clues = vec![clue(&self.identity)];
        if has_any_extension(&self.identity, &MAPS[STYLESHEETS..]) {
            return clues;
        }
        let callers = if has_any_extension(&self.identity, &["dvm"]) { &MAPS } else { &MAPS[..STYLESHEETS] };
        let files =
            discovery::files(&[self.area()], callers).files.into_iter().filter(|(_, problem)| problem.is_none());
        let mut others: Vec<_> = files.map(|(path, _)| path).collect();
        let mut tried = 0;
        while tried < clues.len() {
            let leads_here =
                |path: &mut PathBuf| disk::read_text(path).is_ok_and(|it| mentions(it.text(), &clues[tried..]));
            let new: Vec<_> = others.extract_if(.., leads_here).collect();
            tried = clues.len();
            clues.extend(new.iter().map(|path| clue(path)));
            clues = Vec::from_iter(IndexSet::<String>::from_iter(clues));
        }
        clues
    }
}

/// The longest word of a file's name, in lower case. Every way to write a location keeps such a word whole.
fn clue(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    name.split(|it: char| !it.is_ascii_alphanumeric() && it != '_')
        .max_by_key(|word| word.len())
        .unwrap_or_default()
        .to_owned()
}

fn mentions(text: &str, clues: &[String]) -> bool {
    let text = text.to_ascii_lowercase();
    clues.iter().any(|clue| text.contains(clue))
}

fn has_any_extension(file: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|extension| disk::has_extension(file, extension))
}

/// The processes that may depend on one of the files.
pub fn candidates(files: &[Supporting]) -> Vec<PathBuf> {
    let mut folders: Vec<_> = files.iter().map(Supporting::area).collect();
    folders.sort();
    folders.dedup();
    let found = discovery::processes_and_mediators(&folders).files.into_iter().filter(|(_, problem)| problem.is_none());
    found.map(|(path, _)| disk::shown(&path).into()).collect()
}
