//! What the analysis takes from WSDL documents.

use std::sync::Arc;

use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::QName;
use super::xml::Element;

/// The declarations of one imported file.
#[derive(Default)]
pub struct Declarations {
    /// The locations that it imports in turn.
    pub imports: Vec<String>,
    messages: FxHashMap<QName, Vec<Part>>,
    aliases: FxHashMap<(QName, QName), Alias>,
}

pub struct Part {
    pub name: String,
}

/// Where a property lies in a message, an element or a type.
pub struct Alias {
    pub part: Option<String>,
    pub query: Option<String>,
}

impl Declarations {
    pub fn read<'a>(root: Node<'a, 'a>) -> Self {
        let mut declarations = Declarations::default();
        let namespace = root.value("targetNamespace").unwrap_or_default();
        for child in root.elements() {
            let name =
                QName { namespace: namespace.to_owned(), local: child.value("name").unwrap_or_default().to_owned() };
            match child.local() {
                "import" => declarations.imports.extend(child.value("location").map(str::to_owned)),
                "message" => {
                    let parts =
                        child.all("part").filter_map(|part| Some(Part { name: part.value("name")?.to_owned() }));
                    declarations.messages.insert(name, parts.collect());
                }
                "propertyAlias" => declarations.aliases.extend(alias(child)),
                _ => {}
            }
        }
        declarations
    }
}

fn alias<'a>(node: Node<'a, 'a>) -> Option<((QName, QName), Alias)> {
    let holder = ["messageType", "element", "type"].iter().find_map(|attribute| node.qname(attribute))?;
    let query = node.child("query").map(Element::own_text).or_else(|| node.value("query").map(str::to_owned));
    Some(((node.qname("propertyName")?, holder), Alias { part: node.value("part").map(str::to_owned), query }))
}

/// Everything that one process imports, the nearest first.
#[derive(Default)]
pub struct Definitions {
    pub files: Vec<Arc<Declarations>>,
}

impl Definitions {
    pub fn message(&self, name: &QName) -> Option<&[Part]> {
        self.files.iter().find_map(|file| file.messages.get(name)).map(Vec::as_slice)
    }

    pub fn alias(&self, property: QName, holder: QName) -> Option<&Alias> {
        let key = (property, holder);
        self.files.iter().find_map(|file| file.aliases.get(&key))
    }
}
