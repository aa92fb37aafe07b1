//! Workflow commands, which GitHub Actions shows on the lines of a pull request.
//!
//! GitHub shows ten annotations of each level per step. The rest appear only in the log, which hides a command's
//! properties, so each message starts with its own place and rule.

use std::io::{self, Write};

use super::wording::printable;
use crate::audit::{Audit, Severity};
use crate::syntax::InputError;

pub fn write(out: &mut dyn Write, path: &str, audit: &Audit) -> io::Result<()> {
    for finding in &audit.findings {
        let (place, title) = (&finding.place, property(&finding.ids().collect::<Vec<_>>().join(", ")));
        let heading = format!("{}:{}:{}: {}", place.path(path), place.line, place.column, finding.heading());
        let level = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        let related =
            finding.related.iter().map(|it| format!("{}:{}: {}", it.place.path(path), it.place.line, it.message));
        let outcome = finding.confirmation.as_ref().map(ToString::to_string);
        let lines = [format!("{heading}: {}", finding.message)]
            .into_iter()
            .chain(related)
            .chain(outcome)
            .chain(finding.help.clone());
        let message = lines.map(|line| data(&line)).collect::<Vec<_>>().join("%0A");
        let (file, line, column) = (file(place.path(path)), place.line, place.column);
        writeln!(out, "::{level} file={file},line={line},col={column},title={title}::{message}")?;
    }
    Ok(())
}

pub fn write_failure(out: &mut dyn Write, path: &str, error: &InputError) -> io::Result<()> {
    let place = error.position.map(|at| format!(",line={},col={}", at.line, at.column)).unwrap_or_default();
    writeln!(out, "::error file={}{place},title=not analysed::{}", file(path), data(&error.about(path)))
}

fn file(path: &str) -> String {
    property(path.trim_start_matches("./"))
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
