//! Rows of texts, aligned for a terminal or as CSV.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::wording::printable;

/// A longer cell pushes the rest of its row aside, and does not widen its column.
const MAX_WIDTH: usize = 48;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// Tables, for people
    Text,
    /// One document, for programs
    Json,
    /// One table, for a spreadsheet
    Csv,
}

pub enum Cell {
    Text(String),
    Number(usize),
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Cell::Text(text.to_owned())
    }
}

pub fn write_aligned<const COLUMNS: usize>(
    out: &mut dyn Write,
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) -> io::Result<()> {
    let rows: Vec<_> = rows.into_iter().map(|row| row.map(|cell| printable(&cell))).collect();
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).filter(|&it| it <= MAX_WIDTH).max();
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| widest(column).unwrap_or_default());
    for row in &rows {
        let padded =
            |(cell, width): (&String, usize)| format!("  {cell}{}", " ".repeat(width.saturating_sub(cell.width())));
        writeln!(out, "{}", String::from_iter(row.iter().zip(widths).map(padded)).trim_end())?;
    }
    Ok(())
}

pub fn write_csv(out: &mut dyn Write, head: &[&str], rows: impl IntoIterator<Item = Vec<Cell>>) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(head)?;
    let spelt = |cell| match cell {
        Cell::Number(number) => number.to_string(),
        Cell::Text(text) => inert(&text),
    };
    rows.into_iter().try_for_each(|row| writer.write_record(row.into_iter().map(spelt)))?;
    let bytes = writer.into_inner().map_err(|error| error.into_error())?;
    // Without a byte order mark, Excel reads the file in the system's code page.
    out.write_all(if bytes.is_ascii() { "" } else { "\u{feff}" }.as_bytes())?;
    out.write_all(&bytes)
}

/// An apostrophe keeps a spreadsheet from taking a name for a formula, a number, a date or a truth value.
fn inert(text: &str) -> String {
    let text = printable(text);
    let start = text.trim_start();
    let is_value =
        start.starts_with(|it: char| it.is_ascii_digit()) && start.chars().filter(|it| it.is_alphabetic()).count() <= 3;
    let is_truth = ["true", "false"].iter().any(|it| it.eq_ignore_ascii_case(start));
    if start.starts_with(['=', '+', '-', '@']) || is_value || is_truth { format!("'{text}") } else { text }
}
