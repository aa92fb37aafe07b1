//! The tuples of a relation, as Datalog facts or as tab-separated values.

use std::io::{self, Write};

use super::printable;
use crate::audit::{Analysis, PROGRAM};
use crate::datalog::compiler::syntax::Type;
use crate::source::Source;

/// A relation whose values are spelt out.
pub struct Listing {
    pub name: &'static str,
    columns: &'static [Type],
    rows: Vec<Vec<String>>,
}

impl Listing {
    /// An id is shown as its name, `@` and the line if it is a node, then `#` and a number that makes it unique.
    pub fn new(analysis: &Analysis<'_>, source: &Source, relation: usize) -> Self {
        let cell = |(column, value): (&Type, u32)| match column {
            Type::Id(kind) if kind == "Node" => {
                let line = source.line_of(analysis.graph.node(analysis.node(value)).span.start);
                format!("{}@{line}#{value}", analysis.show(column, value))
            }
            Type::Id(kind) if matches!(kind.as_str(), "Var" | "Path" | "Link" | "Channel") => {
                format!("{}#{value}", analysis.show(column, value))
            }
            Type::Id(kind) => format!("{}#{value}", kind.to_lowercase()),
            _ => analysis.show(column, value),
        };
        let declared = &PROGRAM.relations[relation];
        let rows = analysis.rows(relation).into_iter().map(|row| declared.columns.iter().zip(row).map(cell).collect());
        Listing { name: &declared.name, columns: &declared.columns, rows: rows.collect() }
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

    pub fn write_tab_separated(&self, out: &mut dyn Write) -> io::Result<()> {
        for row in &self.rows {
            writeln!(out, "{}", row.iter().map(|text| printable(text)).collect::<Vec<_>>().join("\t"))?;
        }
        Ok(())
    }
}
