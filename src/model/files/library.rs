//! The files of one run, each read once.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cache::Cache;
use super::checkout::Checkout;
use super::document::{Document, Loaded};
use super::layout::{COMPOSITE, SUITCASE, UNIT, as_path, ends_with, lies_in, project_root, steps};
use super::loader::Loader;
use super::located::{Located, Unresolved};
use super::memo::Memo;
use crate::jobs;
use crate::model::maps::{MapFile, MapSort};
use crate::sorting::Arrange;
use crate::syntax::{Element, InputError, Node, Source};

const LONG_GENERATION: usize = 16 << 20;
const SHORT_GENERATION: usize = 256 << 10;

type MapCache<const GENERATION_BYTES: usize> =
    Cache<(OsString, MapSort), Result<Arc<MapFile>, InputError>, GENERATION_BYTES>;

/// The caches are keyed by `OsString`, which is far quicker to hash than `PathBuf`.
pub struct Library {
    pub loader: Box<dyn Loader>,
    imports: Cache<OsString, Loaded, LONG_GENERATION>,
    shared_maps: MapCache<LONG_GENERATION>,
    /// Maps that lie in the project of their caller. Few other projects call those, and their trees are large.
    own_maps: MapCache<SHORT_GENERATION>,
    /// Descriptors are small and often asked for, so they are never evicted.
    descriptors: Memo<OsString, Option<Loaded>>,
    checkout: Checkout,
    proxies: Memo<OsString, Option<Proxy>>,
    endings: Memo<(OsString, String), Arc<[PathBuf]>>,
    directories: [Memo<OsString, Arc<Directory>>; DEPLOYABLES],
    pub(super) branches: Memo<[OsString; 2], bool>,
    /// What locations have led to. Most imports stand in shared files, and are met again for each process.
    pub(super) located: Cache<OsString, Result<Located, Unresolved>, { 4 * LONG_GENERATION }>,
}

/// Descriptors, by the names that they are deployed under.
pub type Directory = FxHashMap<String, Vec<PathBuf>>;

/// The kinds of thing that can be looked up by a deployed name or address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Deployable {
    Composite,
    Suitcase,
    Proxy,
    /// A service that a process of ODE provides, by its qualified name.
    Service,
    /// A composite, by each event that it subscribes to.
    Subscriber,
}

const DEPLOYABLES: usize = Deployable::Subscriber as usize + 1;

/// A proxy service of Oracle Service Bus.
#[derive(Clone)]
pub struct Proxy {
    /// The path of its URL, or `sb:` and its name.
    uri: String,
    /// The path of the proxy's WSDL from the root of its Service Bus configuration, without the extension.
    pub wsdl: Option<String>,
}

impl Library {
    pub fn new(loader: Box<dyn Loader>) -> Self {
        let (imports, shared_maps, own_maps, descriptors, checkout, proxies, endings, directories, branches, located) =
            Default::default();
        Library {
            loader,
            imports,
            shared_maps,
            own_maps,
            descriptors,
            checkout,
            proxies,
            endings,
            directories,
            branches,
            located,
        }
    }

    /// Lets the caches drop old files. Call it before each process.
    pub fn age(&self) {
        self.imports.age();
        self.shared_maps.age();
        self.own_maps.age();
        self.located.age();
    }

    pub fn load(&self, file: &Path) -> Loaded {
        self.imports.get_or_read(file.into(), || {
            let loaded = Document::read(file, &*self.loader);
            let bytes = loaded.as_ref().map_or(0, |document| document.source().text().len());
            (loaded, bytes)
        })
    }

    /// Reads a map. This fails only if the file cannot be read or decoded: syntax errors become flaws of the map.
    pub fn map(&self, file: &Path, sort: MapSort, project: Option<&Path>) -> Result<Arc<MapFile>, InputError> {
        let read = || {
            let source = self.loader.read(file);
            let bytes = source.as_ref().map_or(0, |source| source.text().len());
            (source.map(|source| Arc::new(MapFile::read(file, self.loader.name(file), source, sort))), bytes)
        };
        match project.is_some_and(|project| lies_in(file, project)) {
            true => self.own_maps.get_or_read((file.into(), sort), read),
            false => self.shared_maps.get_or_read((file.into(), sort), read),
        }
    }

    /// The canonical path of a file, or the path that it would have if it existed.
    pub fn identity(&self, file: &Path) -> PathBuf {
        self.loader.file(file).unwrap_or_else(|| self.loader.home(file).process)
    }

    /// None if there is no such file.
    pub fn descriptor(&self, path: &Path) -> Option<Loaded> {
        self.descriptors.get(path.as_os_str(), || Some(Document::read(&self.loader.file(path)?, &*self.loader)))
    }

    /// What Oracle's server defines for every process.
    pub fn oracle_built_ins(&self) -> Loaded {
        let (name, text) = ("(built into Oracle SOA Suite)", include_str!("oracle.wsdl"));
        let read = || Some(Document::new(Path::new(name), name.to_owned(), Source::new(text.to_owned())));
        self.descriptors.get(OsStr::new(name), read).expect("it is always there")
    }

    pub fn files_in(&self, folder: &Path, name: &str) -> Vec<PathBuf> {
        self.checkout.files_in(folder, name, &*self.loader)
    }

    /// The files in a folder, at any depth, whose paths end in this one, in any letter case.
    pub fn files_ending_in(&self, folder: &Path, path: &str) -> Arc<[PathBuf]> {
        self.endings.get(&(folder.into(), path.to_owned()), || {
            let names = steps(path);
            let namesakes = self.files_in(folder, names.last().unwrap_or(&""));
            namesakes.into_iter().filter(|file| ends_with(file, &names)).collect()
        })
    }

    /// The descriptors in a folder, at any depth, of what is deployed under this name.
    pub fn deployed_in(&self, folder: &Path, what: Deployable, name: &str) -> Vec<PathBuf> {
        self.directory(folder, what).get(name).cloned().unwrap_or_default()
    }

    pub fn directory(&self, folder: &Path, what: Deployable) -> Arc<Directory> {
        self.directories[what as usize].get(folder.as_os_str(), || {
            let pattern = match what {
                Deployable::Composite | Deployable::Subscriber => COMPOSITE,
                Deployable::Suitcase => SUITCASE,
                Deployable::Proxy => "*.proxy",
                Deployable::Service => UNIT,
            };
            let (files, mut directory) = (self.files_in(folder, pattern), Directory::default());
            for (file, names) in files.iter().zip(jobs::map_small(&files, |file| self.deployed_names(file, what))) {
                names.into_iter().for_each(|name| directory.entry(name).or_default().push(file.clone()));
            }
            Arc::new(directory)
        })
    }

    pub fn proxy(&self, file: &Path) -> Option<Proxy> {
        self.proxies.get(file.as_os_str(), || {
            let document = self.load(file).ok()?;
            let root = document.root();
            let uri = root.child("endpointConfig")?.child("URI")?.child("value")?.own_text();
            let wsdl = root.child("coreEntry").and_then(|core| core.child("binding")?.child("wsdl")?.value("ref"));
            let provider = root.child("endpointConfig")?.child("provider-id").map(Element::own_text);
            let scheme = if provider.is_some_and(|it| it.trim() == "sb") { "sb:" } else { "" };
            let uri = [scheme, as_path(uri.trim()).trim_start_matches("sb:").trim_matches('/')].concat();
            Some(Proxy { uri, wsdl: wsdl.map(str::to_owned) })
        })
    }

    /// The names that a descriptor deploys. An unreadable composite is taken to be named after its project's folder.
    pub fn deployed_names(&self, file: &Path, what: Deployable) -> Vec<String> {
        if what == Deployable::Proxy {
            return Vec::from_iter(self.proxy(file).map(|proxy| proxy.uri));
        }
        let Some(Ok(document)) = self.descriptor(file) else {
            let name = project_root(file).file_name().filter(|_| what == Deployable::Composite);
            return Vec::from_iter(name.map(|it| it.to_string_lossy().into_owned()));
        };
        let root = document.root();
        let qualified = |node: Node<'_>| Some(node.qname("name")?.to_string());
        let mut names: Vec<_> = match what {
            Deployable::Service => root
                .all("process")
                .flat_map(|it| it.all("provide"))
                .filter_map(|it| qualified(it.child("service")?))
                .collect(),
            Deployable::Subscriber => {
                root.descendants().filter(|it| it.local() == "subscribe").filter_map(qualified).collect()
            }
            Deployable::Suitcase => {
                root.all("BPELProcess").filter_map(|it| it.value("id")).map(str::to_owned).collect()
            }
            _ => Vec::from_iter(root.value("name").map(str::to_owned)),
        };
        names.arrange();
        names.dedup();
        names
    }
}
