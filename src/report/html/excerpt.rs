//! The lines of a file that the page holds.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::report::text::MAX_LINE_BYTES;
use crate::report::wording::defused;
use crate::sorting::Arrange;
use crate::syntax::{Source, Span};

/// How many lines are shown before and after the first line of a place.
const CONTEXT: usize = 3;

#[derive(Default, Serialize)]
pub struct Excerpt {
    /// Runs of lines, by the number of the first.
    lines: BTreeMap<usize, String>,
    /// The numbers of the lines that are too long to include in full.
    clipped: Vec<usize>,
}

pub fn whole(source: &Source) -> Excerpt {
    Excerpt { lines: [(1, defused(&source.without_secrets()))].into(), clipped: Vec::new() }
}

/// Only the lines around `places`. An imported file may belong to someone else, so the page does not embed all of it.
pub fn around(source: &Source, places: &[Span]) -> Excerpt {
    let (text, last_line) = (defused(&source.without_secrets()), source.line_of(source.text().len()));
    let mut lines: BTreeMap<usize, Vec<Span>> = BTreeMap::new();
    for &place in places {
        let line = source.line_of(place.start());
        (line.saturating_sub(CONTEXT).max(1)..=last_line.min(line + CONTEXT))
            .for_each(|it| _ = lines.entry(it).or_default());
        lines.entry(line).or_default().push(place);
    }
    let is_long = |number: &usize| source.line_span(*number).range().len() > MAX_LINE_BYTES;
    let clipped = lines.keys().copied().filter(is_long).collect();
    let shown = |(number, mut places): (usize, Vec<Span>)| {
        let line = source.line_span(number);
        if !is_long(&number) {
            return (number, text[line.range()].to_owned());
        }
        // One line can be the whole file.
        places.arrange();
        places.dedup();
        let piece = |it: &Span| {
            &text[it.start()..text.floor_char_boundary(it.end().min(line.end()).min(it.start() + MAX_LINE_BYTES))]
        };
        (number, places.iter().fold("…".to_owned(), |shown, place| format!("{shown} {} …", piece(place))))
    };
    Excerpt { lines: lines.into_iter().map(shown).collect(), clipped }
}
