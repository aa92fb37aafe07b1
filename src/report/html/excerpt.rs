//! The lines of a file that the page holds.

use std::collections::BTreeMap;

use crate::report::text::{MAX_LINE_BYTES, defused};
use crate::syntax::{Source, Span};

/// How many lines are shown before and after the first line of a place.
const CONTEXT: usize = 3;

/// Runs of lines, by the number of the first.
pub type Excerpt = BTreeMap<usize, String>;

pub fn whole(source: &Source) -> Excerpt {
    Excerpt::from([(1, defused(&source.without_secrets()))])
}

/// A file that was only imported may be someone else's, so the page gets no more of it than explains these places.
pub fn around(source: &Source, places: &[Span]) -> Excerpt {
    let (text, last_line) = (defused(&source.without_secrets()), source.line_of(source.text().len()));
    let mut lines: BTreeMap<usize, Vec<Span>> = BTreeMap::new();
    for &place in places {
        let line = source.line_of(place.start);
        (line.saturating_sub(CONTEXT).max(1)..=last_line.min(line + CONTEXT))
            .for_each(|it| _ = lines.entry(it).or_default());
        lines.entry(line).or_default().push(place);
    }
    let shown = |(number, mut places): (usize, Vec<Span>)| {
        let line = source.line_span(number);
        if line.end - line.start <= MAX_LINE_BYTES {
            return (number, text[line.start..line.end].to_owned());
        }
        // One line can be the whole file.
        places.sort();
        places.dedup();
        let clipped =
            |it: &Span| &text[it.start..text.floor_char_boundary(it.end.min(line.end).min(it.start + MAX_LINE_BYTES))];
        (number, places.iter().fold("…".to_owned(), |shown, place| format!("{shown} {} …", clipped(place))))
    };
    lines.into_iter().map(shown).collect()
}
