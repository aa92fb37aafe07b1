//! The table of contents of a WSDL document or a schema.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use fnv::FnvHasher;
use roxmltree::NodeId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::declarations::Declarations;
use crate::sorting::Arrange;
use crate::syntax::{Element, Node, Symbol};

/// A `definitions` or a `schema` element.
pub struct Section {
    pub sort: DefinitionsKind,
    pub namespace: Option<Symbol>,
    pub imports: Vec<Import>,
    /// The top-level components by local name.
    pub components: FxHashMap<Symbol, SmallVec<[Listed; 1]>>,
    /// Derived types by the local name of their base, and substitution group members by that of their head.
    pub heirs: FxHashMap<Symbol, Vec<NodeId>>,
    pub aliases: Vec<NodeId>,
    pub declarations: Declarations,
    /// Whether local elements, and local attributes, are in the target namespace by default.
    pub qualifies_elements: bool,
    pub qualifies_attributes: bool,
}

/// A top-level component. It has all that a look-up needs, so that this leaves the XML tree alone.
pub struct Listed {
    pub node: NodeId,
    /// As [`kind_of_component`] gives it.
    pub kind: Symbol,
    /// Its [`digest`], which is computed on demand.
    pub digest: OnceLock<u64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum DefinitionsKind {
    Wsdl,
    Schema,
    /// Anything else, or not stated.
    Other,
}

/// An import, an include, or another element that refers to a file.
#[derive(Clone)]
pub struct Import {
    pub node: NodeId,
    pub location: Option<Arc<str>>,
    /// The namespace that the importer expects the file to have.
    pub namespace: Option<Symbol>,
    pub sort: DefinitionsKind,
    /// The file becomes part of the importer, and takes its namespace if it has none.
    pub is_include: bool,
}

impl Import {
    pub fn new(node: Node<'_>, location: Option<&str>, sort: DefinitionsKind) -> Self {
        let (location, namespace) = (location.map(Arc::from), node.value("namespace").map(Symbol::new));
        let is_include = matches!(node.local(), "include" | "redefine" | "override");
        Import { node: node.id(), location, namespace, sort, is_include }
    }
}

impl Section {
    /// The sections of a document: its root, and then the schemas in its `types`.
    pub fn all_in(root: Node<'_>) -> Vec<Section> {
        let embedded = root.all("types").flat_map(|types| types.all("schema"));
        let is_section = matches!(root.local(), "definitions" | "schema");
        is_section.then_some(root).into_iter().chain(embedded).map(Section::new).collect()
    }

    fn new(node: Node<'_>) -> Self {
        let sort = if node.local() == "schema" { DefinitionsKind::Schema } else { DefinitionsKind::Wsdl };
        let (imports, components, heirs, aliases) = Default::default();
        let namespace = node.value("targetNamespace").map(Symbol::new);
        let mut section = Section {
            sort,
            namespace,
            imports,
            components,
            heirs,
            aliases,
            declarations: Declarations::inside(node),
            qualifies_elements: node.value("elementFormDefault") == Some("qualified"),
            qualifies_attributes: node.value("attributeFormDefault") == Some("qualified"),
        };
        node.elements().for_each(|child| section.add(child));
        section
    }

    fn add(&mut self, node: Node<'_>) {
        match (node.local(), self.sort) {
            // WSDL 1.1 lets its import name a schema too.
            ("import", DefinitionsKind::Wsdl) => {
                self.imports.push(Import::new(node, node.value("location"), DefinitionsKind::Other))
            }
            // The definitions of Oracle's events import their schemas in this way.
            ("schema-import", _) => {
                self.imports.push(Import::new(node, node.value("location"), DefinitionsKind::Schema))
            }
            ("import" | "include" | "redefine" | "override", _) => {
                self.imports.push(Import::new(node, node.value("schemaLocation"), DefinitionsKind::Schema));
                node.elements().for_each(|redefined| self.add(redefined));
            }
            ("propertyAlias", _) => self.aliases.push(node.id()),
            _ => {
                let Some(name) = node.value("name") else { return };
                let listed = Listed { node: node.id(), kind: kind_of_component(node).into(), digest: OnceLock::new() };
                self.components.entry(name.into()).or_default().push(listed);
                let derivations = node.elements().flat_map(Element::elements).filter_map(|it| it.value("base"));
                let heads = node.value("substitutionGroup").into_iter().flat_map(str::split_whitespace);
                for elder in derivations.filter(|_| node.local() == "complexType").chain(heads) {
                    let local = elder.rsplit(':').next().unwrap_or(elder);
                    self.heirs.entry(local.into()).or_default().push(node.id());
                }
            }
        }
    }
}

/// A component's symbol space: the name of its element, except that simple and complex types share `type`.
pub fn kind_of_component<'a>(component: Node<'a>) -> &'a str {
    match component.local() {
        "simpleType" | "complexType" => "type",
        "serviceLinkType" => "partnerLinkType",
        other => other,
    }
}

/// A hash that is equal for two elements that differ only in layout, prefixes and documentation.
pub fn digest(node: Node<'_>) -> u64 {
    let is_name = |key: &str| {
        matches!(
            key,
            "base" | "element" | "message" | "messageType" | "portType" | "ref" | "substitutionGroup" | "type"
        )
    };
    let meaning = |key: &str, value: &str| {
        let name = (is_name(key) || value.contains(':')).then(|| node.resolve(value));
        name.filter(|it| !it.namespace.is_empty()).ok_or_else(|| value.to_owned())
    };
    let mut attributes: Vec<_> =
        node.attributes().map(|it| (it.name(), meaning(it.name(), it.value().trim()))).collect();
    attributes.arrange();
    let mut hasher = FnvHasher::default();
    (node.local(), attributes, node.own_text().trim()).hash(&mut hasher);
    let content = node.elements().filter(|child| !matches!(child.local(), "documentation" | "annotation"));
    content.for_each(|child| hasher.write_u64(digest(child)));
    hasher.finish()
}
