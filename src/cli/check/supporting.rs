//! Schemas, maps and descriptors on the command line, which stand for the processes that depend on them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::clues::Clues;
use crate::cli::{discovery, disk};
use crate::model::maps::Maps;
use crate::model::{Definitions, ProjectKind, is_definition, is_supporting, project_folder};
use crate::sorting::Arrange;
use crate::syntax::root_name;

pub struct Supporting {
    pub path: PathBuf,
    identity: PathBuf,
    project: Option<PathBuf>,
    /// None unless the file is a map.
    clues: Option<Clues>,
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
        let file = Supporting { path: path.to_owned(), identity, project, clues: None };
        Some(Supporting { clues: Clues::of(&file.identity, || file.area()), ..file })
    }

    /// Whether only reading a process can tell if it uses this map.
    pub fn may_be_called_by(&self, process: &Path, text: &str) -> bool {
        self.clues.as_ref().is_some_and(|clues| self.lies_beside(process) || clues.occur_in(text))
    }

    /// Whether the process may import the file, belong to its project, or name it.
    pub fn may_concern(&self, process: &Path, text: &str) -> bool {
        let may_be_imported = self.clues.is_none()
            && !["jca", "pipeline", "ptx", "bix", "biz"].iter().any(|it| disk::has_extension(&self.identity, it));
        may_be_imported || self.lies_beside(process) || text.contains(&*self.name())
    }

    /// The descriptors of the file's project, if the file is itself a descriptor, a policy, a plan or an adapter.
    pub fn descriptors(&self) -> Vec<PathBuf> {
        let is_deployment = ["xml", "jca", "componentType"].iter().any(|it| disk::has_extension(&self.path, it));
        let folders = self.project.iter().filter(|_| is_deployment);
        let files = folders.flat_map(|folder| ProjectKind::ALL.map(|kind| folder.join(kind.file_name())));
        files.filter(|it| it.is_file()).map(|it| disk::shown(&it).into()).collect()
    }

    /// How a process depends on the file.
    ///
    /// Without `maps`, this may miss a use where [`Supporting::may_be_called_by`] holds.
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
}

/// The processes that may depend on one of the files.
pub fn candidates(files: &[Supporting]) -> Vec<PathBuf> {
    let mut folders: Vec<_> = files.iter().map(Supporting::area).collect();
    folders.arrange();
    folders.dedup();
    let found = discovery::processes_and_mediators(&folders).files.into_iter().filter(|(_, problem)| problem.is_none());
    found.map(|(path, _)| disk::shown(&path).into()).collect()
}
