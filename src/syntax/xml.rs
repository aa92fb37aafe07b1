//! Bytes to an XML tree, within the limits.

use std::sync::{Arc, OnceLock};

use memchr::memmem;
use quick_xml::events::Event;
use roxmltree::{Document, Error, ParsingOptions};

use super::element::Node;
use super::error::InputError;
use super::source::{Position, Source};

pub const MAX_FILE_BYTES: usize = 64 << 20;
const MAX_DEPTH: usize = 1000;
const MAX_MARKUP: usize = 2_000_000;
const MAX_EXPANSION_BYTES: usize = 1 << 20;
/// The approximate memory for one tag or attribute, in the tree and in what is built from it.
const BYTES_PER_TAG: usize = 200;
const LFS_POINTER: &str = "version https://git-lfs.";
const MISDECLARED_UTF16: &str = "it seems to be in UTF-16, but declares another encoding or lacks the byte order mark";

/// A file that is parsed when its tree is first needed. Clones share that tree.
#[derive(Clone)]
pub struct Xml {
    pub source: Source,
    allows_doctype: bool,
    tree: Arc<OnceLock<Result<Tree, InputError>>>,
}

self_cell::self_cell!(
    struct Tree {
        owner: Source,
        #[covariant]
        dependent: Document,
    }
);

impl Xml {
    pub fn new(source: Source) -> Self {
        Xml { source, allows_doctype: false, tree: Arc::default() }
    }

    /// Allows a DOCTYPE. Internal entities are expanded, and external ones are never fetched.
    pub fn with_doctype(source: Source) -> Self {
        Xml { allows_doctype: true, ..Xml::new(source) }
    }

    pub fn root(&self) -> Result<Node<'_>, InputError> {
        self.document().map(Document::root_element)
    }

    pub fn document(&self) -> Result<&Document<'_>, InputError> {
        let parsed = || Tree::try_new(self.source.clone(), |source| parse(source, self.allows_doctype));
        self.tree.get_or_init(parsed).as_ref().map(Tree::borrow_dependent).map_err(Clone::clone)
    }

    /// The approximate memory in bytes that the file takes once it is parsed.
    pub fn weight(&self) -> usize {
        self.source.text().len() + BYTES_PER_TAG * markup_count(&self.source).min(MAX_MARKUP)
    }
}

/// The local name of the first element, which needs no tree.
pub fn root_name(source: &Source) -> Option<String> {
    let mut reader = quick_xml::Reader::from_str(source.text());
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => return Some(tag.local_name().as_ref().to_owned()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// Whether the text can be what is left of an XML file, as opposed to a file of another format.
pub fn may_be_damaged_xml(source: &Source) -> bool {
    let text = unmarked(source.text()).trim_start();
    text.is_empty() || text.starts_with('<') || text.starts_with(LFS_POINTER)
}

pub fn decode(bytes: &[u8]) -> Result<Source, InputError> {
    check_size(bytes)?;
    Source::decode(bytes).map_err(|cause| match memmem::find(bytes, b"<\0") {
        Some(_) => InputError::new(format!("cannot decode the file: {cause}; {MISDECLARED_UTF16}")),
        None => InputError::new(format!("cannot decode the file: {cause}")),
    })
}

/// Makes a source of a text that is already decoded, ignoring any encoding that it declares.
pub fn source_of(text: &str) -> Result<Source, InputError> {
    check_size(text.as_bytes()).map(|()| Source::new(unmarked(text).to_owned()))
}

/// The text without its byte order mark.
pub fn unmarked(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

fn check_size(bytes: &[u8]) -> Result<(), InputError> {
    match bytes.len() {
        ..=MAX_FILE_BYTES => Ok(()),
        _ => Err(InputError::new(format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20))),
    }
}

fn parse(source: &Source, allow_dtd: bool) -> Result<Document<'_>, InputError> {
    let markup = markup_count(source);
    if markup > MAX_MARKUP {
        return Err(InputError::new("the file has more than the limit of 2,000,000 tags and attributes"));
    }
    let may_be_too_deep = markup > MAX_DEPTH && opening_count(source) > MAX_DEPTH;
    if may_be_too_deep && memmem::find_iter(source.text().as_bytes(), "xmlns").nth(MAX_DEPTH).is_some() {
        check_depth_of_text(source)?;
    }
    let parsed =
        |allow_dtd| Document::parse_with_options(source.text(), ParsingOptions { allow_dtd, ..Default::default() });
    let document = match parsed(false) {
        Err(Error::DtdDetected) if allow_dtd => check_entities(source).map(|()| parsed(true))?,
        outcome => outcome,
    };
    let document = document.map_err(|error| explain(source, &error))?;
    match may_be_too_deep.then(|| first_too_deep(&document)).flatten() {
        Some(element) => Err(too_deep(source, element.range().start)),
        None => Ok(document),
    }
}

fn first_too_deep<'a>(document: &'a Document<'a>) -> Option<Node<'a>> {
    let mut open = Vec::new();
    document.descendants().filter(Node::is_element).find(|element| {
        while open.pop_if(|end| *end <= element.range().start).is_some() {}
        open.push(element.range().end);
        open.len() > MAX_DEPTH
    })
}

fn too_deep(source: &Source, offset: usize) -> InputError {
    InputError::at(source, offset, "elements nest deeper than the limit of 1,000 levels")
}

/// Bounds what entities can add before any is expanded. The parser lets one reference lead to at most 255 others.
fn check_entities(source: &Source) -> Result<(), InputError> {
    const MAX_NESTED_REFERENCES: usize = 256;
    let text = source.text();
    let (mut longest, mut nests) = (0, false);
    let declarations = text.match_indices("<!ENTITY").map(|(at, keyword)| at + keyword.len());
    for at in declarations.filter(|&at| !text[at..].trim_start().starts_with('%')) {
        let quote = text[at..].find(['"', '\'', '<']).map(|offset| at + offset);
        let Some(start) = quote.filter(|&start| !text[start..].starts_with('<')) else { continue };
        let value = text[start + 1..].split(&text[start..=start]).next().unwrap_or_default();
        (longest, nests) = (longest.max(value.len()), nests || value.contains('&'));
        if value.contains('<') {
            return Err(InputError::at(source, start, "an entity that holds elements is not allowed"));
        }
    }
    let is_built_in = |rest: &&str| ["#", "lt;", "gt;", "amp;", "quot;", "apos;"].iter().any(|it| rest.starts_with(it));
    let references = || text.split('&').skip(1).filter(|rest| !is_built_in(rest)).count();
    let each = longest.saturating_mul(if nests { MAX_NESTED_REFERENCES } else { 1 });
    match each > 0 && each.saturating_mul(references()) > MAX_EXPANSION_BYTES {
        true => Err(InputError::new("its entities may expand to more than the limit of 1 MiB")),
        false => Ok(()),
    }
}

/// An upper bound on the number of tags and attributes. The parser preallocates by this same count.
fn markup_count(source: &Source) -> usize {
    // Counts that fit a byte let the compiler test many bytes at once.
    let count = |block: &[u8]| block.iter().map(|byte| u8::from(matches!(byte, b'<' | b'='))).sum::<u8>();
    source.text().as_bytes().chunks(128).map(|block| usize::from(count(block))).sum()
}

/// An upper bound on the depth: the number of `<` that do not start an end tag.
fn opening_count(source: &Source) -> usize {
    let (text, later) = (source.text().as_bytes(), source.text().as_bytes().get(1..).unwrap_or_default());
    let opens = |(&byte, &next): (&u8, &u8)| u8::from((byte == b'<') & (next != b'/'));
    let count = |(block, next): (&[u8], &[u8])| block.iter().zip(next).map(opens).sum::<u8>();
    text.chunks(128).zip(later.chunks(128)).map(|blocks| usize::from(count(blocks))).sum()
}

/// Checks the depth before parsing, which is quadratic in it if each level declares a namespace. Malformed XML is left
/// for the parser to report.
fn check_depth_of_text(source: &Source) -> Result<(), InputError> {
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(source.text()), 0);
    reader.config_mut().check_end_names = false;
    loop {
        let offset = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(_) | Event::Empty(_)) if depth == MAX_DEPTH => return Err(too_deep(source, offset)),
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) if depth > 0 => depth -= 1,
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => {}
        }
    }
}

fn explain(source: &Source, error: &Error) -> InputError {
    let text = source.text();
    let conflict = text.match_indices("<<<<<<< ").map(|(at, _)| at).find(|&at| at == 0 || text[..at].ends_with('\n'));
    match error {
        _ if let Some(at) = conflict => InputError::at(source, at, "the file has an unresolved merge conflict"),
        Error::DtdDetected => InputError::at(source, text.find("<!DOCTYPE").unwrap_or(0), "a DOCTYPE is not allowed"),
        _ if text.starts_with(LFS_POINTER) => {
            InputError::at(source, 0, "the file is a pointer of Git LFS, whose content `git lfs pull` fetches")
        }
        _ if text.contains("<\0") => InputError::new(MISDECLARED_UTF16),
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
