//! Schemas, maps and descriptors on the command line, which stand for the processes that depend on them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::clues::Clues;
use crate::audit::Auditor;
use crate::cli::{discovery, disk};
use crate::model::formats::{ADAPTERS, BUS, COMPONENT_TYPES, DEFINITIONS, is_one_of, is_supporting};
use crate::model::maps::Maps;
use crate::model::{Definitions, ProjectKind, project_folder};
use crate::sorting::distinct;
use crate::syntax::{InputError, root_name};

pub struct Supporting {
    pub path: PathBuf,
    identity: PathBuf,
    project: Option<PathBuf>,
    /// Where its users are looked for: its checkout, or else a named folder around it, its project or its own folder.
    area: PathBuf,
    /// None unless the file is a map.
    clues: Option<Clues>,
    /// For a file of Service Bus, the descriptors of the projects whose calls go through it.
    callers: IndexSet<PathBuf>,
    /// Why a file of Service Bus cannot be read. No process would report that.
    pub problem: Option<InputError>,
}

/// How a process depends on a supporting file, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    /// The process and the file only belong to the same project, as with an adapter's settings.
    Project,
    Use,
}

impl Supporting {
    /// None for a process, a folder, or a path that does not exist. `named` has the folders on the command line.
    pub fn new(path: &Path, named: &[PathBuf]) -> Option<Self> {
        let root = || root_name(&disk::read_text(path).ok()?);
        let identity = disk::identity(Some(path).filter(|path| path.is_file() && is_supporting(path, root))?);
        let project = project_folder(&identity, Path::is_file).map(Path::to_owned);
        let around = named.iter().find(|folder| identity.starts_with(folder)).cloned();
        let area = disk::repository_of(&identity).or(around).or(project.clone());
        let area = area.unwrap_or_else(|| disk::folder_of(&identity).to_owned());
        let (clues, callers) = (Clues::of(&identity, &area), IndexSet::new());
        Some(Supporting { path: path.to_owned(), identity, project, area, clues, callers, problem: None })
    }

    /// Says where its users were looked for.
    pub fn search_hint(&self) -> &'static str {
        match disk::repository_of(&self.area) {
            Some(_) => "its whole checkout was searched, apart from what is excluded",
            None => "outside a Git checkout, name the folder that holds its users too",
        }
    }

    /// Whether only reading a process can tell if it uses this map.
    pub fn may_be_called_by(&self, process: &Path, text: &str) -> bool {
        self.clues.as_ref().is_some_and(|clues| self.lies_beside(process) || clues.occur_in(text))
    }

    /// Whether the process may import the file, belong to its project, call through it, or name it.
    pub fn may_concern(&self, process: &Path, text: &str) -> bool {
        // The address of a WSDL can lead through a proxy.
        let may_be_imported = self.is(&["proxy"]) || !(self.clues.is_some() || self.is(ADAPTERS) || self.is(BUS));
        may_be_imported
            || self.lies_beside(process)
            || self.callers.iter().any(|it| process.starts_with(disk::folder_of(it)))
            || text.contains(&*self.name())
    }

    /// The descriptors of the callers, and of the file's project if the file is a descriptor, a policy, a plan or an
    /// adapter.
    pub fn descriptors(&self) -> Vec<PathBuf> {
        let is_deployment = [&["xml"], ADAPTERS, COMPONENT_TYPES].iter().any(|it| self.is(it));
        let folders = self.project.iter().filter(|_| is_deployment);
        let own = folders.flat_map(|folder| ProjectKind::ALL.map(|kind| folder.join(kind.file_name())));
        own.filter(|it| it.is_file()).chain(self.callers.clone()).map(|it| disk::shown(&it).into()).collect()
    }

    /// How a process depends on the file.
    ///
    /// Without `maps`, this may miss a use where [`Supporting::may_be_called_by`] holds.
    pub fn tie_to(&self, text: &str, definitions: &Definitions, maps: Option<&Maps>) -> Option<Tie> {
        let own_project = definitions.project.as_ref().map(|(_, folder)| folder);
        let is_read = definitions.loads.iter().any(|load| load.paths.contains(&self.identity))
            || maps.is_some_and(|maps| maps.files.iter().any(|map| map.document.path == self.identity));
        let is_in_reach = self.project.is_none() || own_project.is_none() || own_project == self.project.as_ref();
        let is_caller = self.callers.iter().any(|it| own_project.is_some_and(|own| own == disk::folder_of(it)));
        if is_read || is_caller || (!self.is(DEFINITIONS) && is_in_reach && text.contains(&*self.name())) {
            Some(Tie::Use)
        } else {
            (self.project.is_some() && own_project == self.project.as_ref()).then_some(Tie::Project)
        }
    }

    fn is(&self, extensions: &[&str]) -> bool {
        is_one_of(&self.identity, extensions)
    }

    fn is_of_bus(&self) -> bool {
        self.is(BUS) || (self.is(ADAPTERS) && self.project.is_none())
    }

    fn name(&self) -> Cow<'_, str> {
        self.identity.file_name().unwrap_or_default().to_string_lossy()
    }

    fn lies_beside(&self, process: &Path) -> bool {
        self.project.as_ref().is_some_and(|project| process.starts_with(project))
    }
}

/// Tells each file of Service Bus which projects call through it.
pub fn find_callers(files: &mut [Supporting], auditor: &Auditor) {
    let mut files = Vec::from_iter(files.iter_mut().filter(|it| it.is_of_bus()));
    let areas = IndexSet::<_>::from_iter(files.iter().map(|it| it.area.clone()));
    let estate = auditor.estate_around(&Vec::from_iter(files.iter().map(|it| &*it.identity)), &Vec::from_iter(areas));
    for file in &mut files {
        file.callers = estate.callers_through(&file.identity);
        file.problem = estate.unreadable_files.get(&file.identity).cloned();
    }
}

/// The processes that may depend on one of the files.
pub fn candidates(files: &[Supporting]) -> Vec<PathBuf> {
    let folders = distinct(files.iter().map(|it| it.area.clone()));
    let found = discovery::processes_and_mediators(&folders).files.into_iter().filter(|(_, problem)| problem.is_none());
    found.map(|(path, _)| disk::shown(&path).into()).collect()
}
