//! A document as it is written, element by element, for the rules that check the writing itself.

mod terms;

use std::hash::{Hash, Hasher};

use fnv::FnvHasher;
use roxmltree::Node;
pub use terms::{Parsed, Term, Tie};

use super::QName;
use super::read::{OPAQUE, vocabulary};
use super::xml::{self, Element};
use crate::source::{Source, Span};

/// The attributes whose values are qualified names.
const REFERENCES: [&str; 14] = [
    "base",
    "element",
    "faultElement",
    "faultMessageType",
    "faultName",
    "message",
    "messageType",
    "partnerLinkType",
    "portType",
    "properties",
    "property",
    "propertyName",
    "substitutionGroup",
    "type",
];

/// The elements of one document, in its order.
#[derive(Default)]
pub struct Markup {
    pub tags: Vec<Tag>,
}

pub struct Tag {
    pub name: QName,
    pub span: Span,
    pub parent: Option<usize>,
    pub previous: Option<usize>,
    pub attributes: Vec<(QName, String)>,
    /// Each qualified name in an attribute, with that attribute.
    pub references: Vec<(&'static str, QName)>,
    pub text: String,
    pub expression: Option<Parsed>,
    /// For a component of a WSDL or a schema: its name, and a hash of all that it says.
    pub component: Option<(QName, u64)>,
}

impl Markup {
    /// Of a document that has been read before, and so is well-formed.
    pub fn of(source: &Source) -> Self {
        let mut markup = Markup::default();
        if let Ok(document) = xml::parse(source) {
            markup.add(document.root_element(), None, None, usize::MAX);
        }
        markup
    }

    fn add<'a>(&mut self, node: Node<'a, 'a>, parent: Option<usize>, previous: Option<usize>, levels: usize) -> usize {
        let (index, kind) = (self.tags.len(), (vocabulary(node.namespace()), node.local()));
        let text = node.own_text().trim().to_owned();
        let is_code = levels > 0 && !text.is_empty() && matches!(kind.0, "bpel" | "vprop") && !is_data(node);
        let attribute = |it: roxmltree::Attribute<'_, '_>| {
            (QName::new(it.namespace().unwrap_or_default(), it.name()), it.value().trim().to_owned())
        };
        self.tags.push(Tag {
            name: QName::new(node.namespace(), node.local()),
            span: node.span(),
            parent,
            previous,
            attributes: node.attributes().map(attribute).collect(),
            references: references(node).collect(),
            expression: is_code.then(|| Parsed::of(&text, node)).flatten(),
            text,
            component: component_name(node).map(|name| (name, digest(node))),
        });
        // What lies deeper is data, or the inside of a type.
        let levels = match kind {
            (_, "documentation") | ("xsd", "annotation") | ("wsdl", "binding" | "service") => 0,
            ("bpel" | "bpel4ws", "literal") => levels.min(1),
            ("xsd", "schema") => levels.min(2),
            _ => levels,
        };
        let children = node.elements().take_while(|_| levels > 0);
        children.fold(None, |previous, child| Some(self.add(child, Some(index), previous, levels - 1)));
        index
    }
}

impl Tag {
    /// Its `name` attribute.
    pub fn label(&self) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name.local == "name").map(|(_, value)| value.as_str())
    }
}

fn is_data(node: Node<'_, '_>) -> bool {
    matches!(node.local(), "literal" | "documentation")
}

fn references<'a>(node: Node<'a, 'a>) -> impl Iterator<Item = (&'static str, QName)> {
    let plain = node.attributes().filter(|attribute| attribute.namespace().is_none());
    // Before 2.0, a role names its port type in a child.
    let older = node.parent().is_some_and(|parent| parent.tag_name().name() == "role").then_some("name");
    let reference = move |name: &str| REFERENCES.into_iter().chain(older).find(|it| *it == name);
    let known = plain.filter_map(move |it| Some((reference(it.name())?, it.value())));
    let names = known.flat_map(|(attribute, value)| value.split_whitespace().map(move |name| (attribute, name)));
    names.filter(|(_, name)| *name != OPAQUE).map(move |(attribute, name)| (attribute, node.resolve(name)))
}

fn component_name<'a>(node: Node<'a, 'a>) -> Option<QName> {
    let holder = node.ancestors().skip(1).find(|holder| holder.local() != "redefine")?;
    let is_top =
        matches!((holder.local(), vocabulary(holder.namespace())), ("definitions", "wsdl") | ("schema", "xsd"));
    let name = node.value("name").filter(|_| is_top)?;
    Some(QName::new(holder.value("targetNamespace").unwrap_or_default(), name))
}

/// The same for two elements that differ only in layout, prefixes and documentation.
fn digest<'a>(node: Node<'a, 'a>) -> u64 {
    let meaning = |name: &str, value: &str| match REFERENCES.contains(&name) || name == "ref" || value.contains(':') {
        true => node.resolve(value),
        false => QName::new("", value),
    };
    let mut attributes: Vec<_> =
        node.attributes().map(|it| (it.name(), meaning(it.name(), it.value().trim()))).collect();
    attributes.sort();
    let mut hasher = FnvHasher::default();
    (node.local(), attributes, node.own_text().trim()).hash(&mut hasher);
    let content = node.elements().filter(|child| !matches!(child.local(), "documentation" | "annotation"));
    content.for_each(|child| hasher.write_u64(digest(child)));
    hasher.finish()
}

pub fn is_ncname(text: &str) -> bool {
    let continues = |it: char| it.is_alphanumeric() || matches!(it, '_' | '-' | '.') || !it.is_ascii();
    text.starts_with(|first: char| first.is_alphabetic() || first == '_') && text.chars().all(continues)
}
