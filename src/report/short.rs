//! One line for each finding, as compilers write them.

use std::io::{self, Write};

use super::printable;
use crate::audit::{Audit, Finding};

pub fn write(out: &mut dyn Write, path: &str, audit: &Audit) -> io::Result<()> {
    audit.findings.iter().try_for_each(|finding| write_finding(out, path, finding))
}

pub fn write_finding(out: &mut dyn Write, path: &str, finding: &Finding) -> io::Result<()> {
    let Finding { place, severity, rule, message, .. } = finding;
    writeln!(out, "{}:{}:{}: {severity}[{rule}]: {}", printable(path), place.line, place.column, printable(message))
}
