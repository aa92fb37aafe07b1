//! Follows the imports of a process, and reads each imported file once.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use roxmltree::Node;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Definitions;
use super::wsdl::Declarations;
use crate::bpel::Gap;
use crate::bpel::xml::{self, Element};

/// How an audit reaches the files that a process imports.
pub trait Loader: Sync {
    /// The file that `location` names in `importer`. One file must always get the same path, or cyclic imports
    /// would not end.
    fn locate(&self, importer: &Path, location: &str) -> io::Result<PathBuf>;

    /// The bytes of a file that this loader has named.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The WSDL files beside a process, for one that does not say where its definitions are. Its namesake comes first.
    fn beside(&self, _process: &Path) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// The imported files of one run.
#[derive(Default)]
pub struct Imports {
    files: FxHashMap<PathBuf, Result<Arc<Declarations>, String>>,
}

impl Imports {
    /// The definitions that a process can see, and the imports that could not be read.
    pub(in crate::bpel) fn gather<'a>(
        &mut self,
        root: Node<'a, 'a>,
        path: &Path,
        loader: &dyn Loader,
    ) -> (Definitions, Vec<Gap>) {
        let mut pending = VecDeque::new();
        for import in root.all("import") {
            if let Some(location) = import.value("location") {
                pending.push_back((loader.locate(path, location), location.to_owned(), import.span()));
            }
        }
        if pending.is_empty() || root.all("import").any(|import| import.value("location").is_none()) {
            let name = |file: &Path| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let mut beside = loader.beside(path);
            // If the process's own WSDL cannot be read, those of its neighbours may define its names differently.
            if beside.first().is_some_and(|own| own.file_stem() == path.file_stem() && self.load(own, loader).is_err())
            {
                beside.truncate(1);
            }
            pending.extend(beside.into_iter().map(|file| (Ok(file.clone()), name(&file), root.span())));
        }

        let (mut definitions, mut missing) = (Definitions::default(), Vec::new());
        let mut seen = FxHashSet::default();
        while let Some((located, location, span)) = pending.pop_front() {
            let loaded = match located {
                Ok(file) if !seen.insert(file.clone()) => continue,
                Ok(file) => self.load(&file, loader).map(|declarations| (file, declarations)),
                Err(error) => Err(error.to_string()),
            };
            match loaded {
                Ok((file, declarations)) => {
                    pending.extend(
                        declarations.imports.iter().map(|next| (loader.locate(&file, next), next.clone(), span)),
                    );
                    definitions.files.push(declarations);
                }
                Err(cause) => missing.push(Gap { span, what: format!("import {location}: {cause}"), is_import: true }),
            }
        }
        (definitions, missing)
    }

    fn load(&mut self, file: &Path, loader: &dyn Loader) -> Result<Arc<Declarations>, String> {
        let read = || {
            let bytes = loader.read(file).map_err(|error| error.to_string())?;
            let source = xml::decode(&bytes).map_err(|error| error.cause)?;
            let document = xml::parse(&source).map_err(|error| error.cause)?;
            Ok(Arc::new(Declarations::read(document.root_element())))
        };
        self.files.entry(file.to_owned()).or_insert_with(read).clone()
    }
}
