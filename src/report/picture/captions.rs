//! What each box says.

use std::ops::Range;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::audit::data_flow::DataFlow;
use crate::audit::{Finding, Severity};
use crate::model::Body;
use crate::report::wording::printable;
use crate::sorting::Arrange;
use crate::syntax::{Position, Span};
use crate::xcfg::{Class, Construct, ConstructId, Xcfg};

/// The width at which a caption wraps, in character columns.
const MAX_WIDTH: usize = 30;
/// The most lines that one text may wrap to. The tooltip has the full text.
const MAX_LINES: usize = 6;

#[derive(Default)]
pub struct Caption {
    /// Each line of text, with its CSS class.
    pub lines: Vec<(&'static str, String)>,
    pub tooltip: Vec<String>,
    pub severity: Option<Severity>,
    pub touches_variable: bool,
    /// Where the construct's element starts and ends in the source.
    pub extent: [Position; 2],
}

/// The caption of each construct, indexed by its id.
pub fn of(graph: &Xcfg<'_>, findings: &[Finding], flow: Option<&DataFlow>) -> Vec<Caption> {
    let mut captions: Vec<_> = graph.constructs.iter().map(|construct| Caption::new(graph, construct)).collect();
    for (link, ends) in graph.process.links.iter().zip(&graph.links) {
        ends.targets
            .iter()
            .for_each(|end| captions[end.activity.0 as usize].add("awaited", &format!("after {}", link.name)));
    }
    flow.into_iter().for_each(|flow| add_accesses(&mut captions, graph, flow));

    let mut boxes = Vec::from_iter(graph.construct_ids().filter(|&id| is_drawn(graph.construct(id))));
    boxes.arrange_by_key(|&id| span_of(graph.construct(id)).start());
    for finding in findings {
        for place in finding.places().filter(|place| place.file.is_none()) {
            captions[box_around(graph, &boxes, place.mark.start()).0 as usize].mark(finding);
        }
    }
    captions
}

/// The innermost box that contains `offset`. `boxes` must be sorted by start offset.
fn box_around(graph: &Xcfg<'_>, boxes: &[ConstructId], offset: usize) -> ConstructId {
    let span = |id: ConstructId| span_of(graph.construct(id));
    let last_before = boxes[..boxes.partition_point(|&id| span(id).start() <= offset)].last();
    let mut around = last_before.into_iter().flat_map(|&id| graph.outward(id));
    around.find(|&id| is_drawn(graph.construct(id)) && offset < span(id).end()).unwrap_or(ConstructId(0))
}

/// A construct's span. The first branch of an `if` has no element, so it starts after the `if`'s start tag.
fn span_of(Construct { class, extent, activity, .. }: &Construct<'_>) -> Span {
    let has_no_element = *class == Class::Branch && extent.start_tag == activity.extent.start_tag;
    Span::new(if has_no_element { extent.start_tag.end() } else { extent.start_tag.start() }, extent.end)
}

/// Whether the construct has a box of its own. Implicit constructs and the passes of a forEach do not.
pub fn is_drawn(construct: &Construct<'_>) -> bool {
    let is_pass = construct.class == Class::Branch && construct.kind == "forEach";
    !construct.implicit && !is_pass
}

/// The nearest construct that has a box: `id` itself, or an ancestor.
pub fn drawn(graph: &Xcfg<'_>, id: ConstructId) -> ConstructId {
    graph.outward(id).find(|&id| is_drawn(graph.construct(id))).unwrap_or(ConstructId(0))
}

fn add_accesses(captions: &mut [Caption], graph: &Xcfg<'_>, flow: &DataFlow) {
    for node in graph.visible().iter().map(|&node| graph.node(node)) {
        for access in node.accesses().iter().filter(|access| flow.variables.contains(&access.place.variable)) {
            let caption = &mut captions[drawn(graph, node.owner).0 as usize];
            let verb = if access.is_write() { "writes" } else { "reads" };
            caption.add("access", &format!("{verb} {}", graph.process.describe(&access.place)));
            caption.touches_variable = true;
        }
    }
}

impl Caption {
    fn new(graph: &Xcfg<'_>, construct: &Construct<'_>) -> Self {
        let Range { start, end } = span_of(construct).range();
        let mut caption =
            Caption { extent: [start, end].map(|it| graph.process.source.position(it)), ..Caption::default() };
        let (kind, name, detail) = words(construct);
        for (class, text) in [("kind", Some(kind)), ("name", name), ("detail", detail)] {
            text.into_iter().for_each(|text| caption.add(class, text));
        }
        caption.tooltip.push(format!("line {}", caption.extent[0].line));
        caption
    }

    fn mark(&mut self, finding: &Finding) {
        self.severity = self.severity.max(Some(finding.severity));
        self.add("finding", &format!("! {}", finding.rule));
        self.tooltip.push(printable(&format!("{}: {}", finding.heading(), finding.message)));
    }

    fn add(&mut self, class: &'static str, text: &str) {
        let text = printable(text);
        if !text.trim().is_empty() && !self.tooltip.contains(&text) {
            self.lines.extend(wrapped(&text).into_iter().map(|line| (class, line)));
            self.tooltip.push(text);
        }
    }

    /// The width of the longest line, in character columns.
    pub fn width(&self) -> usize {
        self.lines.iter().map(|(_, line)| line.width()).max().unwrap_or_default()
    }
}

/// A construct's kind, its name, and the condition, operation or fault that triggers it.
fn words<'a>(construct: &Construct<'a>) -> (&'a str, Option<&'a str>, Option<&'a str>) {
    let (activity, is_it) =
        (construct.activity, |extent: crate::syntax::Extent| extent.start_tag == construct.extent.start_tag);
    let operation = |entry: &'a crate::model::Step| entry.operation.as_ref().map(|operation| operation.name.as_str());
    match (construct.class, &activity.body) {
        (Class::Activity, Body::While { condition, .. } | Body::RepeatUntil { condition, .. }) => {
            (&activity.element, activity.name.as_deref(), Some(&condition.text))
        }
        (Class::Activity, _) if construct.isolated => ("isolated scope", activity.name.as_deref(), None),
        (Class::Activity, _) if activity.wraps_invoke() => ("handlers of invoke", None, None),
        (Class::Activity, _) => (&activity.element, activity.name.as_deref(), None),
        (_, Body::If(alternatives)) => {
            match alternatives.iter().find(|it| is_it(it.extent)).and_then(|it| it.condition.as_ref()) {
                Some(condition) => ("when", None, Some(&condition.text)),
                None => ("else", None, None),
            }
        }
        (_, Body::Pick { branches, .. }) => {
            (construct.kind, None, branches.iter().find(|it| is_it(it.extent)).and_then(|it| operation(&it.entry)))
        }
        (_, Body::Scope(scope)) => {
            let fault = scope.catches.iter().find(|it| is_it(it.handler.extent)).and_then(|catch| catch.name.as_ref());
            let event = scope.events.iter().map(|event| &event.handler).find(|it| is_it(it.extent));
            (construct.kind, None, fault.map(|name| name.local.as_str()).or(event.and_then(|it| operation(&it.entry))))
        }
        _ => (construct.kind, None, None),
    }
}

/// Wraps text to `MAX_WIDTH`, breaking after a space or punctuation where possible.
fn wrapped(text: &str) -> Vec<String> {
    let mut lines = vec![String::new()];
    for piece in text.split_inclusive([' ', '/', '(', ',', '_']) {
        let is_full = |lines: &[String], more: usize| {
            lines.last().is_some_and(|it| !it.is_empty() && it.width() + more > MAX_WIDTH)
        };
        if is_full(&lines, piece.trim_end().width()) {
            lines.push(String::new());
        }
        for character in piece.chars() {
            if character != ' ' && is_full(&lines, character.width().unwrap_or_default()) {
                lines.push(String::new());
            }
            if lines.len() > MAX_LINES {
                lines.truncate(MAX_LINES);
                lines[MAX_LINES - 1].push('…');
                return lines;
            }
            lines.last_mut().into_iter().for_each(|line| line.push(character));
        }
    }
    lines
}
