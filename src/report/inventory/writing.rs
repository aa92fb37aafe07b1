//! An inventory as tables for people, and as one table for a spreadsheet.

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::lists::{Inventory, Operation, Process};
use crate::audit::atlas::Site;
use crate::report::json::write_document;
use crate::report::table::{Cell, Format, write_aligned, write_csv};
use crate::report::wording::counted;

/// The words of the enum `Feature`, of which all but the last make a process hard to port.
const FEATURES: [&str; 7] =
    ["wait", "later-receive", "compensation", "correlation", "java", "custom-function", "swallowed-fault"];
const COLUMNS: [&str; 10] =
    ["type", "name", "composite", "kind", "path", "line", "used_by", "detail", "activities", "skeleton"];

impl Inventory<'_> {
    pub fn write(&self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        match format {
            Format::Text => self.write_text(out),
            Format::Json => write_document(out, self),
            Format::Csv => write_csv(out, &[&COLUMNS[..], &FEATURES].concat(), self.rows()),
        }
    }

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let composites = self
            .composites
            .iter()
            .map(|it| [it.name.to_owned(), prefixed("called by ", &it.called_by), it.path.to_owned()]);
        section(out, "Composites", composites)?;
        let processes = self.processes.iter().map(|it| {
            let size = it.activities.map_or("not analysed".to_owned(), |count| counted(count, "activity"));
            let features = it.features.iter().map(|(name, count)| format!("{count} {name}"));
            let skeleton = it.skeleton.map(|number| format!("skeleton {number}"));
            [format!("{}/{}", it.composite, it.name), size, Vec::from_iter(features.chain(skeleton)).join(", ")]
        });
        section(out, "Processes", processes)?;
        let (uncalled, called): (Vec<_>, Vec<_>) = self.operations.iter().partition(|it| it.is_uncalled());
        let title = |it: &Operation<'_>| format!("{}/{}.{}", it.composite, it.process, it.name);
        section(
            out,
            "Operations",
            called
                .iter()
                .map(|it| [title(it), prefixed("called by ", &it.called_by), prefixed("exposed by ", &it.exposed_by)]),
        )?;
        section(out, "Operations that nothing here calls", uncalled.iter().map(|it| [title(it), place(it.site)]))?;
        let resources = self
            .resources
            .iter()
            .map(|it| [it.kind.to_owned(), it.name.to_owned(), joined(&it.access), prefixed("by ", &it.used_by)]);
        section(out, "Resources", resources)?;
        let unresolved = self
            .unresolved
            .iter()
            .map(|it| [format!("{}/{}", it.project, it.name), it.address.clone(), it.reason.clone(), place(&it.site)]);
        section(out, "Unresolved", unresolved)?;
        let is_plain = |it: &&Process<'_>| {
            it.activities.is_some() && FEATURES[..6].iter().all(|name| !it.features.contains_key(name))
        };
        let (plain, alike) = (self.processes.iter().filter(is_plain).count(), self.skeletons.concat().len());
        writeln!(out, "Processes with no feature that is hard to port: {plain} of {}.", self.processes.len())?;
        if alike > 0 {
            writeln!(out, "{alike} fall into {} of one skeleton.", counted(self.skeletons.len(), "group"))?;
        }
        Ok(())
    }

    fn rows(&self) -> Vec<Vec<Cell>> {
        let number = |count: Option<usize>| count.map_or("".into(), Cell::Number);
        let row = |texts: [&str; 5], line: Option<usize>, users: String, detail: &str| {
            let mut cells = Vec::from_iter(texts.map(Cell::from));
            cells.extend([number(line), Cell::Text(users), detail.into()]);
            cells.resize_with(COLUMNS.len() + FEATURES.len(), || "".into());
            cells
        };
        let mut rows = Vec::new();
        for it in &self.composites {
            rows.push(row(["composite", it.name, it.name, it.kind, it.path], None, joined(&it.called_by), ""));
        }
        for it in &self.processes {
            let mut cells = row(["process", it.name, it.composite, "bpel", it.path], None, String::new(), "");
            let features =
                FEATURES.map(|name| it.activities.map(|_| it.features.get(name).copied().unwrap_or_default()));
            cells.splice(COLUMNS.len() - 2.., [it.activities, it.skeleton].into_iter().chain(features).map(number));
            rows.push(cells);
        }
        for it in &self.components {
            rows.push(row(
                ["component", it.name, it.composite, it.kind, &it.site.path],
                Some(it.site.line),
                String::new(),
                "",
            ));
        }
        for it in &self.operations {
            let (kind, users) =
                (if it.is_uncalled() { "uncalled" } else { "called" }, joined(&(&it.called_by | &it.exposed_by)));
            rows.push(row(
                ["operation", it.name, it.composite, kind, &it.site.path],
                Some(it.site.line),
                users,
                it.process,
            ));
        }
        for (it, site) in self.resources.iter().filter_map(|it| Some((it, it.adapters.first()?))) {
            rows.push(row(
                ["resource", it.name, "", it.kind, &site.path],
                Some(site.line),
                joined(&it.used_by),
                &joined(&it.access),
            ));
        }
        for it in &self.unresolved {
            let detail = format!("{}: {}", it.address, it.reason);
            rows.push(row(
                ["unresolved", &it.name, &it.project, "", &it.site.path],
                Some(it.site.line),
                String::new(),
                detail.trim_start_matches(": "),
            ));
        }
        rows
    }
}

fn section<const COLUMNS: usize>(
    out: &mut dyn Write,
    title: &str,
    rows: impl ExactSizeIterator<Item = [String; COLUMNS]>,
) -> io::Result<()> {
    if rows.len() == 0 {
        return Ok(());
    }
    writeln!(out, "{title} ({})", rows.len())?;
    write_aligned(out, rows)?;
    writeln!(out)
}

fn joined(names: &BTreeSet<&str>) -> String {
    Vec::from_iter(names.iter().copied()).join(", ")
}

fn prefixed(start: &str, names: &BTreeSet<&str>) -> String {
    if names.is_empty() { String::new() } else { format!("{start}{}", joined(names)) }
}

fn place(site: &Site) -> String {
    format!("{}:{}", site.path, site.line)
}
