//! How a command ends, and what it says on standard error.

use std::io::{self, Write};
use std::path::Path;

use crate::report::printable;
use crate::syntax::InputError;

#[derive(Clone, Copy)]
pub(super) enum Status {
    Clean = 0,
    Findings = 1,
    Failed = 2,
}

impl Status {
    pub(super) fn of(has_failed: bool, has_findings: bool) -> Status {
        match (has_failed, has_findings) {
            (true, _) => Status::Failed,
            (false, true) => Status::Findings,
            (false, false) => Status::Clean,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("{0}")]
    Refused(String),
    /// A diagnostic that is ready to print.
    #[error("{0}")]
    Shown(String),
}

/// For an error that concerns no particular file.
impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Failure::Refused(error.cause)
    }
}

impl Failure {
    pub(super) fn about(file: &Path, error: &InputError) -> Self {
        Failure::Refused(error.about(&file.display().to_string()))
    }
}

pub(super) fn complain(message: &str) {
    tell(&format!("error: {}", printable(message)));
}

pub(super) fn tell(line: &str) {
    // If standard error is closed too, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{line}");
}
