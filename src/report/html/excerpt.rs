//! The lines of a file that the page holds.

use indexmap::IndexMap;
use serde::Serialize;

use crate::report::text::MAX_LINE_BYTES;
use crate::report::wording::defused;
use crate::sorting::{distinct, grouped};
use crate::syntax::{Source, Span};

/// How many lines are shown before and after the first line of a place.
const CONTEXT: usize = 3;

#[derive(Default, Serialize)]
pub struct Excerpt {
    /// Runs of lines, by the number of the first.
    lines: IndexMap<usize, String>,
    /// The numbers of the lines that are too long to include in full.
    clipped: Vec<usize>,
}

pub fn whole(source: &Source) -> Excerpt {
    Excerpt { lines: [(1, defused(&source.without_secrets()))].into(), clipped: Vec::new() }
}

/// Only the lines around `places`. An imported file may belong to someone else, so the page does not embed all of it.
pub fn around(source: &Source, places: &[Span]) -> Excerpt {
    let (text, last_line) = (defused(&source.without_secrets()), source.line_of(source.text().len()));
    let with_context = |&place: &Span| {
        let line = source.line_of(place.start());
        let numbers = line.saturating_sub(CONTEXT).max(1)..=last_line.min(line + CONTEXT);
        numbers.map(move |it| (it, (it == line).then_some(place)))
    };
    let lines = grouped(places.iter().flat_map(with_context));
    let is_long = |number: &usize| source.line_span(*number).range().len() > MAX_LINE_BYTES;
    let clipped = lines.iter().map(|it| it.0).filter(is_long).collect();
    let shown = |(number, places): (usize, Vec<Option<Span>>)| {
        let line = source.line_span(number);
        if !is_long(&number) {
            return (number, text[line.range()].to_owned());
        }
        // One line can be the whole file.
        let places = distinct(places.into_iter().flatten());
        let piece = |it: &Span| {
            &text[it.start()..text.floor_char_boundary(it.end().min(line.end()).min(it.start() + MAX_LINE_BYTES))]
        };
        (number, places.iter().fold("…".to_owned(), |shown, place| format!("{shown} {} …", piece(place))))
    };
    Excerpt { lines: lines.into_iter().map(shown).collect(), clipped }
}
