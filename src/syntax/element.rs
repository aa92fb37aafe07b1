//! Shorthand for reading an XML tree.

use super::source::Span;

pub type Node<'a> = roxmltree::Node<'a, 'a>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct QName {
    pub namespace: String,
    pub local: String,
}

/// Where an element lies in the source.
#[derive(Clone, Copy)]
pub struct Extent {
    pub start_tag: Span,
    pub end: usize,
}

impl QName {
    pub fn new(namespace: &str, local: &str) -> Self {
        QName { namespace: namespace.to_owned(), local: local.to_owned() }
    }
}

impl std::fmt::Display for QName {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{{{}}}{}", self.namespace, self.local)
    }
}

pub fn is_ncname(text: &str) -> bool {
    let continues = |it: char| it.is_alphanumeric() || matches!(it, '_' | '-' | '.') || !it.is_ascii();
    text.starts_with(|first: char| first.is_alphabetic() || first == '_') && text.chars().all(continues)
}

pub trait Element<'a>: Copy {
    fn local(self) -> &'a str;
    fn namespace(self) -> &'a str;
    fn elements(self) -> impl Iterator<Item = Self>;
    /// An attribute without a namespace, trimmed. An empty one counts as absent.
    fn value(self, name: &str) -> Option<&'a str>;
    /// The text directly inside, across comments and CDATA sections.
    fn own_text(self) -> String;
    /// Expands a QName with the namespaces in scope. An undeclared prefix is itself used as the namespace.
    fn resolve(self, name: &str) -> QName;
    fn namespace_of(self, prefix: &str) -> Option<&'a str>;
    fn extent(self) -> Extent;
    /// Its `name` attribute, in any namespace.
    fn label(self) -> Option<&'a str>;

    /// Children by local name, in any namespace.
    fn all(self, local: &str) -> impl Iterator<Item = Self> {
        self.elements().filter(move |child| child.local() == local)
    }

    fn child(self, local: &str) -> Option<Self> {
        self.all(local).next()
    }

    fn flag(self, name: &str) -> Option<bool> {
        self.value(name).map(|value| matches!(value, "yes" | "true"))
    }

    fn is_set(self, name: &str) -> bool {
        self.flag(name) == Some(true)
    }

    fn qname(self, name: &str) -> Option<QName> {
        self.value(name).map(|value| self.resolve(value))
    }

    fn span(self) -> Span {
        self.extent().start_tag
    }
}

impl<'a> Element<'a> for Node<'a> {
    fn local(self) -> &'a str {
        self.tag_name().name()
    }

    fn namespace(self) -> &'a str {
        self.tag_name().namespace().unwrap_or_default().trim()
    }

    fn elements(self) -> impl Iterator<Item = Self> {
        self.children().filter(Node::is_element)
    }

    fn value(self, name: &str) -> Option<&'a str> {
        let attribute = self.attributes().find(|attribute| attribute.name() == name && attribute.namespace().is_none());
        attribute.map(|attribute| attribute.value().trim()).filter(|value| !value.is_empty())
    }

    fn label(self) -> Option<&'a str> {
        self.attributes().find(|attribute| attribute.name() == "name").map(|attribute| attribute.value().trim())
    }

    fn own_text(self) -> String {
        self.children().filter(Node::is_text).filter_map(|text| text.text()).collect()
    }

    fn resolve(self, name: &str) -> QName {
        let (prefix, local) = name.split_once(':').map_or((None, name), |(prefix, local)| (Some(prefix), local));
        let namespace = prefix.map_or(self.lookup_namespace_uri(None), |it| self.namespace_of(it));
        QName::new(namespace.or(prefix).unwrap_or_default().trim(), local)
    }

    fn namespace_of(self, prefix: &str) -> Option<&'a str> {
        self.lookup_namespace_uri(Some(prefix)).map(str::trim).or((prefix == "xml").then_some(roxmltree::NS_XML_URI))
    }

    fn extent(self) -> Extent {
        let range = self.range();
        let mut quote = None;
        let closes_tag = |character: char| {
            match quote {
                Some(open) if open == character => quote = None,
                None if matches!(character, '"' | '\'') => quote = Some(character),
                _ => {}
            }
            quote.is_none() && character == '>'
        };
        let length = self.document().input_text()[range.clone()].find(closes_tag).map_or(range.len(), |at| at + 1);
        Extent { start_tag: (range.start..range.start + length).into(), end: range.end }
    }
}
