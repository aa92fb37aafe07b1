//! An element of an imported file, with the namespace that its file has there.

use roxmltree::NodeId;
use smallvec::SmallVec;

use crate::model::files::{Attributes, Section};
use crate::syntax::{Element, Node, QName, Symbol};

/// How directly a process depends on a file. Where files define one name differently, the lowest rank wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// The process imports the file, directly or transitively.
    Imported,
    /// The project names the file for one of the process's partner links.
    Wired,
    Project,
    /// The file merely lies in the process's folder.
    Beside,
    BuiltIn,
}

/// An element of the process (`file` is None), or of the file with this index in `Definitions::files`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Site {
    pub file: Option<usize>,
    pub node: NodeId,
}

#[derive(Clone, Copy)]
pub struct Component<'d> {
    pub node: Node<'d>,
    pub file: usize,
    pub rank: Rank,
    /// The `schema` or `definitions` around it.
    pub section: &'d Section,
    /// The target namespace, which a schema without one takes from the schema that includes it.
    pub namespace: Symbol,
}

/// The definitions of one name. There is nearly always one, which then needs no allocation.
pub type Components<'d> = SmallVec<[Component<'d>; 1]>;

impl<'d> Component<'d> {
    pub fn site(self) -> Site {
        Site { file: Some(self.file), node: self.node.id() }
    }

    /// A unique key. It has the namespace because a schema without one can be included into several.
    pub fn key(self) -> (Site, Symbol) {
        (self.site(), self.namespace)
    }

    pub fn attributes(self) -> &'d Attributes {
        self.section.declarations.of(self.node)
    }

    pub fn name(self) -> &'d str {
        self.attributes().name.as_str()
    }

    pub fn qualified_name(self) -> QName {
        QName { namespace: self.namespace, local: self.attributes().name }
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.elements().map(move |node| Component { node, ..self })
    }

    pub fn all(self, local: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.node.local() == local)
    }

    pub fn child(self, local: &str) -> Option<Self> {
        self.all(local).next()
    }

    /// The QName in this attribute, resolved. Those in `type`, `element` and `ref` are quicker to get by their methods.
    pub fn reference(self, attribute: &str) -> Option<QName> {
        self.node.qname(attribute).map(|name| self.adopted(name))
    }

    pub fn named_type(self) -> Option<QName> {
        self.attributes().named_type.map(|name| self.adopted(name))
    }

    pub fn named_element(self) -> Option<QName> {
        self.attributes().named_element.map(|name| self.adopted(name))
    }

    pub fn referred(self) -> Option<QName> {
        self.attributes().referred.map(|name| self.adopted(name))
    }

    pub fn resolve(self, name: &str) -> QName {
        self.adopted(self.node.resolve(name))
    }

    /// In a schema without a target namespace, a name without a namespace takes that of the including schema.
    fn adopted(self, name: QName) -> QName {
        let is_adopted = self.section.namespace.is_none() && name.namespace.is_empty();
        if is_adopted { QName { namespace: self.namespace, ..name } } else { name }
    }

    pub fn is_redefinition(self) -> bool {
        self.node.parent_element().is_some_and(|parent| matches!(parent.local(), "redefine" | "override"))
    }
}
