//! The files that a search has found and that are not audited.

use std::io::{self, Write};

use serde::Serialize;

use super::wording::{and_more, counted};
use crate::sorting::grouped;

/// A file that was found but not analysed.
#[derive(Clone, Serialize)]
pub struct LeftOut {
    pub path: String,
    pub reason: Exclusion,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Exclusion {
    Gitignore,
    Exclude,
    /// A copy that a build has made.
    Build,
    /// A file named on the command line that is not a process, and that no process uses.
    Unused,
}

impl Exclusion {
    /// The reason, worded to complete "Left out 3 files ...".
    pub fn clause(self) -> &'static str {
        match self {
            Exclusion::Gitignore => "that a .gitignore matches",
            Exclusion::Exclude => "that `exclude` in the configuration matches",
            Exclusion::Build => "in a folder that a build fills",
            Exclusion::Unused => "that no process uses",
        }
    }
}

pub fn write_left_out(out: &mut dyn Write, left_out: &[LeftOut]) -> io::Result<()> {
    for (reason, paths) in grouped(left_out.iter().map(|file| (file.reason, &file.path))) {
        let (count, first) = (paths.len(), paths[0]);
        writeln!(out, "Left out {} {} ({}).", counted(count, "file"), reason.clause(), and_more(first, count))?;
    }
    Ok(())
}
