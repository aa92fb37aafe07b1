//! One line for each finding, as compilers write them.

use std::io::{self, Write};

use super::wording::printable;
use crate::audit::{Audit, Finding};

pub fn write(out: &mut dyn Write, path: &str, audit: &Audit) -> io::Result<()> {
    audit.findings.iter().try_for_each(|finding| write_finding(out, path, finding))
}

pub fn write_finding(out: &mut dyn Write, path: &str, finding: &Finding) -> io::Result<()> {
    let (place, heading) = (&finding.place, finding.heading());
    let (path, message) = (printable(place.path(path)), printable(&finding.message));
    let outcome = finding.confirmation.as_ref().map(|confirmation| format!(" ({confirmation})")).unwrap_or_default();
    writeln!(out, "{path}:{}:{}: {heading}: {message}{outcome}", place.line, place.column)
}
