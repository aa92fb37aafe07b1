//! The text of an element or an attribute, and the way back from an offset in it to the source.

use std::ops::Range;

use roxmltree::{Attribute, NodeId};

use super::element::{Element, Node};
use super::source::Span;

pub struct Written<'a> {
    pub node: Node<'a>,
    pub text: String,
    pub whereabouts: Whereabouts,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Whereabouts {
    pub element: NodeId,
    form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Text,
    /// The text with the tags that lie in it.
    Markup,
    /// The value of the attribute with this index.
    Attribute(usize),
}

impl<'a> Written<'a> {
    /// The text directly inside an element.
    pub fn inside(node: Node<'a>) -> Self {
        Written { node, text: node.own_text(), whereabouts: Whereabouts { element: node.id(), form: Form::Text } }
    }

    /// All that is inside an element, tags included.
    pub fn with_markup(node: Node<'a>) -> Self {
        let whereabouts = Whereabouts { element: node.id(), form: Form::Markup };
        Written { node, text: whereabouts.characters(node).map(|(_, character)| character).collect(), whereabouts }
    }

    /// None if the attribute is absent or blank.
    pub fn attribute(node: Node<'a>, namespace: Option<&str>, name: &str) -> Option<Self> {
        let is_it = |it: &Attribute<'_, '_>| it.name() == name && it.namespace().map(str::trim) == namespace;
        let (index, attribute) = node.attributes().enumerate().find(|(_, it)| is_it(it))?;
        let whereabouts = Whereabouts { element: node.id(), form: Form::Attribute(index) };
        Some(Written { node, text: attribute.value().to_owned(), whereabouts }).filter(|it| !it.text.trim().is_empty())
    }

    /// A function that maps ranges of the text to the source. For many ranges it is faster than
    /// [`Whereabouts::in_source`].
    pub fn placer(&self) -> impl Fn(Span) -> Span + use<> {
        let whole = self.whereabouts.attribute(self.node).map_or(self.node.range(), |it| it.range_value());
        let is_verbatim = self.is_attribute() && whole.len() == self.text.len();
        let characters = (!is_verbatim).then(|| self.whereabouts.characters(self.node)).into_iter().flatten();
        let starts: Vec<_> =
            characters.flat_map(|(span, it)| std::iter::repeat_n(span.start(), it.len_utf8())).collect();
        let place = move |offset: usize| match is_verbatim {
            true => whole.start + offset,
            false => starts.get(offset).copied().unwrap_or(whole.end),
        };
        move |range| Span::new(place(range.start()), place(range.end()))
    }

    pub fn is_attribute(&self) -> bool {
        matches!(self.whereabouts.form, Form::Attribute(_))
    }
}

impl Whereabouts {
    pub fn attribute<'a>(&self, element: Node<'a>) -> Option<Attribute<'a, 'a>> {
        if let Form::Attribute(index) = self.form { element.attributes().nth(index) } else { None }
    }

    /// Where a range of the text lies in the source. None if it is empty.
    pub fn in_source(&self, element: Node<'_>, range: Span) -> Option<Span> {
        if let Some(whole) = self.verbatim(element).filter(|whole| range.end() <= whole.len()) {
            return (range.start() < range.end())
                .then_some((whole.start + range.start()..whole.start + range.end()).into());
        }
        let mut offset = 0;
        let placed = self.characters(element).map(|(span, character)| {
            offset += character.len_utf8();
            (span, offset)
        });
        let mut inside = placed.skip_while(|&(_, end)| end <= range.start()).take_while(|&(_, end)| end <= range.end());
        let (first, _) = inside.next()?;
        Some(Span::new(first.start(), inside.last().map_or(first.end(), |(last, _)| last.end())))
    }

    /// The range of the source that holds the text, with any references, comments and tags in it.
    fn raw(&self, element: Node<'_>) -> Range<usize> {
        self.attribute(element).map(|it| it.range_value()).unwrap_or_else(|| {
            let extent = element.extent();
            extent.start_tag.end()..element.document().input_text()[..extent.end].rfind('<').unwrap_or_default()
        })
    }

    /// That range, if it holds nothing but the text itself.
    fn verbatim(&self, element: Node<'_>) -> Option<Range<usize>> {
        let raw = self.raw(element);
        let bytes = element.document().input_text().as_bytes().get(raw.clone())?;
        memchr::memchr2(b'&', b'<', bytes).is_none().then_some(raw)
    }

    /// Each decoded character of the text, with its span in the source.
    fn characters<'a>(&self, element: Node<'a>) -> impl Iterator<Item = (Span, char)> + use<'a> {
        let (source, Range { start: mut at, end }) = (element.document().input_text(), self.raw(element));
        let skips_elements = self.form == Form::Text;
        let is_skipped = move |it: &Node<'a>| !it.is_text() && (skips_elements || !it.is_element());
        let (mut skipped, mut is_in_cdata) = (element.children().filter(is_skipped).peekable(), false);
        std::iter::from_fn(move || {
            loop {
                let (start, rest) = (at, source.get(at..end)?);
                let marker = if is_in_cdata { "]]>" } else { "<![CDATA[" };
                if rest.starts_with(marker) {
                    (at, is_in_cdata) = (at + marker.len(), !is_in_cdata);
                } else if let Some(child) = skipped.next_if(|child| child.range().start == at) {
                    at = child.range().end;
                } else {
                    let is_reference = !is_in_cdata && rest.starts_with('&');
                    let length = if is_reference { rest.find(';')? + 1 } else { rest.chars().next()?.len_utf8() };
                    at += length;
                    let decoded = is_reference.then(|| quick_xml::escape::unescape(&rest[..length]).ok()).flatten();
                    let character = decoded.as_deref().unwrap_or(rest).chars().next()?;
                    return Some((Span::new(start, at), character));
                }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_of_the_text_is_found_across_references_sections_and_comments() {
        let source = r#"<a b=" &quot;é&quot; = wanted">1 &lt; <!-- é --><c>no</c><![CDATA[&é wan]]>te&#100; 2</a>"#;
        let document = roxmltree::Document::parse(source).unwrap();
        let root = document.root_element();
        let spelling = |written: Written<'_>| {
            let start = written.text.find("wanted").unwrap();
            let span = written.whereabouts.in_source(root, (start..start + 6).into()).unwrap();
            &source[span.range()]
        };
        assert_eq!(spelling(Written::inside(root)), "wan]]>te&#100;");
        assert_eq!(spelling(Written::attribute(root, None, "b").unwrap()), "wanted");
        assert_eq!(Written::with_markup(root).text, "1 < <c>no</c>&é wanted 2");
    }
}
