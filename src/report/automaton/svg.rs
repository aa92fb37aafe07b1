//! The automaton as a picture: a column for each thread, in which each location is followed by its transitions.

use std::io::{self, Write};

use quick_xml::escape::partial_escape;

use super::words::{Words, terminations};
use crate::bvm::automaton::{Automaton, IDLE, Thread};
use crate::report::wording::printable;
use crate::sorting::Arrange;

const LINE: usize = 16;
const CHARACTER: usize = 8;
const RADIUS: usize = 13;
const LANE: usize = 8;
const MARGIN: usize = 24;

const STYLE: &str = "text{font:12px monospace;fill:#222}.title{font-weight:bold}.location{text-anchor:middle}\
    circle{fill:#eef3fb;stroke:#345}path{fill:none;stroke:#567;marker-end:url(#head)}.stop{stroke-dasharray:4 3}";

struct Arrow {
    to: u32,
    lines: Vec<String>,
    is_termination: bool,
}

pub fn write(out: &mut dyn Write, automaton: &Automaton<'_>) -> io::Result<()> {
    let (words, is_needed) = (Words::new(automaton), automaton.cone([]));
    let mut arrows: Vec<Vec<Vec<Arrow>>> =
        automaton.threads.iter().map(|thread| thread.locations.iter().map(|_| Vec::new()).collect()).collect();
    for transition in &automaton.transitions {
        let arrow = Arrow { to: transition.to, lines: words.label(transition, &is_needed), is_termination: false };
        arrows[transition.thread][transition.from as usize].push(arrow);
    }
    let (mut body, mut width, mut height) = (Vec::new(), MARGIN, 0);
    for (thread, arrows) in automaton.threads.iter().zip(arrows) {
        writeln!(body, r#"<g transform="translate({width} {MARGIN})">"#)?;
        let size = write_column(&mut body, words.name(thread.at), thread, arrows)?;
        writeln!(body, "</g>")?;
        (width, height) = (width + size.0 + MARGIN, height.max(size.1 + 2 * MARGIN));
    }
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
    )?;
    writeln!(out, r#"<style>{STYLE}</style><rect width="100%" height="100%" fill="white"/>"#)?;
    let head = r##"<polygon points="0,0 6,3 0,6" fill="#567"/>"##;
    writeln!(
        out,
        r#"<marker id="head" markerWidth="6" markerHeight="6" refX="6" refY="3" orient="auto">{head}</marker>"#
    )?;
    out.write_all(&body)?;
    writeln!(out, "</svg>")
}

/// Draws one thread, and returns the width and height of its column.
fn write_column(
    out: &mut Vec<u8>,
    title: &str,
    thread: &Thread<'_>,
    mut arrows: Vec<Vec<Arrow>>,
) -> io::Result<(usize, usize)> {
    for (first, last, to) in terminations(thread) {
        let lines = vec![format!("terminated in {first}..{last}")];
        arrows[first as usize].push(Arrow { to, lines, is_termination: true });
    }
    // The idle location is where a thread ends, so it comes last.
    let (mut centres, mut rows, mut y) = (vec![0; arrows.len()], Vec::new(), 2 * LINE);
    for location in (1..arrows.len()).chain([IDLE as usize]) {
        centres[location] = y + RADIUS;
        y += 2 * RADIUS + LINE;
        for arrow in &arrows[location] {
            rows.push((y, arrow));
            y += arrow.lines.len().max(1) * LINE + LINE / 2;
        }
    }
    let lanes = lanes(&rows, &centres);
    let axis = (lanes.iter().max().map_or(0, |lane| lane + 1) + 1) * LANE + RADIUS;
    let text_x = axis + RADIUS + CHARACTER;

    writeln!(out, r#"<text class="title" y="{LINE}">{title}</text>"#)?;
    for (location, centre) in centres.iter().enumerate() {
        writeln!(out, r#"<circle cx="{axis}" cy="{centre}" r="{RADIUS}"/>"#)?;
        writeln!(out, r#"<text class="location" x="{axis}" y="{}">{location}</text>"#, centre + 4)?;
    }
    let mut width = title.len() * CHARACTER;
    for (&(y, arrow), lane) in rows.iter().zip(lanes) {
        let (class, edge, x) =
            (if arrow.is_termination { "stop" } else { "" }, axis - RADIUS, axis - RADIUS - (lane + 2) * LANE);
        let path = format!("M{} {}H{x}V{}H{edge}", axis + RADIUS, y - 4, centres[arrow.to as usize]);
        writeln!(out, r#"<path class="{class}" d="{path}"/>"#)?;
        for (line, y) in arrow.lines.iter().map(|line| printable(line)).zip((y..).step_by(LINE)) {
            writeln!(out, r#"<text x="{text_x}" y="{y}">{}</text>"#, partial_escape(&line))?;
            width = width.max(text_x + line.chars().count() * CHARACTER);
        }
    }
    Ok((width.max(text_x), y))
}

/// Assigns each arrow a vertical lane. Arrows share a lane only if they have the same target, or do not overlap.
fn lanes(rows: &[(usize, &Arrow)], centres: &[usize]) -> Vec<usize> {
    let mut spans: Vec<_> = centres.iter().zip(0..).map(|(&centre, location)| (centre, centre, location)).collect();
    for &(y, arrow) in rows {
        let span = &mut spans[arrow.to as usize];
        (span.0, span.1) = (span.0.min(y), span.1.max(y));
    }
    spans.arrange();
    let (mut lane_ends, mut lane_of) = (Vec::new(), vec![0; centres.len()]);
    for (top, bottom, location) in spans {
        let lane = lane_ends.iter().position(|&end| end + LINE < top).unwrap_or(lane_ends.len());
        lane_ends.resize(lane_ends.len().max(lane + 1), 0);
        (lane_ends[lane], lane_of[location]) = (bottom, lane);
    }
    rows.iter().map(|(_, arrow)| lane_of[arrow.to as usize]).collect()
}
