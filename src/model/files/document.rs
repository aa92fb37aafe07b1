//! A file that a process depends on.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use roxmltree::NodeId;
use rustc_hash::FxBuildHasher;

use super::contents::Section;
use super::loader::Loader;
use crate::syntax::{Comment, InputError, Node, Source, Xml};

pub type Loaded = Result<Arc<Document>, InputError>;

pub struct Document {
    pub path: PathBuf,
    /// The path as it is shown to the user.
    pub name: String,
    pub sections: Vec<Section>,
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
        let sections = Section::all_in(xml.root()?);
        let (directives, digest) = Default::default();
        Ok(Arc::new(Document { path: path.to_owned(), name, sections, xml, directives, digest }))
    }

    /// A document that need not be XML, and that is parsed only if its tree is asked for.
    pub fn of_text(path: &Path, name: String, source: Source, directives: Vec<Comment>) -> Arc<Self> {
        let (xml, directives, (sections, digest)) = (Xml::new(source), directives.into(), Default::default());
        Arc::new(Document { path: path.to_owned(), name, sections, xml, directives, digest })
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
