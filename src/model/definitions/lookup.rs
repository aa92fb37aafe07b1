//! The files that one process can see, and what a qualified name means in them.

use std::sync::Arc;

use roxmltree::NodeId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::component::{Component, Components, Rank};
use super::load::{Load, Outcome};
use crate::model::files::{DefinitionsKind, Document, Listed, ProjectKind, Section, digest, kind_of_component};
use crate::model::namespaces::version_of;
use crate::syntax::{Element, Node, QName, Symbol, nearest};

#[derive(Default)]
pub struct Definitions {
    /// The files in order of rank. The process's own imports come first, in document order.
    pub files: Vec<File>,
    pub loads: Vec<Load>,
    pub project: Option<(ProjectKind, std::path::PathBuf)>,
    /// The engine may find definitions in files that were not read.
    pub(super) is_open: bool,
    /// The files were found as Oracle finds them.
    pub(super) is_oracle: bool,
    /// The engine finds names in libraries, of which only some may have been found.
    pub(super) has_libraries: bool,
    /// For each namespace, the indices of a file and of a section in it, by rank.
    pub(super) sections: FxHashMap<Symbol, Vec<(usize, usize)>>,
    /// The sections that have derived types, substitution group members or property aliases, each with its namespace.
    /// These can apply to a name of any namespace.
    pub(super) additions: Vec<(Symbol, usize, usize)>,
}

pub struct File {
    pub document: Arc<Document>,
    pub rank: Rank,
    /// The file describes the project, and defines nothing.
    pub is_descriptor: bool,
}

/// How sure it is that nothing defines a name which was not found.
#[derive(Clone, Copy, PartialEq)]
pub enum Absence {
    Sure,
    /// Files of its namespace were read, but one that was not may add to them.
    Likely,
    Unknown,
}

/// The value on which all candidates agree. None if they differ or there are none.
pub fn agreed<T: PartialEq>(candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let mut candidates = candidates.into_iter();
    candidates.next().filter(|first| candidates.all(|other| other == *first))
}

impl Definitions {
    /// The qualified name that an element of the process spells. For a schema without a namespace, Oracle's designer
    /// writes names with no prefix, although BPEL's namespace is the default.
    pub fn name_at(&self, node: Node<'_>, spelling: &str) -> QName {
        let name = node.resolve(spelling);
        let is_bare = self.is_oracle && !spelling.contains(':') && version_of(&name.namespace).is_some();
        if is_bare { QName::new("", &name.local) } else { name }
    }

    /// The definitions of a name that the process uses. If there are several, an engine may take any of them.
    pub fn find(&self, kind: &str, name: &QName) -> Components<'_> {
        self.find_from(Rank::Imported, kind, name)
    }

    /// Like `find`, for a name used in a file of this rank. Definitions up to that rank are equally good candidates.
    pub fn find_from(&self, rank: Rank, kind: &str, name: &QName) -> Components<'_> {
        let mut found = SmallVec::<[(Component<'_>, &Listed); 1]>::new();
        for &(file, index) in self.sections.get(&name.namespace).into_iter().flatten() {
            let File { document, rank: own, .. } = &self.files[file];
            if found.first().is_some_and(|(first, _)| *own > first.rank.max(rank)) {
                break;
            }
            let namesakes = document.sections[index].components.get(&name.local).into_iter().flatten();
            for listed in namesakes.filter(|it| it.kind == kind) {
                let component = self.component(name.namespace, file, index, listed.node);
                let meaning = |it: Component<'_>, listed: &Listed| {
                    (*listed.digest.get_or_init(|| digest(it.node)), it.section.qualifies_elements)
                };
                if !found.iter().any(|&(other, its)| meaning(other, its) == meaning(component, listed)) {
                    found.push((component, listed));
                }
            }
        }
        found.into_iter().map(|(component, _)| component).collect()
    }

    /// Every component of every file, in no order.
    pub fn components(&self) -> impl Iterator<Item = Component<'_>> {
        self.sections.keys().flat_map(|&namespace| self.components_of(namespace))
    }

    /// The local name of this kind, in the same namespace, that is spelt most like it.
    pub fn nearest(&self, kind: &str, name: &QName) -> Option<&str> {
        let components = self.components_of(name.namespace).filter(|it| kind_of_component(it.node) == kind);
        nearest(&name.local, components.map(Component::name))
    }

    /// The alphabetically first namespace that has a component of this kind and local name.
    pub fn namespace_with(&self, kind: &str, local: &str) -> Option<&str> {
        let has_it = |namespace: &&Symbol| !self.find(kind, &QName::new(namespace, local)).is_empty();
        self.sections.keys().filter(has_it).min().map(|it| it.as_str())
    }

    pub fn absence(&self, kind: &str, name: &QName) -> Absence {
        let sort = if matches!(kind, "element" | "type") { DefinitionsKind::Schema } else { DefinitionsKind::Wsdl };
        let is_read = self.sections_of(name.namespace).any(|(_, section)| section.sort == sort);
        let mut has_gaps = self.is_open || self.sections_of(name.namespace).any(|(file, _)| self.is_stand_in(file));
        let unread = self.loads.iter().filter(|load| !self.has_delivered(load));
        for load in unread.filter(|load| load.import.sort != DefinitionsKind::Schema || sort == DefinitionsKind::Schema)
        {
            let claims_it = load.import.namespace.as_ref().map(|namespace| *namespace == name.namespace);
            match (&load.outcome, claims_it) {
                (Outcome::Unlocated, Some(true)) if !is_read => return Absence::Unknown,
                (Outcome::Unlocated, _) => {}
                (_, Some(true) | None) => return Absence::Unknown,
                _ => has_gaps = true,
            }
        }
        match (has_gaps, is_read) {
            (false, _) => Absence::Sure,
            (true, true) => Absence::Likely,
            (true, false) => Absence::Unknown,
        }
    }

    /// Whether the file stands for what a server sends or a library has, which may be another version of it.
    pub fn is_stand_in(&self, file: usize) -> bool {
        let is_in_library =
            |load: &Load| self.has_libraries && matches!(load.outcome, Outcome::Read { is_exact: false, .. });
        self.loads.iter().any(|load| load.file() == Some(file) && (load.paths.len() > 1 || is_in_library(load)))
    }

    /// Whether an import has led to a WSDL or a schema of the namespace that it is for.
    fn has_delivered(&self, load: &Load) -> bool {
        let Some(file) = load.file().map(|file| &self.files[file]) else { return false };
        let claims = |namespace: &Symbol| self.sections.contains_key(namespace);
        file.is_descriptor || (!file.document.sections.is_empty() && load.import.namespace.as_ref().is_none_or(claims))
    }

    /// Whether some file of this sort that was read, apart from this one, has this target namespace.
    pub fn has_namespace(&self, namespace: Symbol, sort: DefinitionsKind, except: Option<usize>) -> bool {
        let mut others = self.sections_of(namespace).filter(|&(file, _)| Some(file) != except);
        others.any(|(_, section)| sort == DefinitionsKind::Other || section.sort == sort)
    }

    /// The types that name one of this local name as their base, and the elements that name one as their head.
    pub(super) fn heirs(&self, local: Symbol) -> Vec<Component<'_>> {
        let mut heirs = Vec::new();
        for (namespace, file, index) in &self.additions {
            for &node in self.files[*file].document.sections[*index].heirs.get(&local).into_iter().flatten() {
                heirs.push(self.component(*namespace, *file, *index, node));
            }
        }
        heirs
    }

    /// The property aliases of all files, in order of rank.
    pub fn aliases(&self) -> impl Iterator<Item = Component<'_>> {
        self.additions.iter().flat_map(move |&(namespace, file, index)| {
            self.section(file, index).aliases.iter().map(move |&node| self.component(namespace, file, index, node))
        })
    }

    fn components_of(&self, namespace: Symbol) -> impl Iterator<Item = Component<'_>> {
        self.sections.get(&namespace).into_iter().flatten().flat_map(move |&(file, index)| {
            let nodes = self.section(file, index).components.values().flatten();
            nodes.map(move |listed| self.component(namespace, file, index, listed.node))
        })
    }

    /// The sections of a namespace, each with the index of its file.
    fn sections_of(&self, namespace: Symbol) -> impl Iterator<Item = (usize, &Section)> {
        self.sections.get(&namespace).into_iter().flatten().map(|&(file, index)| (file, self.section(file, index)))
    }

    fn section(&self, file: usize, index: usize) -> &Section {
        &self.files[file].document.sections[index]
    }

    fn component(&self, namespace: Symbol, file: usize, section: usize, node: NodeId) -> Component<'_> {
        let File { document, rank, .. } = &self.files[file];
        Component { node: document.node(node), file, rank: *rank, section: &document.sections[section], namespace }
    }
}

impl File {
    /// Whether it is a file of the user's that may define something.
    pub fn is_markup(&self) -> bool {
        !self.is_descriptor && self.rank != Rank::BuiltIn
    }
}
