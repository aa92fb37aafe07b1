//! `source`: prints a built-in rule file.

use std::io::Write;

use super::status::{Failure, Status};
use crate::audit::sources::{BUILT_IN, REFERENCES};
use crate::datalog::compiler::suggestion;

#[derive(clap::Args)]
pub struct Arguments {
    /// Such as lib/unset_reads.dl [default: list them all]
    file: Option<String>,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let mut files = BUILT_IN.iter().chain(REFERENCES).map(|&(path, text)| (path.trim_start_matches("rules/"), text));
    let Some(wanted) = arguments.file.as_deref().map(|it| it.trim_start_matches("rules/")) else {
        for (path, text) in files {
            writeln!(out, "{path:<40}{}", text.lines().next().unwrap_or_default().trim_start_matches("//! "))?;
        }
        return Ok(Status::Clean);
    };
    let names = files.clone().map(|file| file.0);
    let found = files.find(|file| file.0 == wanted || file.0.ends_with(&format!("/{wanted}")));
    let unknown = || Failure::Refused(format!("there is no built-in file `{wanted}`{}", suggestion(wanted, names)));
    out.write_all(found.ok_or_else(unknown)?.1.as_bytes())?;
    Ok(Status::Clean)
}
