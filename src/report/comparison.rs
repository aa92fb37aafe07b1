//! Two rule sets side by side, as text, JSON or CSV.

use std::io::{self, Write};

use serde::Serialize;

use super::table::{self, Cell};
use super::wording::{counted, printable};
use super::{json, short};
use crate::audit::Finding;
use crate::audit::comparison::{Comparison, Counts, Entry, Side};

pub fn write_text(out: &mut dyn Write, [left, right]: [&str; 2], comparison: &Comparison) -> io::Result<()> {
    let (left, right) = (format!("Only left ({})", printable(left)), format!("Only right ({})", printable(right)));
    for (side, heading) in [(Side::Both, "Both"), (Side::Left, &left), (Side::Right, &right)] {
        let entries: Vec<_> = comparison.findings.iter().filter(|entry| entry.side == side).collect();
        writeln!(out, "{heading}: {}", counted(entries.len(), "finding"))?;
        for entry in entries {
            let differs = |other: &&Finding| entry.left.as_ref().is_none_or(|it| it.message != other.message);
            for (finding, mark) in entry.left.iter().chain(entry.right.iter().filter(differs)).zip(["  ", "= "]) {
                write!(out, "{mark}")?;
                short::write_finding(out, &entry.path, finding, 0)?;
            }
        }
        writeln!(out)?;
    }
    write_table(out, "Findings by rule", comparison.rules.iter().map(|(id, counts)| (id.as_str(), counts)))?;
    let heading = format!("Failing, of {}", counted(comparison.processes, "process"));
    writeln!(out)?;
    write_table(out, &heading, comparison.properties.iter().map(|(name, counts)| (*name, counts)))
}

fn write_table<'a>(
    out: &mut dyn Write,
    heading: &str,
    rows: impl Iterator<Item = (&'a str, &'a Counts)>,
) -> io::Result<()> {
    writeln!(out, "{heading:<32}{:>6}{:>12}{:>12}", "both", "only left", "only right")?;
    for (name, Counts { both, only_left, only_right }) in rows {
        writeln!(out, "{name:<32}{both:>6}{only_left:>12}{only_right:>12}")?;
    }
    Ok(())
}

pub fn write_json(out: &mut dyn Write, [left, right]: [&str; 2], comparison: &Comparison) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<'a> {
        version: u32,
        left: &'a str,
        right: &'a str,
        #[serde(flatten)]
        comparison: &'a Comparison,
    }
    json::write_document(out, &Document { version: 1, left, right, comparison })
}

/// One table with a row for each finding, then one for each rule and each property.
pub fn write_csv(out: &mut dyn Write, comparison: &Comparison) -> io::Result<()> {
    let head =
        "kind name side path line column severity activity variable message right_rule both only_left only_right";
    let findings = comparison.findings.iter().filter_map(finding_row);
    let rules = comparison.rules.iter().map(|(id, counts)| counts_row("rule", id, counts));
    let properties = comparison.properties.iter().map(|(name, counts)| counts_row("property", name, counts));
    table::write_csv(out, &Vec::from_iter(head.split(' ')), findings.chain(rules).chain(properties))
}

fn finding_row(entry: &Entry) -> Option<Vec<Cell>> {
    let finding = entry.left.as_ref().or(entry.right.as_ref())?;
    let side = match entry.side {
        Side::Both => "both",
        Side::Left => "left",
        Side::Right => "right",
    };
    let (place, severity) = (&finding.place, finding.severity.to_string());
    let [activity, variable] = [&place.activity, &finding.variable].map(|text| text.as_deref().unwrap_or_default());
    let right_rule = entry.right.as_ref().map_or("", |it| &it.rule.id);
    let mut row = Vec::from(["finding", &finding.rule.id, side, place.path(&entry.path)].map(Cell::from));
    row.extend([place.line, place.column].map(Cell::Number));
    row.extend([&severity, activity, variable, &finding.message, right_rule, "", "", ""].map(Cell::from));
    Some(row)
}

fn counts_row(kind: &str, name: &str, counts: &Counts) -> Vec<Cell> {
    let texts = [kind, name].into_iter().chain([""; 9]).map(Cell::from);
    texts.chain([counts.both, counts.only_left, counts.only_right].map(Cell::Number)).collect()
}
