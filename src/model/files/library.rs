//! The caches of the files that the processes of a run share.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::Cache;
use super::checkout::Checkout;
use super::deployable::{DEPLOYABLES, Directory, Proxy};
use super::document::{Document, Loaded};
use super::layout::{ends_with, lies_in, steps};
use super::loader::Loader;
use super::located::{Located, Unresolved};
use super::memo::Memo;
use crate::model::maps::{MapFile, MapSort};
use crate::syntax::{InputError, Source};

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
    pub(super) proxies: Memo<OsString, Option<Proxy>>,
    endings: Memo<(OsString, String), Arc<[PathBuf]>>,
    pub(super) directories: [Memo<OsString, Arc<Directory>>; DEPLOYABLES],
    pub(super) branches: Memo<[OsString; 2], bool>,
    /// What locations have led to. Most imports stand in shared files, and are met again for each process.
    pub(super) located: Cache<OsString, Result<Located, Unresolved>, { 4 * LONG_GENERATION }>,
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
}
