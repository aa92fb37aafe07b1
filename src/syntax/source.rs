//! Text, spans and line numbers.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

use memchr::{memchr, memchr_iter};
use regex::bytes::Regex;

use super::secrets;

/// A range of bytes in a [`Source`]. Trees hold many, and the limit on a file's size lets an offset fit 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Span { start: start as u32, end: end as u32 }
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Span::new(range.start, range.end)
    }
}

/// A line and a column, both from 1. Columns count characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// The text of one file, with every line ending turned into `\n`. Clones share it.
#[derive(Clone, Debug)]
pub struct Source(Arc<Text>);

#[derive(Debug, Default)]
struct Text {
    text: String,
    line_starts: OnceLock<Vec<usize>>,
    secrets: OnceLock<Vec<Range<usize>>>,
    /// The number of characters before each block, which keeps column look-ups fast when a file is one long line.
    before_block: OnceLock<Vec<usize>>,
}

/// The size in bytes of the blocks that `before_block` counts by.
const BLOCK: usize = 1024;

/// The number of characters that start in these UTF-8 bytes.
fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

fn with_line_feeds(text: &str) -> String {
    let (mut plain, mut done) = (String::with_capacity(text.len()), 0);
    for at in memchr_iter(b'\r', text.as_bytes()) {
        plain += &text[done..at];
        if !text[at + 1..].starts_with('\n') {
            plain.push('\n');
        }
        done = at + 1;
    }
    plain += &text[done..];
    plain
}

impl Source {
    pub fn new(text: String) -> Self {
        let text = if memchr(b'\r', text.as_bytes()).is_some() { with_line_feeds(&text) } else { text };
        Source(Arc::new(Text { text, ..Text::default() }))
    }

    fn line_starts(&self) -> &[usize] {
        let later = || memchr_iter(b'\n', self.text().as_bytes()).map(|at| at + 1);
        self.0.line_starts.get_or_init(|| std::iter::once(0).chain(later()).collect())
    }

    /// Decodes an XML file by its byte order mark or its declared encoding.
    fn decode_xml(bytes: &[u8]) -> Result<Self, String> {
        xmloxide::encoding::decode_to_utf8(bytes).map(Source::new).map_err(|error| error.message)
    }

    /// Decodes an XML or an XQuery file. XQuery states its encoding in its version declaration.
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        static DECLARED: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?-u)^\s*xquery\s+version\s*["'][^"']*["']\s*encoding\s*["']([\w.-]+)"#).expect("it is valid")
        });
        let is_query = bytes.trim_ascii_start().starts_with(b"xquery");
        let Some(declared) = is_query.then(|| DECLARED.captures(bytes)).flatten() else {
            return Source::decode_xml(bytes);
        };
        let text = xmloxide::encoding::transcode(bytes, &String::from_utf8_lossy(&declared[1]));
        text.map(Source::new).map_err(|error| error.message)
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The text with its secrets masked. Offsets are unchanged.
    pub fn without_secrets(&self) -> Cow<'_, str> {
        secrets::masked(self.text(), self.secret_spans())
    }

    /// The passwords and tokens in the text, with entity and character references decoded.
    pub fn secrets(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let written = self.secret_spans().iter().map(|span| &self.text()[span.clone()]);
        // In a comment or a CDATA section, an ampersand stands for itself.
        written.map(|secret| quick_xml::escape::unescape(secret).unwrap_or(Cow::Borrowed(secret)))
    }

    pub fn has_secret_in(&self, span: Span) -> bool {
        self.secret_spans().iter().any(|secret| secret.start < span.end() && span.start() < secret.end)
    }

    pub fn secret_spans(&self) -> &[Range<usize>] {
        self.0.secrets.get_or_init(|| secrets::find(self.text()))
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_of(offset);
        let start = self.line_starts()[line - 1];
        let before = match offset - start {
            ..BLOCK => characters(&self.text().as_bytes()[start..offset]),
            _ => self.characters_before(offset) - self.characters_before(start),
        };
        Position { line, column: before + 1 }
    }

    fn characters_before(&self, offset: usize) -> usize {
        let running = |sum: &mut usize, block: &[u8]| Some(std::mem::replace(sum, *sum + characters(block)));
        let bytes = self.text().as_bytes();
        let sums = self.0.before_block.get_or_init(|| bytes.chunks(BLOCK).chain([&[][..]]).scan(0, running).collect());
        sums[offset / BLOCK] + characters(&bytes[offset - offset % BLOCK..offset])
    }

    /// The reverse of `position`, or the nearest offset to it.
    pub fn offset(&self, Position { line, column }: Position) -> usize {
        let Range { start, end } = self.line_span(line.clamp(1, self.line_starts().len())).range();
        self.text()[start..end].char_indices().nth(column.saturating_sub(1)).map_or(end, |(at, _)| start + at)
    }

    /// The bytes of a line, without its ending.
    pub fn line_span(&self, line: usize) -> Span {
        let end = self.line_starts().get(line).map_or(self.text().len(), |next| next - 1);
        Span::new(self.line_starts()[line - 1], end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_in_a_line_of_any_length() {
        let source = Source::new(format!("ab\n{}", "é€x".repeat(1000)));
        for (column, (offset, _)) in (1..).zip(source.text().char_indices().skip(3)) {
            assert_eq!((source.position(offset).line, source.position(offset).column), (2, column));
        }
    }

    #[test]
    fn every_line_ending_gives_the_same_positions() {
        for ending in ["\n", "\r\n", "\r"] {
            let source = Source::new(["a", "", "éé<b/>"].join(ending));
            let offset = source.text().find('<').unwrap();
            assert_eq!(source.position(offset), Position { line: 3, column: 3 });
            assert_eq!(source.line_span(1), Span::new(0, 1));
        }
    }
}
