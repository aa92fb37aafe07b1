//! Bytes to an XML tree within the limits, and shorthand for reading that tree.

use quick_xml::events::Event;
use roxmltree::{Document, Error, Node};

use super::{Extent, QName};
use crate::source::{Position, Source, Span, without_secrets};

pub const MAX_FILE_BYTES: usize = 64 << 20;
const MAX_DEPTH: usize = 1000;
pub const MAX_MARKUP: usize = 2_000_000;

/// Why a file cannot be analysed.
#[derive(Clone, Debug)]
pub struct InputError {
    pub cause: String,
    pub position: Option<Position>,
}

impl InputError {
    pub fn new(cause: impl Into<String>) -> Self {
        InputError { cause: cause.into(), position: None }
    }

    /// The error as a line that starts with the file and the place.
    pub fn about(&self, file: &str) -> String {
        let place = self.position.map(|at| format!(":{}:{}", at.line, at.column)).unwrap_or_default();
        without_secrets(&format!("{file}{place}: {}", self.cause)).into_owned()
    }

    pub fn unreadable(error: &std::io::Error) -> Self {
        InputError::new(format!("cannot read the file: {error}"))
    }

    pub fn at(source: &Source, offset: usize, cause: impl Into<String>) -> Self {
        InputError { cause: cause.into(), position: Some(source.position(offset)) }
    }
}

pub fn decode(bytes: &[u8]) -> Result<Source, InputError> {
    check_size(bytes)?;
    Source::decode(bytes).map_err(|cause| InputError::new(format!("cannot decode the file: {cause}")))
}

/// For a text that is already decoded, whatever encoding it declares.
pub fn source_of(text: &str) -> Result<Source, InputError> {
    check_size(text.as_bytes()).map(|()| Source::new(unmarked(text).to_owned()))
}

/// Without its byte order mark.
pub fn unmarked(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

fn check_size(bytes: &[u8]) -> Result<(), InputError> {
    match bytes.len() {
        ..=MAX_FILE_BYTES => Ok(()),
        _ => Err(InputError::new(format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20))),
    }
}

pub fn parse(source: &Source) -> Result<Document<'_>, InputError> {
    if markup_count(source) > MAX_MARKUP {
        return Err(InputError::new("the file has more than the limit of 2,000,000 tags and attributes"));
    }
    check_depth(source)?;
    Document::parse(source.text()).map_err(|error| explain(source, &error))
}

/// At least the number of tags and attributes. The parser sets memory aside by this same count.
pub fn markup_count(source: &Source) -> usize {
    source.text().bytes().filter(|byte| matches!(byte, b'<' | b'=')).count()
}

/// This must come before the parser, which recurses. Reporting malformed XML is left to that.
fn check_depth(source: &Source) -> Result<(), InputError> {
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(source.text()), 0);
    reader.config_mut().check_end_names = false;
    loop {
        let offset = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(_) | Event::Empty(_)) if depth == MAX_DEPTH => {
                return Err(InputError::at(source, offset, "elements nest deeper than the limit of 1,000 levels"));
            }
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) if depth > 0 => depth -= 1,
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => {}
        }
    }
}

pub struct Comment {
    pub text: String,
    pub span: Span,
    /// What it stands before: the next element, and that element's first child if it only wraps one.
    pub elements: Vec<Extent>,
}

pub fn comments(source: &Source) -> Result<Vec<Comment>, InputError> {
    let document = parse(source)?;
    let comment = |node: Node<'_, '_>| {
        let next = node.next_sibling_element();
        let wrapped = next.filter(|it| it.local() == "extensionActivity").and_then(|it| it.first_element_child());
        let elements = next.into_iter().chain(wrapped).map(Element::extent).collect();
        Comment { text: node.text().unwrap_or_default().trim().to_owned(), span: node.range().into(), elements }
    };
    Ok(document.descendants().filter(Node::is_comment).map(comment).collect())
}

fn explain(source: &Source, error: &Error) -> InputError {
    let text = source.text();
    match error {
        Error::DtdDetected => InputError::at(source, text.find("<!DOCTYPE").unwrap_or(0), "a DOCTYPE is not allowed"),
        _ if text.trim().is_empty() => InputError::at(source, 0, "the file is empty"),
        Error::NoRootNode | Error::UnclosedRootNode | Error::UnexpectedEndOfStream => {
            InputError::at(source, text.trim_end().len(), format!("malformed XML: {error}"))
        }
        _ => {
            let at = error.pos();
            let cause = format!("malformed XML: {}", error.to_string().replace(&format!(" at {at}"), ""));
            InputError { cause, position: Some(Position { line: at.row as usize, column: at.col as usize }) }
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
    fn resolve(self, name: &str) -> QName;
    fn extent(self) -> Extent;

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

impl<'a> Element<'a> for Node<'a, 'a> {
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

    fn own_text(self) -> String {
        self.children().filter(Node::is_text).filter_map(|text| text.text()).collect()
    }

    fn resolve(self, name: &str) -> QName {
        let (prefix, local) = name.split_once(':').map_or((None, name), |(prefix, local)| (Some(prefix), local));
        let namespace = self.lookup_namespace_uri(prefix).or(prefix).unwrap_or_default();
        QName::new(namespace.trim(), local)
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
