//! A file that a process depends on.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use roxmltree::NodeId;
use rustc_hash::FxBuildHasher;

use super::contents::Section;
use super::loader::Loader;
use crate::syntax::{Comment, Element, InputError, Node, Source, Symbol, Xml};

pub type Loaded = Result<Arc<Document>, InputError>;

pub struct Document {
    pub path: PathBuf,
    /// The path as it is shown to the user.
    pub name: String,
    pub sections: Vec<Section>,
    /// The local name and the `targetNamespace` of the root. They are empty unless the file was read as XML.
    pub root_name: Symbol,
    pub target_namespace: Symbol,
    xml: Xml,
    directives: OnceLock<Vec<Comment>>,
    digest: OnceLock<u64>,
}

impl Document {
    pub fn read(file: &Path, loader: &dyn Loader) -> Loaded {
        Document::new(file, loader.name(file), loader.read(file)?)
    }

    pub fn new(path: &Path, name: String, source: Source) -> Loaded {
        let xml = Xml::with_doctype(source);
        let root = xml.root()?;
        Ok(Arc::new(Document {
            sections: Section::all_in(root),
            root_name: root.local().into(),
            target_namespace: root.value("targetNamespace").unwrap_or_default().into(),
            ..Document::bare(path, name, xml.clone())
        }))
    }

    /// A document that need not be XML, and that is parsed only if its tree is asked for.
    pub fn of_text(path: &Path, name: String, source: Source, directives: Vec<Comment>) -> Arc<Self> {
        Arc::new(Document { directives: directives.into(), ..Document::bare(path, name, Xml::new(source)) })
    }

    fn bare(path: &Path, name: String, xml: Xml) -> Self {
        let (sections, root_name, target_namespace, directives, digest) = Default::default();
        Document { path: path.to_owned(), name, sections, root_name, target_namespace, xml, directives, digest }
    }

    /// A copy without the parsed tree, to save memory. `find` is as for [`Document::directives`].
    pub fn without_tree(&self, find: fn(Node<'_>) -> Vec<Comment>) -> Arc<Self> {
        Document::of_text(&self.path, self.name.clone(), self.source().clone(), self.directives(find).to_vec())
    }

    pub fn source(&self) -> &Source {
        &self.xml.source
    }

    /// A hash of its text.
    pub fn digest(&self) -> u64 {
        *self.digest.get_or_init(|| FxBuildHasher.hash_one(self.source().text()))
    }

    pub fn root(&self) -> Node<'_> {
        self.xml.root().expect("a document has been parsed")
    }

    /// The root element, or None if the text is not well-formed XML.
    pub fn tree(&self) -> Option<Node<'_>> {
        self.xml.root().ok()
    }

    pub fn node(&self, id: NodeId) -> Node<'_> {
        self.xml.document().ok().and_then(|tree| tree.get_node(id)).expect("the id is of this tree")
    }

    /// The comments that `find` picks. The result is cached, so every call must pass the same `find`.
    pub fn directives(&self, find: fn(Node<'_>) -> Vec<Comment>) -> &[Comment] {
        self.directives.get_or_init(|| find(self.root()))
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
