//! A derivation as an indented tree, in the names and lines of the source.

use std::io::{self, Write};

use super::wording::{counted, printable};
use crate::audit::Subject;
use crate::audit::explanation::{Reason, Step};
use crate::datalog::compiler::types::Type;

pub struct Printer<'a> {
    pub subject: &'a dyn Subject,
}

impl Printer<'_> {
    pub fn write(&self, out: &mut dyn Write, step: &Step, indent: &str) -> io::Result<()> {
        writeln!(out, "{}", printable(&self.line(step)))?;
        for (index, premise) in step.premises.iter().enumerate() {
            let (branch, below) = if index + 1 == step.premises.len() { ("└ ", "  ") } else { ("├ ", "│ ") };
            write!(out, "{indent}{branch}")?;
            self.write(out, premise, &format!("{indent}{below}"))?;
        }
        Ok(())
    }

    fn line(&self, step: &Step) -> String {
        let program = &self.subject.evaluation().rules.program;
        let relation = &program.relations[step.relation];
        let value =
            |(column, value): (&Type, &Option<u32>)| value.map_or("_".to_owned(), |value| self.value(column, value));
        let atom = format!(
            "{}({})",
            relation.name,
            relation
                .columns
                .iter()
                .map(|column| &column.kind)
                .zip(&step.values)
                .map(value)
                .collect::<Vec<_>>()
                .join(", ")
        );
        match step.reason {
            Reason::Fact => format!("{atom}  [fact]"),
            Reason::Clause(span) => format!("{atom}  [{}]", program.place(span)),
            Reason::Repeated => format!("{atom}  [as above]"),
            Reason::Absent => format!("no {atom}"),
            Reason::Folded(steps) => format!("{atom}  [… {} folded]", counted(steps, "step")),
            Reason::Aggregate(function, result, column) => {
                format!(
                    "{} of {atom} is {}",
                    function.name(),
                    self.value(column.map_or(&Type::Number, |at| &relation.columns[at].kind), result)
                )
            }
        }
    }

    fn value(&self, column: &Type, value: u32) -> String {
        let (subject, shown) = (self.subject, self.subject.show(column, value));
        match column {
            Type::Text => format!("{shown:?}"),
            Type::Key => format!("key#{value}"),
            Type::Id(kind) if subject.name(kind, value).is_none() => format!("{}#{value}", kind.to_lowercase()),
            Type::Id(kind) => {
                let role = (kind == "Node").then(|| subject.role(value));
                let role = role.filter(|role| !matches!(*role, "start" | "handler")).map(|role| format!("/{role}"));
                let line = subject.line(kind, value).map(|line| format!("@{line}"));
                shown + &role.unwrap_or_default() + &line.unwrap_or_default()
            }
            _ => shown,
        }
    }
}
