//! The results of the experiment, as Markdown tables and as JSON.

use std::io::{self, Write};

use crate::audit::PROPERTIES;
use crate::experiment::{Results, Score};

pub fn write_tables(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    writeln!(
        out,
        "| {:<42} | {:<16} | {:<16} |\n|{:-<44}|{:-<18}|{:-<18}|",
        "Processes that fail", "default", "paper", "", "", ""
    )?;
    let mut row = |name: &str, [default, paper]: [(usize, usize); 2]| {
        let cell = |(part, whole)| format!("{part} of {whole} ({})", percent(part, whole));
        writeln!(out, "| {name:<42} | {:<16} | {:<16} |", cell(default), cell(paper))
    };
    for property in PROPERTIES.map(|property| property.name) {
        row(&format!("Effectiveness: {property}"), [0, 1].map(|preset| results.effectiveness(property, preset)))?;
    }
    for (name, alarms) in [("Unchanged", &results.unchanged), ("Unchanged, and used for planting", &results.hosts)] {
        row(name, alarms.failing.map(|failing| (failing, alarms.processes)))?;
    }

    let columns = ["default recall", "default precision", "paper recall", "paper precision"];
    writeln!(out, "\n| {:<30} | planted | {} |", "Defect", columns.join(" | "))?;
    writeln!(out, "|{:-<32}|---------|{}|", "", columns.map(|column| "-".repeat(column.len() + 2)).join("|"))?;
    for kind in Results::kinds().map(Some).chain([None]) {
        let scores = [0, 1].map(|preset| results.score(kind, preset));
        let figures = |it: &Score| [percent(it.found, it.planted), percent(it.found, it.found + it.twins_flagged)];
        let cells =
            scores.iter().flat_map(figures).zip(columns).map(|(figure, column)| format!("{figure:>0$}", column.len()));
        writeln!(
            out,
            "| {:<30} | {:>7} | {} |",
            kind.unwrap_or("all"),
            scores[0].planted,
            cells.collect::<Vec<_>>().join(" | ")
        )?;
    }
    Ok(())
}

fn percent(part: usize, whole: usize) -> String {
    if whole == 0 { "-".to_owned() } else { format!("{:.0}%", 100.0 * part as f64 / whole as f64) }
}

pub fn write_json(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    super::json::write_document(out, results)
}
