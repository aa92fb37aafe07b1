//! The tuples of a relation, as Datalog facts or as tab-separated values.

use std::io::{self, Write};

use super::wording::printable;
use crate::audit::Subject;
use crate::datalog::compiler::types::Type;

/// A relation with its values rendered as text.
pub struct Listing {
    pub name: String,
    columns: Vec<Type>,
    rows: Vec<Vec<String>>,
}

impl Listing {
    /// An id is shown as its name, `@` and any line, then `#` and a number that makes it unique.
    pub fn new(subject: &dyn Subject, relation: usize) -> Self {
        let cell = |(column, value): (&Type, u32)| match column {
            Type::Id(kind) if let Some(name) = subject.name(kind, value) => {
                let line = subject.line(kind, value).map(|line| format!("@{line}")).unwrap_or_default();
                format!("{name}{line}#{value}")
            }
            Type::Id(_) | Type::Key => format!("{}#{value}", column.to_string().to_lowercase()),
            _ => subject.show(column, value),
        };
        let declared = &subject.evaluation().rules.program.relations[relation];
        let columns: Vec<_> = declared.columns.iter().map(|column| column.kind.clone()).collect();
        let rows = subject.rows(relation).into_iter().map(|row| columns.iter().zip(row).map(cell).collect()).collect();
        Listing { name: declared.name.clone(), columns, rows }
    }

    pub fn write_facts(&self, out: &mut dyn Write) -> io::Result<()> {
        let cell = |(column, text): (&Type, &String)| {
            if *column == Type::Text { format!("{text:?}") } else { printable(text) }
        };
        for row in &self.rows {
            writeln!(out, "{}({});", self.name, self.columns.iter().zip(row).map(cell).collect::<Vec<_>>().join(", "))?;
        }
        Ok(())
    }

    /// Without a header, quoting or escapes, as Soufflé reads facts. A control character, which could end a cell or a
    /// row, is written as its symbol in Unicode.
    pub fn write_tab_separated(&self, out: &mut dyn Write) -> io::Result<()> {
        const FIRST_SYMBOL: u32 = '␀' as u32;
        let symbol = |it: char| char::from_u32(FIRST_SYMBOL + u32::from(it)).filter(|_| it < ' ').unwrap_or(it);
        let cell = |text: &String| printable(&text.chars().map(symbol).collect::<String>());
        for row in &self.rows {
            let line =
                if row.is_empty() { "()".to_owned() } else { row.iter().map(cell).collect::<Vec<_>>().join("\t") };
            writeln!(out, "{line}")?;
        }
        Ok(())
    }
}
