//! What the analysis takes from one imported file.

use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::schema::{Schemas, Type};
use crate::bpel::QName;
use crate::bpel::xml::Element;
use crate::source::Span;

/// The declarations of a WSDL document, or of a schema.
#[derive(Default)]
pub struct Declarations {
    /// The locations that it imports or includes in turn, each with the element that does so.
    pub imports: Vec<(String, Span)>,
    pub messages: FxHashMap<QName, Vec<Part>>,
    pub aliases: FxHashMap<(QName, QName), Alias>,
    /// The port type of each role of each partner link type.
    pub roles: FxHashMap<(QName, String), QName>,
    /// Whether each operation of each port type has a response.
    pub operations: FxHashMap<(QName, String), bool>,
    pub schemas: Schemas,
}

#[derive(PartialEq)]
pub struct Part {
    pub name: String,
    pub content: Type,
}

/// Where a property lies in a message, an element or a type.
#[derive(PartialEq)]
pub struct Alias {
    pub part: Option<String>,
    pub query: Option<String>,
}

impl Declarations {
    pub fn read<'a>(root: Node<'a, 'a>) -> Self {
        let mut declarations = Declarations::default();
        if root.local() == "schema" {
            declarations.add_schema(root);
        } else {
            let namespace = root.value("targetNamespace").unwrap_or_default();
            root.elements().for_each(|child| declarations.add(child, namespace));
        }
        declarations
    }

    fn add<'a>(&mut self, node: Node<'a, 'a>, namespace: &str) {
        let name = QName::new(namespace, node.value("name").unwrap_or_default());
        let key = |member: Node<'a, 'a>| Some((name.clone(), member.value("name")?.to_owned()));
        match node.local() {
            "import" => self.imports.extend(import(node, "location")),
            "types" => node.all("schema").for_each(|schema| self.add_schema(schema)),
            "message" => drop(self.messages.insert(name, node.all("part").filter_map(part).collect())),
            "propertyAlias" => self.aliases.extend(alias(node)),
            "portType" => {
                let operations = node.all("operation").filter_map(|it| Some((key(it)?, it.child("output").is_some())));
                self.operations.extend(operations);
            }
            "partnerLinkType" | "serviceLinkType" => {
                // Before 2.0 the port type is an element.
                let port_type =
                    |role: Node<'a, 'a>| role.qname("portType").or_else(|| role.child("portType")?.qname("name"));
                self.roles.extend(node.all("role").filter_map(|role| key(role).zip(port_type(role))));
            }
            _ => {}
        }
    }

    fn add_schema<'a>(&mut self, schema: Node<'a, 'a>) {
        self.imports.extend(schema.elements().filter_map(|child| import(child, "schemaLocation")));
        self.schemas.add(schema);
    }
}

pub fn import<'a>(node: Node<'a, 'a>, attribute: &str) -> Option<(String, Span)> {
    Some((node.value(attribute)?.to_owned(), node.span()))
}

fn part<'a>(node: Node<'a, 'a>) -> Option<Part> {
    let content = node.qname("element").map(Type::OfElement).or_else(|| node.qname("type").map(Type::Named));
    Some(Part { name: node.value("name")?.to_owned(), content: content.unwrap_or(Type::Any) })
}

fn alias<'a>(node: Node<'a, 'a>) -> Option<((QName, QName), Alias)> {
    let holder = ["messageType", "element", "type"].iter().find_map(|attribute| node.qname(attribute))?;
    let query = node.child("query").map(Element::own_text).or_else(|| node.value("query").map(str::to_owned));
    Some(((node.qname("propertyName")?, holder), Alias { part: node.value("part").map(str::to_owned), query }))
}
