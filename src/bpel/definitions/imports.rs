//! Follows the imports of a process, and reads each imported file once.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::cache::{Cache, Loaded};
use super::wsdl::{Declarations, import};
use super::{Definitions, Document, Load};
use crate::bpel::xml::{self, Element, InputError};
use crate::bpel::{Gap, Lack};
use crate::limits::Lease;
use crate::source::{Source, Span};

/// About what a byte of an import takes, with its declarations.
const BYTES_PER_BYTE: usize = 6;

/// How an audit reaches the files that a process imports.
pub trait Loader: Send + Sync {
    /// The file that `location` names in `importer`. One file must always get the same path, or cyclic imports
    /// would not end.
    fn locate(&self, importer: &Path, location: &str) -> io::Result<PathBuf>;

    /// The text of a file that this loader has named.
    fn read(&self, path: &Path) -> Result<Source, InputError>;

    /// What to call such a file in a finding.
    fn name(&self, path: &Path) -> String {
        path.display().to_string()
    }

    /// The WSDL files beside a process, for one that does not say where its definitions are. Its namesake comes first.
    fn beside(&self, _process: &Path) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// The imported files of one run.
#[derive(Default)]
pub struct Imports {
    cache: Cache,
}

struct Pending {
    file: io::Result<PathBuf>,
    location: String,
    /// The element that asks for it, and the imported file that this lies in.
    asker: Option<(Span, Option<usize>)>,
    /// The element of the process that leads to it.
    origin: Span,
}

impl Imports {
    /// The definitions that a process can see, and the imports that could not be read.
    pub(in crate::bpel) fn gather<'a>(
        &self,
        root: Node<'a, 'a>,
        path: &Path,
        loader: &dyn Loader,
        lease: &mut Lease,
    ) -> (Definitions, Vec<Gap>) {
        self.cache.age();
        let mut pending = VecDeque::new();
        for (location, origin) in root.all("import").filter_map(|node| import(node, "location")) {
            pending.push_back(Pending {
                file: loader.locate(path, &location),
                location,
                asker: Some((origin, None)),
                origin,
            });
        }
        if pending.is_empty() || root.all("import").any(|import| import.value("location").is_none()) {
            let name = |file: &Path| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let mut beside = loader.beside(path);
            // If the process's own WSDL cannot be read, those of its neighbours may define its names differently.
            if beside.first().is_some_and(|own| own.file_stem() == path.file_stem() && self.load(own, loader).is_err())
            {
                beside.truncate(1);
            }
            let guessed =
                |file: PathBuf| Pending { location: name(&file), file: Ok(file), asker: None, origin: root.span() };
            pending.extend(beside.into_iter().map(guessed));
        }

        let (mut definitions, mut missing) = (Definitions::default(), Vec::new());
        let mut seen: FxHashMap<PathBuf, Option<usize>> = FxHashMap::default();
        while let Some(Pending { file, location, asker, origin }) = pending.pop_front() {
            let mut lack = |cause| {
                missing.push(Gap { span: origin, what: format!("import {location}: {cause}"), lack: Lack::Import })
            };
            let Ok(file) = file.map_err(|error| lack(error.to_string())) else { continue };
            let index = seen.entry(file).or_insert_with_key(|file| {
                let (document, index) = (self.load(file, loader).map_err(lack).ok()?, definitions.files.len());
                pending.extend(document.declarations.imports.iter().cloned().map(|(location, span)| Pending {
                    file: loader.locate(file, &location),
                    location,
                    asker: Some((span, Some(index))),
                    origin,
                }));
                lease.grow(BYTES_PER_BYTE * document.source.text().len());
                definitions.files.push(document);
                Some(index)
            });
            definitions.loads.extend(asker.zip(*index).map(|((span, importer), file)| Load { importer, span, file }));
        }
        (definitions, missing)
    }

    fn load(&self, file: &Path, loader: &dyn Loader) -> Loaded {
        let read = || {
            let source = loader.read(file).map_err(|error| error.cause)?;
            let declarations = Declarations::read(xml::parse(&source).map_err(|error| error.cause)?.root_element());
            Ok(Arc::new(Document { name: loader.name(file), source, declarations, markup: OnceLock::new() }))
        };
        self.cache.get_or_read(file, read)
    }
}
