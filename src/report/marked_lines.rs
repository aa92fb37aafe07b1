//! A file in which only the marked lines keep their text, since ariadne indexes each character that it is given.

use std::collections::BTreeMap;
use std::ops::Range;

use super::wording::defused;
use crate::sorting::Arrange;
use crate::syntax::Source;

pub struct MarkedLines {
    /// It has the line numbers of the file, no secrets, and no character that a terminal would act on.
    pub text: String,
    /// By the offset at which a marked line starts in the file, the bytes and the characters before it in `text`.
    starts: BTreeMap<usize, (usize, usize)>,
}

impl MarkedLines {
    /// Keeps the lines on which these offsets lie.
    pub fn new(source: &Source, offsets: impl Iterator<Item = usize>) -> Self {
        let mut numbers = Vec::from_iter(offsets.map(|offset| source.line_of(offset)));
        numbers.arrange();
        numbers.dedup();
        let (whole, mut text, mut starts, mut reached) = (source.without_secrets(), String::new(), BTreeMap::new(), 1);
        let mut characters = 0;
        for number in numbers {
            let (line, breaks) = (source.line_span(number), number - std::mem::replace(&mut reached, number));
            text.extend(std::iter::repeat_n('\n', breaks));
            starts.insert(line.start(), (text.len(), characters + breaks));
            let shown = defused(&whole[line.range()]);
            characters += breaks + shown.chars().count();
            text += &shown;
        }
        MarkedLines { text, starts }
    }

    /// The characters of `text` that stand for a range of bytes within one marked line.
    pub fn place(&self, range: Range<usize>) -> Range<usize> {
        let (line, &(bytes, characters)) = self.starts.range(..=range.start).next_back().expect("its line is marked");
        let place = |offset: usize| characters + self.text[bytes..][..offset - line].chars().count();
        place(range.start)..place(range.end)
    }
}
