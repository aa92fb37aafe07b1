//! Shorthand for reading an XML tree.

use memchr::{memchr, memchr3};

use super::source::Span;
use super::symbol::Symbol;

pub type Node<'a> = roxmltree::Node<'a, 'a>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct QName {
    pub namespace: Symbol,
    pub local: Symbol,
}

/// Where an element lies in the source.
#[derive(Clone, Copy)]
pub struct Extent {
    pub start_tag: Span,
    pub end: usize,
}

impl QName {
    pub fn new(namespace: &str, local: &str) -> Self {
        QName { namespace: namespace.into(), local: local.into() }
    }
}

impl std::fmt::Display for QName {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        ["{", &self.namespace, "}", &self.local].into_iter().try_for_each(|piece| out.write_str(piece))
    }
}

pub fn is_ncname(text: &str) -> bool {
    let continues = |it: char| it.is_alphanumeric() || matches!(it, '_' | '-' | '.') || !it.is_ascii();
    text.starts_with(|first: char| first.is_alphabetic() || first == '_') && text.chars().all(continues)
}

/// Like `str::trim`, but quick where there is nothing to trim, as in nearly every name.
fn trimmed(text: &str) -> &str {
    match text.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => text,
        _ => text.trim(),
    }
}

/// The offset after the first `>` outside quotes. A declaration of a namespace may hold one, and is no attribute.
fn end_of_tag(rest: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr3(b'>', b'"', b'\'', &rest[at..])? + 1;
        match rest[at - 1] {
            b'>' => return Some(at),
            quote => at += memchr(quote, &rest[at..])? + 1,
        }
    }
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
        trimmed(self.tag_name().namespace().unwrap_or_default())
    }

    fn elements(self) -> impl Iterator<Item = Self> {
        self.children().filter(Node::is_element)
    }

    fn value(self, name: &str) -> Option<&'a str> {
        let attribute = self.attributes().find(|attribute| attribute.name() == name && attribute.namespace().is_none());
        attribute.map(|attribute| trimmed(attribute.value())).filter(|value| !value.is_empty())
    }

    fn label(self) -> Option<&'a str> {
        self.attributes().find(|attribute| attribute.name() == "name").map(|attribute| attribute.value().trim())
    }

    fn own_text(self) -> String {
        self.children().filter(Node::is_text).filter_map(|text| text.text()).collect()
    }

    fn resolve(self, name: &str) -> QName {
        let (prefix, local) =
            name.bytes().position(|it| it == b':').map_or((None, name), |at| (Some(&name[..at]), &name[at + 1..]));
        let namespace = prefix.map_or(self.lookup_namespace_uri(None), |it| self.namespace_of(it));
        QName::new(trimmed(namespace.or(prefix).unwrap_or_default()), local)
    }

    fn namespace_of(self, prefix: &str) -> Option<&'a str> {
        self.lookup_namespace_uri(Some(prefix)).map(trimmed).or((prefix == "xml").then_some(roxmltree::NS_XML_URI))
    }

    fn extent(self) -> Extent {
        let range = self.range();
        // A `>` may stand in the value of an attribute, so the search starts after the last one.
        let after_values = self.attributes().next_back().map_or(range.start, |last| last.range().end);
        let rest = self.document().input_text().get(after_values..range.end).unwrap_or_default();
        let end = end_of_tag(rest.as_bytes()).map_or(range.end, |at| after_values + at);
        Extent { start_tag: (range.start..end).into(), end: range.end }
    }
}

#[cfg(test)]
mod tests {
    use super::Element;

    #[test]
    fn a_start_tag_ends_at_its_own_bracket() {
        for tag in ["<a>", "<a b='>'>", r#"<a b="'" xmlns:c='"&gt;>' xmlns:d="'>" >"#] {
            let text = format!("{tag}'></a>");
            assert_eq!(roxmltree::Document::parse(&text).unwrap().root_element().span().end(), tag.len());
        }
    }
}
