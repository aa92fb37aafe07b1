//! Schemas, maps and descriptors on the command line, which stand for the processes that depend on them.

use std::path::{Path, PathBuf};

use crate::cli::{discovery, disk};
use crate::model::{Process, ProjectKind, is_definition, is_supporting, project_folder};
use crate::syntax::root_name;

pub struct Supporting {
    pub path: PathBuf,
    identity: PathBuf,
    project: Option<PathBuf>,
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
        Some(Supporting { path: path.to_owned(), identity, project })
    }

    /// The descriptors of the file's project, if the file is itself a descriptor, a policy, a plan or an adapter.
    pub fn descriptors(&self) -> Vec<PathBuf> {
        let is_deployment = ["xml", "jca", "componentType"].iter().any(|it| disk::has_extension(&self.path, it));
        let folders = self.project.iter().filter(|_| is_deployment);
        let files = folders.flat_map(|folder| ProjectKind::ALL.map(|kind| folder.join(kind.file_name())));
        files.filter(|it| it.is_file()).map(|it| disk::shown(&it).into()).collect()
    }

    pub fn tie_to(&self, process: &Process) -> Option<Tie> {
        let own_project = process.definitions.project.as_ref().map(|(_, folder)| folder);
        let is_read = process.definitions.loads.iter().any(|load| load.paths.contains(&self.identity))
            || process.maps.files.iter().any(|map| map.document.path == self.identity);
        let is_in_reach = self.project.is_none() || own_project.is_none() || own_project == self.project.as_ref();
        let is_named =
            || process.source.text().contains(&*self.identity.file_name().unwrap_or_default().to_string_lossy());
        if is_read || (!is_definition(&self.identity) && is_in_reach && is_named()) {
            Some(Tie::Use)
        } else {
            (self.project.is_some() && own_project == self.project.as_ref()).then_some(Tie::Project)
        }
    }
}

/// The processes that may depend on one of the files: those of its checkout, or else of its project or its folder.
pub fn candidates(files: &[Supporting]) -> Vec<PathBuf> {
    let around = |file: &Supporting| {
        let root = disk::repository_of(&file.identity).or(file.project.clone());
        root.unwrap_or_else(|| disk::folder_of(&file.identity).to_owned())
    };
    let mut folders: Vec<_> = files.iter().map(around).collect();
    folders.sort();
    folders.dedup();
    let found = discovery::processes_and_mediators(&folders).files.into_iter().filter(|(_, problem)| problem.is_none());
    found.map(|(path, _)| disk::shown(&path).into()).collect()
}
