//! A file in which only the marked lines keep their text, since ariadne indexes each character that it is given.

use std::ops::Range;

use super::wording::defused;
use crate::sorting::distinct;
use crate::syntax::Source;

pub struct MarkedLines {
    /// It has the line numbers of the file, no secrets, and no character that a terminal would act on.
    pub text: String,
    /// For each marked line in order: its offset in the file, and the bytes and the characters before it in `text`.
    starts: Vec<(usize, usize, usize)>,
}

impl MarkedLines {
    /// Keeps the lines on which these offsets lie.
    pub fn new(source: &Source, offsets: impl Iterator<Item = usize>) -> Self {
        let numbers = distinct(offsets.map(|offset| source.line_of(offset)));
        let (whole, mut text, mut starts, mut reached) = (source.without_secrets(), String::new(), Vec::new(), 1);
        let mut characters = 0;
        for number in numbers {
            let (line, breaks) = (source.line_span(number), number - std::mem::replace(&mut reached, number));
            text.extend(std::iter::repeat_n('\n', breaks));
            starts.push((line.start(), text.len(), characters + breaks));
            let shown = defused(&whole[line.range()]);
            characters += breaks + shown.chars().count();
            text += &shown;
        }
        MarkedLines { text, starts }
    }

    /// The characters of `text` that stand for a range of bytes within one marked line.
    pub fn place(&self, range: Range<usize>) -> Range<usize> {
        let (line, bytes, characters) = self.starts[self.starts.partition_point(|it| it.0 <= range.start) - 1];
        let place = |offset: usize| characters + self.text[bytes..][..offset - line].chars().count();
        place(range.start)..place(range.end)
    }
}
