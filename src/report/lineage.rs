//! The lineage of a field: as an indented tree, as JSON, and as a picture.

use std::io::{self, Write};

use indexmap::IndexMap;
use serde::Serialize;

use super::json::write_document;
use super::network::{Edge, Network, Vertex};
use super::wording::printable;
use crate::audit::lineage::{Direction, Lineage, Step};

/// Deeper steps are indented no further.
const MAX_INDENT: usize = 40;

pub fn write_text(out: &mut dyn Write, lineage: &Lineage) -> io::Result<()> {
    let fields = printable(&lineage.fields.join(", "));
    match (lineage.direction, lineage.first.is_empty()) {
        (Direction::Backward, true) => return writeln!(out, "Nothing writes {fields}."),
        (Direction::Forward, true) => return writeln!(out, "Nothing reads {fields}."),
        (Direction::Backward, false) => writeln!(out, "Where {fields} comes from:")?,
        (Direction::Forward, false) => writeln!(out, "Where {fields} goes:")?,
    }
    let mut is_shown = vec![false; lineage.steps.len()];
    let mut pending: Vec<_> = lineage.first.iter().rev().map(|&it| (it, 1)).collect();
    while let Some((index, depth)) = pending.pop() {
        let (step, was_shown) = (&lineage.steps[index], std::mem::replace(&mut is_shown[index], true));
        let (indent, more) =
            ("  ".repeat(depth.min(MAX_INDENT)), if was_shown && !step.next.is_empty() { ", as above" } else { "" });
        writeln!(out, "{indent}{} ({}){more}", printable(&sentence(step)), printable(&place(step)))?;
        pending.extend(step.next.iter().rev().filter(|_| !was_shown).map(|&it| (it, depth + 1)));
    }
    Ok(())
}

pub fn write_json(out: &mut dyn Write, lineage: &Lineage) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<'a> {
        version: u32,
        #[serde(flatten)]
        lineage: &'a Lineage,
    }
    write_document(out, &Document { version: 1, lineage })
}

/// Draws a box for each field, source and sink, with arrows in the direction of data flow.
pub fn write_picture(out: &mut dyn Write, lineage: &Lineage) -> io::Result<()> {
    let (mut vertices, mut edges) = (IndexMap::new(), Vec::new());
    let mut vertex = |lines: Vec<String>, class| {
        let entry = vertices.entry(lines.clone());
        let index = entry.index();
        entry.or_insert(Vertex { tooltip: lines.join("\n"), lines, class });
        index
    };
    lineage.fields.iter().for_each(|field| _ = vertex(vec![field.clone()], "step touched"));
    let mut ends = Vec::new();
    for step in &lineage.steps {
        let file = step.path.rsplit(['/', '\\']).next().unwrap_or_default();
        let mut end = |field: &Option<String>| match field {
            Some(field) => vertex(vec![field.clone()], "step"),
            None => vertex(vec![ending(step), format!("{file}:{}", step.line)], "handler"),
        };
        let (from, to) = (end(&step.from), end(&step.to));
        let label = (step.from.is_some() && step.to.is_some()).then(|| format!("{} {file}:{}", step.kind, step.line));
        let (is_dashed, tooltip) = (step.kind.starts_with("test"), format!("{} ({})", sentence(step), place(step)));
        edges.push(Edge { from, to, label: label.unwrap_or_default(), tooltip, is_dashed });
        ends.push(if step.from.is_none() { from } else { to });
    }
    // A message connects the end of a path in one process to its continuation in the next.
    let is_forward = lineage.direction == Direction::Forward;
    for (index, step) in
        lineage.steps.iter().enumerate().filter(|(_, it)| if is_forward { &it.to } else { &it.from }.is_none())
    {
        for &next in &step.next {
            let (from, to) = if is_forward { (ends[index], ends[next]) } else { (ends[next], ends[index]) };
            edges.push(Edge { from, to, label: String::new(), tooltip: ending(step), is_dashed: false });
        }
    }
    let network =
        Network { title: lineage.fields.join(", "), remark: None, vertices: vertices.into_values().collect(), edges };
    out.write_all(network.standalone().as_bytes())
}

fn sentence(step: &Step) -> String {
    match (&step.from, &step.to, &*step.kind) {
        (Some(from), Some(to), "passes") => format!("{from} is passed on to {to}"),
        (Some(from), Some(to), "computes") => format!("{from} is used to compute {to}"),
        (Some(from), Some(to), _) => format!("{from} is only tested for {to}"),
        (from, to, _) => format!("{} is {}", from.as_ref().or(to.as_ref()).map_or("", String::as_str), ending(step)),
    }
}

fn ending(step: &Step) -> String {
    let resources =
        if step.resources.is_empty() { String::new() } else { format!(", on {}", step.resources.join(", ")) };
    match (&*step.kind, &step.operation) {
        ("made", _) => "made from no other field".to_owned(),
        ("received", Some(operation)) => format!("received from {operation}{resources}"),
        ("sent", Some(operation)) => format!("sent to {operation}{resources}"),
        ("outside", _) => "set outside this file".to_owned(),
        ("tested", _) => "only tested".to_owned(),
        (kind, _) => kind.to_owned(),
    }
}

fn place(step: &Step) -> String {
    let activity = step.activity.as_ref().map(|name| format!(", in {name}")).unwrap_or_default();
    format!("{}:{}:{}{activity}", step.path, step.line, step.column)
}
