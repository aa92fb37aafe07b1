//! The options of `check`.

use std::num::NonZero;
use std::path::PathBuf;

use super::format::Format;
use crate::cli::choosing::Choosing;
use crate::cli::disk;
use crate::cli::reading::Reading;
use crate::cli::searching::{Bounding, Searching};

const EXAMPLES: &str = "\
Examples:
  bpel-audit check src                                    Audit every process in a folder
  bpel-audit check src --format html > report.html        Make one page for all of them
  bpel-audit check src --write-baseline baseline.json     Accept what there is today
  bpel-audit check src --baseline baseline.json           Report only what is new
  bpel-audit check order.bpel --preset all --confirm      Run every rule, and prove findings with a run";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Processes, folders to search for *.bpel, *.sbpel and *.mplan, other files of a project, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    /// How to show the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub(super) format: Format,
    #[command(flatten)]
    pub(super) choosing: Choosing,
    /// Leave out the findings that this file accepts
    #[arg(long, value_name = "FILE")]
    pub(super) baseline: Option<PathBuf>,
    /// Accept every finding by writing it to this file. Entries that this run does not check are kept
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    pub(super) write_baseline: Option<PathBuf>,
    /// Treat standard input as this file, for its name, imports and configuration
    #[arg(long, value_name = "FILE")]
    pub(super) stdin_filename: Option<PathBuf>,
    /// Apply the configuration's exclusions to files named on the command line too
    #[arg(long)]
    pub(super) force_exclude: bool,
    /// How many files to read or audit at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub(super) jobs: Option<NonZero<usize>>,
    /// Show the time of each stage and pack on standard error
    #[arg(long)]
    pub(super) timings: bool,
    /// Test each error and warning against the automaton, and show the run that proves it
    #[arg(long)]
    pub(super) confirm: bool,
    /// Run the built-in rules by the interpreter too, which gives the same findings
    #[arg(long, hide = true)]
    pub(super) interpret: bool,
    #[command(flatten)]
    pub(super) reading: Reading,
    #[command(flatten, next_help_heading = "With --confirm")]
    pub(super) bounding: Bounding,
    #[command(flatten)]
    pub(super) searching: Searching,
}

impl Arguments {
    /// GitHub wants paths from the root of its checkout, whichever folder a step runs in.
    pub(super) fn workspace(&self) -> Option<PathBuf> {
        let is_for_github = matches!(self.format, Format::Github | Format::Sarif);
        disk::canonical(std::env::var_os("GITHUB_WORKSPACE").filter(|_| is_for_github)?.as_ref())
    }
}
