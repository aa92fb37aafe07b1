//! XML Schema, as far as it says which elements can be the children of which.

use std::sync::Arc;

use roxmltree::Node;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bpel::xml::Element;
use crate::bpel::{Name, QName};

/// The schemas of one file.
#[derive(Default)]
pub struct Schemas {
    pub elements: FxHashMap<QName, Type>,
    pub types: FxHashMap<QName, Definition>,
    pub groups: FxHashMap<QName, Definition>,
    /// Elements for which others can stand in.
    pub substitutable: FxHashSet<QName>,
    /// Types and groups that are extended or redefined, so that a value may hold more than they list.
    pub extended: FxHashSet<QName>,
}

#[derive(Clone, PartialEq)]
pub enum Type {
    Any,
    Named(QName),
    /// That of a global element.
    OfElement(QName),
    Inline(Arc<Definition>),
}

/// A type or a group.
#[derive(Default, PartialEq)]
pub struct Definition {
    /// The type whose content comes first.
    pub base: Option<QName>,
    /// Each with whether it may be left out.
    pub particles: Vec<(Particle, bool)>,
    pub is_open: bool,
}

#[derive(PartialEq)]
pub enum Particle {
    Element(Name, Type),
    Group(QName),
}

impl Schemas {
    pub fn add<'a>(&mut self, schema: Node<'a, 'a>) {
        let namespace = schema.value("targetNamespace");
        let is_qualified = schema.value("elementFormDefault") == Some("qualified");
        let mut reader = Reader { namespace, is_qualified, schemas: self };
        for child in schema.elements() {
            let name =
                |node: Node<'a, 'a>| QName::new(namespace.unwrap_or_default(), node.value("name").unwrap_or_default());
            match child.local() {
                "element" => {
                    let head = child.qname("substitutionGroup");
                    let declared = reader.type_of(child).or(head.clone().map(Type::OfElement));
                    reader.schemas.elements.insert(name(child), declared.unwrap_or(Type::Any));
                    reader
                        .schemas
                        .substitutable
                        .extend(head.into_iter().chain(child.is_set("abstract").then(|| name(child))));
                }
                "complexType" | "simpleType" | "group" => {
                    let definition = reader.definition(child);
                    let known =
                        if child.local() == "group" { &mut reader.schemas.groups } else { &mut reader.schemas.types };
                    known.insert(name(child), definition);
                }
                "redefine" | "override" => reader.schemas.extended.extend(child.elements().map(name)),
                _ => {}
            }
        }
    }
}

struct Reader<'a, 's> {
    namespace: Option<&'a str>,
    is_qualified: bool,
    schemas: &'s mut Schemas,
}

impl<'a> Reader<'a, '_> {
    fn type_of(&mut self, element: Node<'a, 'a>) -> Option<Type> {
        let inline = element.child("complexType").or(element.child("simpleType"));
        element.qname("type").map(Type::Named).or_else(|| Some(Type::Inline(Arc::new(self.definition(inline?)))))
    }

    fn definition(&mut self, node: Node<'a, 'a>) -> Definition {
        let mut definition = Definition { is_open: node.is_set("abstract"), ..Definition::default() };
        self.add_content(node, false, &mut definition);
        definition
    }

    fn add_content(&mut self, parent: Node<'a, 'a>, is_optional: bool, definition: &mut Definition) {
        let is_choice =
            parent.local() == "choice" && parent.elements().filter(|it| it.local() != "annotation").count() > 1;
        for node in parent.elements() {
            let is_optional = is_optional || is_choice || node.value("minOccurs") == Some("0");
            match (node.local(), parent.local()) {
                ("element", _) => definition.particles.push((self.element(node), is_optional)),
                ("group", _) => {
                    definition.particles.extend(node.qname("ref").map(|it| (Particle::Group(it), is_optional)))
                }
                // A reference is not allowed here, so nothing says what an engine makes of it.
                ("sequence" | "choice" | "all", _) if node.has_attribute("ref") => definition.is_open = true,
                ("any" | "openContent", _) => definition.is_open = true,
                ("extension", "complexContent") => {
                    definition.base = node.qname("base");
                    self.schemas.extended.extend(node.qname("base"));
                    self.add_content(node, is_optional, definition);
                }
                // A restriction lists its content again, except that of a SOAP array.
                ("restriction", "complexContent") => {
                    definition.is_open |= node.qname("base").is_some_and(|base| base.local == "Array");
                    self.add_content(node, is_optional, definition);
                }
                ("extension" | "restriction", _) => definition.base = node.qname("base"),
                ("sequence" | "choice" | "all" | "complexContent" | "simpleContent", _) => {
                    self.add_content(node, is_optional, definition);
                }
                _ => {}
            }
        }
    }

    /// A schema without a namespace takes that of whichever includes it, so its names have no fixed one.
    fn element(&mut self, node: Node<'a, 'a>) -> Particle {
        if let Some(global) = node.qname("ref") {
            let namespace = Some(global.namespace.clone()).filter(|it| self.namespace.is_some() || !it.is_empty());
            return Particle::Element(Name { local: global.local.clone(), namespace }, Type::OfElement(global));
        }
        let is_qualified = node.value("form").map_or(self.is_qualified, |form| form == "qualified");
        let namespace = if is_qualified { self.namespace } else { Some("") }.map(str::to_owned);
        let name = Name { local: node.value("name").unwrap_or_default().to_owned(), namespace };
        Particle::Element(name, self.type_of(node).unwrap_or(Type::Any))
    }
}
