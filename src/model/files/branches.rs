//! Finds what an address leads to, without crossing into another branch or copy of the estate.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::deployable::{Deployable, UNREADABLE};
use super::document::Document;
use super::layout::folders_around;
use super::library::Library;
use super::locations::Locator;
use crate::sorting::{Arrange, distinct};
use crate::syntax::Node;

/// The kinds of deployment whose names are compared to tell whether two folders are versions of each other.
const NAMED: [Deployable; 4] = [Deployable::Composite, Deployable::Suitcase, Deployable::Service, Deployable::Proxy];

impl Locator<'_> {
    /// The descriptors of the nearest projects that are deployed under this name. More than one is a tie.
    pub fn nearest_deployed(&self, caller: &Path, what: Deployable, name: &str) -> Vec<PathBuf> {
        let mut rings = self.rings(caller).map(|ring| self.in_branch(ring, caller, what, name));
        rings.find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The descriptors of all projects that are deployed under this name, at any distance.
    pub fn all_deployed(&self, caller: &Path, what: Deployable, name: &str) -> Vec<PathBuf> {
        distinct(self.rings(caller).flat_map(|ring| self.in_branch(ring, caller, what, name)))
    }

    /// The file of Service Bus that has this path from the root of the configuration in which `from` lies.
    pub fn bus_file(&self, from: &Document, path: &str) -> Option<PathBuf> {
        let loader = &self.library.loader;
        let project = OsStr::new(path.split('/').next().unwrap_or(path));
        let has_project = |ring: &&Path| loader.entries(ring).binary_search_by_key(&project, |it| &it.name).is_ok();
        let mut rings = self.rings(&from.path).filter(has_project);
        let (root, file) = match rings.find_map(|ring| Some((ring, loader.file(&ring.join(path))?))) {
            Some((ring, file)) => (Some(ring), file),
            None => (None, self.by_suffix(&from.path, path, None).ok()?.file().clone()),
        };
        let is_rival = self.library.lie_in_rival_branches(&from.path, &file);
        // Two projects of one configuration are no rivals, even if one has copies of the other's proxies.
        (!is_rival || root.is_some_and(|root| is_configuration_of(from, root))).then_some(file)
    }

    fn in_branch(&self, ring: &Path, caller: &Path, what: Deployable, name: &str) -> Vec<PathBuf> {
        let mut found = self.library.deployed_in(ring, what, name);
        found.retain(|it| !self.library.lie_in_rival_branches(caller, it));
        found
    }
}

impl Library {
    /// Whether the folders at which the two paths diverge are versions of each other: at least half of the names that
    /// the smaller one deploys are also deployed by the other.
    pub fn lie_in_rival_branches(&self, one: &Path, other: &Path) -> bool {
        let [these, those] = [one, other].map(|path| path.as_os_str().as_encoded_bytes());
        let shared = these.iter().zip(those).take_while(|(one, other)| one == other).count();
        let mut sides = [one, other].map(|path| up_to(path, shared));
        if sides[0].len() == one.as_os_str().len() || sides[1].len() == other.as_os_str().len() {
            return false;
        }
        sides.arrange();
        self.branches.get(&sides.map(OsStr::to_owned), || {
            let (mut sizes, mut shared) = ([0, 0], 0);
            for what in NAMED {
                let mut directories = sides.map(|side| self.directory(side.as_ref(), what));
                let named =
                    |side: usize| directories[side].len() - usize::from(directories[side].contains_key(UNREADABLE));
                sizes = [sizes[0] + named(0), sizes[1] + named(1)];
                directories.arrange_by_key(|it| it.len());
                let is_shared = |name: &&String| *name != UNREADABLE && directories[1].contains_key(*name);
                shared += directories[0].keys().filter(is_shared).count();
            }
            shared > 0 && 2 * shared >= sizes[0].min(sizes[1])
        })
    }
}

/// Whether the folder in `root` that holds the file is one of the projects that the file refers to.
fn is_configuration_of(file: &Document, root: &Path) -> bool {
    let folder = file.path.strip_prefix(root).ok().and_then(|inside| inside.iter().next()?.to_str());
    referred_projects(file.root()).any(|project| Some(project) == folder)
}

/// The projects that a file of Service Bus refers to, since each `ref` starts with a project's name.
pub fn referred_projects<'a>(root: Node<'a>) -> impl Iterator<Item = &'a str> {
    root.descendants().filter_map(|it| it.attribute("ref")?.split('/').next())
}

/// The shortest ancestor of the path that is at least `shared` bytes long.
fn up_to(path: &Path, shared: usize) -> &OsStr {
    let below_the_root =
        [path].into_iter().chain(folders_around(path)).zip(folders_around(path)).map(|(it, _)| it.as_os_str());
    below_the_root.take_while(|it| it.len() >= shared).last().unwrap_or(path.as_os_str())
}
