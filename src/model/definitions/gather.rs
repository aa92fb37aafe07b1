//! Follows the imports of a process, and then those of its project.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use roxmltree::NodeId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::component::Rank;
use super::conventions::Conventions;
use super::load::{Load, Outcome};
use super::lookup::{Definitions, File};
use crate::limits::Lease;
use crate::model::files::{
    DefinitionsKind, Document, Expected, Home, Import, Library, Located, Locator, Project, ProjectKind,
};
use crate::model::namespaces::{BPELX, WSDL, is_xsd};
use crate::syntax::{Element, InputError, Node, Symbol};

/// The approximate memory for each byte of an imported file, including its tree.
const BYTES_PER_BYTE: usize = 6;

struct Gatherer<'g> {
    conventions: &'g Conventions,
    library: &'g Library,
    locator: Locator<'g>,
    home: &'g Home,
    root: NodeId,
    lease: &'g mut Lease,
    definitions: Definitions,
    indices: FxHashMap<OsString, usize>,
    /// The files whose sections have been indexed, each with the namespace that it has adopted from an includer.
    entered: FxHashSet<(usize, Option<Symbol>)>,
    /// The file that each import resolved to. A chameleon schema's imports recur for each namespace that it adopts.
    followed: FxHashMap<(Option<usize>, NodeId), Option<usize>>,
    pending: VecDeque<Pending>,
    rank: Rank,
}

struct Pending {
    importer: Option<usize>,
    import: Import,
    origin: NodeId,
    /// For an include, the including schema's namespace, which a schema without one adopts.
    adopts: Option<Symbol>,
    /// The location is used only at design time, so a failure to resolve it is not recorded.
    is_hint: bool,
}

pub fn gather(
    root: Node<'_>,
    home: &Home,
    project: Option<&Project>,
    conventions: &Conventions,
    library: &Library,
    lease: &mut Lease,
) -> Definitions {
    library.age();
    let Conventions { is_oracle, has_libraries, .. } = *conventions;
    let locator = Locator::new(library, home, project, is_oracle);
    let (definitions, indices, entered, followed, pending) = Default::default();
    let (rank, id) = (Rank::Imported, root.id());
    let mut gatherer = Gatherer {
        conventions,
        library,
        locator,
        home,
        root: id,
        lease,
        definitions,
        indices,
        entered,
        followed,
        pending,
        rank,
    };

    let imports: Vec<_> = root.all("import").filter_map(own_import).collect();
    let is_vague = imports.is_empty() || imports.iter().any(|import| import.location.is_none());
    gatherer.follow_all(None, imports, false);
    match project {
        Some(project) => gatherer.add_project(project),
        None => gatherer.add_component_type_file(),
    }
    let is_guessed = is_vague && project.is_none_or(|project| project.kind == ProjectKind::Suitcase);
    if is_guessed {
        gatherer.add_neighbours();
    }
    if let Some(document) = is_oracle.then(|| library.oracle_built_ins().ok()).flatten() {
        gatherer.rank = Rank::BuiltIn;
        let file = gatherer.add_file(document, false);
        gatherer.enter(file, None, id);
    }
    let project = project.map(|project| (project.kind, project.folder().to_owned()));
    Definitions {
        is_open: (is_oracle || is_guessed) && project.is_none(),
        is_oracle,
        has_libraries,
        project,
        ..gatherer.definitions
    }
}

/// None for the import of a Java class or package.
fn own_import(node: Node<'_>) -> Option<Import> {
    let sort = match node.value("importType").unwrap_or_default() {
        kind if kind.to_lowercase().ends_with("java") => return None,
        WSDL => DefinitionsKind::Wsdl,
        kind if is_xsd(kind) => DefinitionsKind::Schema,
        _ => DefinitionsKind::Other,
    };
    Some(Import::new(node, node.value("location"), sort))
}

impl Gatherer<'_> {
    fn add_project(&mut self, project: &Project) {
        self.rank = Rank::Wired;
        let Some(descriptor) = self.add_unasked(&project.descriptor, project.document.clone(), true) else { return };
        let document = self.definitions.files[descriptor].document.clone();
        let root = document.root();
        if let Some(inline) = project.component_type(root, &self.home.process) {
            self.follow_all(Some(descriptor), Project::hints(inline), true);
        } else {
            self.add_component_type_file();
        }
        self.rank = Rank::Project;
        self.follow_all(Some(descriptor), project.imports(root), false);
        self.follow_all(Some(descriptor), Project::hints(root), true);
        // ODE finds a name in any file of the unit.
        for pattern in ["*.wsdl", "*.xsd"].into_iter().filter(|_| project.kind == ProjectKind::Unit) {
            for file in
                self.library.files_in(project.folder(), pattern).iter().filter_map(|it| self.library.loader.file(it))
            {
                self.add_guess(&file);
            }
        }
    }

    /// The file stays beside a process that has been taken out of its composite.
    fn add_component_type_file(&mut self) {
        self.rank = Rank::Wired;
        if let Some(apart) = Project::component_type_file(&self.home.process, self.library) {
            let file = self.add_unasked(&apart.path, Ok(apart.clone()), true);
            self.follow_all(file, Project::hints(apart.root()), true);
        }
    }

    fn add_neighbours(&mut self) {
        self.rank = Rank::Beside;
        for file in self.library.loader.beside(&self.home.process) {
            // If the process's own WSDL cannot be read, those of its neighbours may define its names differently.
            if !self.add_guess(&file) && file.file_stem() == self.home.process.file_stem() {
                break;
            }
        }
    }

    fn add_guess(&mut self, path: &Path) -> bool {
        let is_known = self.indices.contains_key(path.as_os_str())
            || self.definitions.loads.iter().any(|it| it.paths.first().is_some_and(|it| it == path));
        let file = if is_known {
            self.indices.get(path.as_os_str()).copied()
        } else {
            self.add_unasked(path, self.library.load(path), false)
        };
        file.into_iter().for_each(|file| self.enter(file, None, self.root));
        self.follow_pending();
        file.is_some()
    }

    /// Adds a file that no import refers to.
    fn add_unasked(
        &mut self,
        path: &Path,
        document: Result<Arc<Document>, InputError>,
        is_descriptor: bool,
    ) -> Option<usize> {
        let outcome = document.map_or_else(Outcome::Unreadable, |document| Outcome::Read {
            file: self.add_file(document, is_descriptor),
            is_exact: false,
            is_miscased: false,
        });
        let location = path.file_name().map(|name| name.to_string_lossy().into());
        let import =
            Import { node: self.root, location, namespace: None, sort: DefinitionsKind::Other, is_include: false };
        let load = Load {
            importer: None,
            import,
            origin: self.root,
            rank: self.rank,
            outcome,
            paths: Arc::new([path.to_owned()]),
        };
        self.definitions.loads.push(load);
        self.definitions.loads.last()?.file()
    }

    fn follow_all(&mut self, importer: Option<usize>, imports: Vec<Import>, is_hint: bool) {
        for import in imports {
            let origin = if importer.is_some() { self.root } else { import.node };
            self.pending.push_back(Pending { importer, import, origin, adopts: None, is_hint });
        }
        self.follow_pending();
    }

    fn follow_pending(&mut self) {
        while let Some(Pending { importer, import, origin, adopts, is_hint }) = self.pending.pop_front() {
            let key = (importer, import.node);
            if !self.followed.contains_key(&key) {
                let (outcome, paths) = self.fetch(importer, &import);
                let load = Load { importer, import, origin, rank: self.rank, outcome, paths };
                self.followed.insert(key, load.file());
                self.definitions.loads.extend(Some(load).filter(|load| !is_hint || load.file().is_some()));
            }
            self.followed[&key].into_iter().for_each(|file| self.enter(file, adopts, origin));
        }
    }

    fn fetch(&mut self, importer: Option<usize>, import: &Import) -> (Outcome, Arc<[PathBuf]>) {
        let Some(location) = &import.location else { return (Outcome::Unlocated, Arc::default()) };
        let from = importer.map_or(&self.home.process, |file| &self.definitions.files[file].document.path);
        let Located { paths, is_exact, is_miscased } = match self.conventions.locate(from, location, &self.locator) {
            Ok(located) => located,
            Err(mut unresolved) => {
                if import.namespace.as_deref() == Some(BPELX) {
                    unresolved.expected_at = Expected::Engine;
                } else if self.home.is_assumed && importer.is_none() && unresolved.expected_at == Expected::Local {
                    unresolved.expected_at = Expected::Elsewhere;
                }
                return (Outcome::Unresolved(unresolved), Arc::default());
            }
        };
        let known = self.indices.get(paths[0].as_os_str()).copied();
        let index = known.map_or_else(|| Ok(self.add_file(self.library.load(&paths[0])?, false)), Ok);
        let outcome = index.map_or_else(Outcome::Unreadable, |file| Outcome::Read { file, is_exact, is_miscased });
        (outcome, paths)
    }

    fn add_file(&mut self, document: Arc<Document>, is_descriptor: bool) -> usize {
        self.lease.grow(BYTES_PER_BYTE * document.source().text().len());
        self.indices.insert(document.path.clone().into(), self.definitions.files.len());
        self.definitions.files.push(File { document, rank: self.rank, is_descriptor });
        self.definitions.files.len() - 1
    }

    /// Indexes the sections of a file by namespace, and queues their imports.
    fn enter(&mut self, file: usize, adopts: Option<Symbol>, origin: NodeId) {
        let document = self.definitions.files[file].document.clone();
        let adopts = adopts.filter(|_| document.sections.first().is_some_and(|section| section.namespace.is_none()));
        if !self.entered.insert((file, adopts)) {
            return;
        }
        for (index, section) in document.sections.iter().enumerate() {
            let namespace = section.namespace.as_ref().or(adopts.as_ref());
            let key = namespace.cloned().unwrap_or_default();
            self.lease.grow(size_of::<Pending>() * (1 + section.imports.len()));
            if !(section.heirs.is_empty() && section.aliases.is_empty()) {
                self.definitions.additions.push((key, file, index));
            }
            self.definitions.sections.entry(key).or_default().push((file, index));
            for import in &section.imports {
                let adopts = namespace.filter(|_| import.is_include).cloned();
                self.pending.push_back(Pending {
                    importer: Some(file),
                    import: import.clone(),
                    origin,
                    adopts,
                    is_hint: false,
                });
            }
        }
    }
}
