//! Two rule sets side by side, as text, JSON or CSV.

use std::io::{self, Write};

use serde::Serialize;

use super::table::inert;
use super::wording::{counted, printable};
use super::{json, short};
use crate::audit::Finding;
use crate::audit::comparison::{Comparison, Counts, Side};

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
    let mut table = csv::Writer::from_writer(out);
    let header =
        "kind name side path line column severity activity variable message right_rule both only_left only_right";
    table.write_record(header.split(' '))?;
    for entry in &comparison.findings {
        let Some(finding) = entry.left.as_ref().or(entry.right.as_ref()) else { continue };
        let texts = [&finding.place.activity, &finding.variable].map(|text| inert(text.as_deref().unwrap_or_default()));
        let (place, partner) = (&finding.place, entry.right.as_ref().map(|it| inert(&it.rule.id)));
        let head =
            ("finding", inert(&finding.rule.id), entry.side, inert(place.path(&entry.path)), place.line, place.column);
        table.serialize((head, finding.severity.to_string(), texts, inert(&finding.message), partner, [""; 3]))?;
    }
    let rules = comparison.rules.iter().map(|(id, counts)| ("rule", id.as_str(), counts));
    for (kind, name, counts) in
        rules.chain(comparison.properties.iter().map(|(name, counts)| ("property", *name, counts)))
    {
        table.serialize((kind, inert(name), [""; 9], counts.both, counts.only_left, counts.only_right))?;
    }
    table.flush()
}
