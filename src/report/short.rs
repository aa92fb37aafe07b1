//! One line for each finding, as compilers write them.

use std::io::{self, Write};

use super::wording::{also_in, printable};
use crate::audit::{Audit, Finding};

pub fn write(out: &mut dyn Write, path: &str, audit: &Audit) -> io::Result<()> {
    audit.findings.iter().try_for_each(|finding| write_finding(out, path, finding, audit.copies))
}

pub fn write_finding(out: &mut dyn Write, path: &str, finding: &Finding, copies: usize) -> io::Result<()> {
    let (place, heading) = (&finding.place, finding.heading());
    let (path, message) = (printable(place.path(path)), printable(&finding.message));
    let remarks = finding.confirmation.iter().map(ToString::to_string).chain(also_in(copies));
    let remarks: String = remarks.map(|remark| format!(" ({remark})")).collect();
    writeln!(out, "{path}:{}:{}: {heading}: {message}{remarks}", place.line, place.column)
}
