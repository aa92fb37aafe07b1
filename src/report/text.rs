//! Renders findings on excerpts of their source, with ariadne.

use std::fmt;
use std::io::{self, Write};
use std::ops::Range;

use ariadne::{Color, Config, Label, Report, ReportKind};
use indexmap::IndexMap;

use super::marked_lines::MarkedLines;
use super::wording::{also_in, counted, printable};
use super::{short, trace};
use crate::audit::{Audit, Finding, Place, RelatedKind, Severity};
use crate::sorting::Arrange;
use crate::syntax::{Source, Span};

/// ariadne draws whole lines, so a finding on a longer one is listed without its source.
pub(super) const MAX_LINE_BYTES: usize = 600;
/// How many lines of one element are shown.
const MAX_ELEMENT_LINES: usize = 6;
const MAX_RELATED: usize = 12;
/// ariadne visits each line between two labels of an excerpt, so labels further apart get an excerpt each.
const MAX_GAP_LINES: usize = 2_000;

struct Mark<'a> {
    place: &'a Place,
    message: String,
    color: Color,
}

/// A part of a file that is drawn under one heading. ariadne takes each for a file of its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Excerpt {
    file: String,
    number: usize,
}

impl fmt::Display for Excerpt {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.file)
    }
}

type Stretch = (Excerpt, Range<usize>);

/// The files that an audit's findings are drawn on, by their printable names.
type Files = IndexMap<String, MarkedLines>;

pub fn write(out: &mut dyn Write, path: &str, audit: &Audit, has_color: bool) -> io::Result<()> {
    let marked: Vec<_> = audit.findings.iter().map(marks).collect();
    let files = files(path, &audit.source, marked.iter().flat_map(|(marks, _)| marks));
    let mut cache = ariadne::FnCache::new(|it: &Excerpt| files.get(&it.file).map(|it| &it.text).ok_or("no such file"));
    for (finding, (marks, left_out)) in audit.findings.iter().zip(marked) {
        let note = (left_out > 0).then(|| format!("--format json lists {}", counted(left_out, "more place")));
        let help = finding.help.as_deref().map(printable);
        if marks.iter().all(|mark| !lines(mark.place.source(&audit.source), mark.place.mark).is_empty()) {
            let (kind, name) = (finding.heading(), printable(finding.place.path(path)));
            let start = files[&name].place(finding.place.mark.start()..finding.place.mark.start());
            let (own, labels) = labels(path, &audit.source, &marks, &files);
            let mut report = Report::build(ReportKind::Custom(&kind, marks[0].color), (own, start))
                .with_config(Config::new().with_color(has_color))
                .with_message(printable(&finding.message))
                .with_labels(labels);
            let confirmation = finding.confirmation.as_ref().map(ToString::to_string);
            report.with_notes([note, confirmation, also_in(audit.copies)].into_iter().flatten());
            report.with_helps(help);
            report.finish().write(&mut cache, &mut *out)?;
        } else {
            short::write_finding(out, path, finding, audit.copies)?;
            for Mark { place, message, .. } in &marks[1..] {
                writeln!(out, "  {}:{}:{}: {message}", printable(place.path(path)), place.line, place.column)?;
            }
            note.into_iter().chain(help).try_for_each(|line| writeln!(out, "  {line}"))?;
        }
        finding.confirmation.iter().try_for_each(|confirmation| trace::write(out, path, &confirmation.trace))?;
        writeln!(out)?;
    }
    Ok(())
}

fn files<'m>(path: &str, own: &Source, marks: impl Iterator<Item = &'m Mark<'m>>) -> Files {
    let mut offsets = IndexMap::new();
    for Mark { place, .. } in marks {
        let (source, name) = (place.source(own), printable(place.path(path)));
        let starts: Vec<_> = lines(source, place.mark).iter().map(|line| line.start).collect();
        let own_start = (!starts.is_empty()).then_some(place.mark.start());
        offsets.entry(name).or_insert((source, Vec::new())).1.extend(starts.into_iter().chain(own_start));
    }
    offsets.into_iter().map(|(name, (source, offsets))| (name, MarkedLines::new(source, offsets.into_iter()))).collect()
}

/// The finding's own place and its distinct related places, up to a limit, and the number left out.
fn marks(finding: &Finding) -> (Vec<Mark<'_>>, usize) {
    let color = match finding.severity {
        Severity::Error => Color::Red,
        Severity::Warning => Color::Yellow,
        Severity::Note => Color::Cyan,
    };
    let mut marks =
        vec![Mark { place: &finding.place, message: printable(finding.label.as_deref().unwrap_or("here")), color }];
    let mut left_out = 0;
    for related in &finding.related {
        let (message, is_evidence) = (printable(&related.message), related.kind == RelatedKind::Evidence);
        let is_full = marks.len() > MAX_RELATED;
        match marks
            .iter_mut()
            .find(|mark| (mark.place.mark, &mark.place.file) == (related.place.mark, &related.place.file))
        {
            Some(mark) if is_evidence => mark.message += &format!("; {message}"),
            Some(_) => {}
            None if is_full => left_out += 1,
            None => marks.push(Mark {
                place: &related.place,
                message,
                color: if is_evidence { Color::Blue } else { color },
            }),
        }
    }
    (marks, left_out)
}

/// The excerpt of the first mark, and all labels, with those of that excerpt first. ariadne hides the middle of a span
/// of several lines, so each line gets a label, and the last has the message.
fn labels(path: &str, source: &Source, marks: &[Mark<'_>], files: &Files) -> (Excerpt, Vec<Label<Stretch>>) {
    let mut pieces = Vec::new();
    for (index, mark) in marks.iter().enumerate() {
        let (file, source) = (printable(mark.place.path(path)), mark.place.source(source));
        let mut lines = lines(source, mark.place.mark).into_iter().peekable();
        while let Some(line) = lines.next() {
            pieces.push((file.clone(), source.line_of(line.start), line, index, lines.peek().is_none()));
        }
    }
    pieces.arrange_by(|one, other| (&one.0, one.2.start).cmp(&(&other.0, other.2.start)));
    let (mut labels, mut own, mut before) = (Vec::new(), None, None::<(Excerpt, usize)>);
    for (file, line, range, index, is_last) in pieces {
        let in_same_file = before.take().filter(|(excerpt, _)| excerpt.file == file);
        let number = in_same_file.map_or(0, |(it, last)| it.number + usize::from(line - last > MAX_GAP_LINES));
        let (range, excerpt) = (files[&file].place(range), Excerpt { file, number });
        let label = Label::new((excerpt.clone(), range)).with_color(marks[index].color);
        labels.push((excerpt.clone(), if is_last { label.with_message(&marks[index].message) } else { label }));
        own = own.or((index == 0).then(|| excerpt.clone()));
        before = Some((excerpt, line));
    }
    let own = own.expect("the first mark has a line that can be drawn");
    labels.arrange_by_key(|(excerpt, _)| *excerpt != own);
    (own, labels.into_iter().map(|(_, label)| label).collect())
}

/// The first lines of a span without their indentation, up to one that is too long to draw.
fn lines(source: &Source, span: Span) -> Vec<Range<usize>> {
    let numbers = (source.line_of(span.start())..=source.line_of(span.end())).take(MAX_ELEMENT_LINES);
    let drawable =
        numbers.map(|line| source.line_span(line)).take_while(|line| line.end() - line.start() <= MAX_LINE_BYTES);
    let trimmed = drawable.map(|line| {
        let end = line.end().min(span.end());
        end - source.text()[line.start().max(span.start())..end].trim_start().len()..end
    });
    trimmed.filter(|line| !line.is_empty()).collect()
}
