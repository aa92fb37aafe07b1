//! `check`: audits files and folders.

mod baselines;
mod inputs;
mod parallel;
mod printer;

use std::collections::HashMap;
use std::io::Write;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::PathBuf;

use baselines::{Baselines, Update};
use inputs::{Input, Project, Run};
use printer::{Format, Printer};

use super::loading::Choosing;
use super::reading::Reading;
use super::searching::{Bounding, Searching};
use super::{Failure, Status, disk, output};
use crate::audit::baseline::Accepted;
use crate::audit::{Audit, suppression};
use crate::bpel::InputError;
use crate::bvm::{self, Search};
use crate::report::html::View;
use crate::report::picture::Picture;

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
    /// Processes, folders to search for *.bpel and *.sbpel, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to show the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    choosing: Choosing,
    /// Leave out the findings that this file accepts
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Accept every finding, by writing it to this file, which keeps what this run does not check
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    write_baseline: Option<PathBuf>,
    /// Treat standard input as this file, for its name, imports and configuration
    #[arg(long, value_name = "FILE")]
    stdin_filename: Option<PathBuf>,
    /// Apply the configuration's exclusions to files that are named, too
    #[arg(long)]
    force_exclude: bool,
    /// How many files to audit at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Show the time of each stage and pack on standard error
    #[arg(long)]
    timings: bool,
    /// Test each error and warning against the automaton, and show the run that proves it
    #[arg(long)]
    confirm: bool,
    /// Run the built-in rules by the interpreter too, which gives the same findings
    #[arg(long, hide = true)]
    interpret: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten, next_help_heading = "With --confirm")]
    bounding: Bounding,
    #[command(flatten)]
    searching: Searching,
}

/// An audit with only the findings to show.
struct Review {
    audit: Audit,
    /// For the baseline that is to be written.
    update: Option<Update>,
    /// Its part of the output, made on the thread that has audited it, unless that depends on earlier processes.
    text: Option<Vec<u8>>,
    view: Option<View>,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let run = Run::new(arguments)?;
    let (baselines, writes_baseline) = (Baselines::open(&run)?, run.arguments.write_baseline.is_some());
    let (mut printer, mut updates, mut printed) = (Printer::new(&run), HashMap::new(), Ok(()));
    let review = |(index, input): (usize, &Input)| run.review(input, &baselines.accepted(index));
    parallel::in_order(&run.inputs, run.arguments.jobs, review, |(index, input), mut review| {
        updates.extend(review.as_mut().ok().and_then(|review| Some((index, review.update.take()?))));
        printed = printer.add(out, &input.name, review);
        let is_pointless = printed.is_err() || (output::is_closed() && !writes_baseline);
        if is_pointless { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    printed?;
    if writes_baseline {
        baselines.write(&run, updates)?;
    }
    Ok(printer.finish(out, &run)?)
}

impl Arguments {
    /// GitHub wants paths from the root of its checkout, whichever folder a step runs in.
    fn workspace(&self) -> Option<PathBuf> {
        let is_for_github = matches!(self.format, Format::Github | Format::Sarif);
        disk::canonical(std::env::var_os("GITHUB_WORKSPACE").filter(|_| is_for_github)?.as_ref())
    }
}

impl Run {
    fn review(&self, input: &Input, accepted: &Accepted<'_>) -> Result<Review, InputError> {
        let (Project { auditor, rules, least, .. }, arguments) = (&self.projects[input.project], &self.arguments);
        let (mut audit, path) = (self.audit(input)?, &input.path);
        let has_judged_comments = suppression::apply(&mut audit, rules);
        let was_checked =
            |id: &str| if id == suppression::UNUSED_ID { has_judged_comments } else { audit.has_checked(id, rules) };
        let update = arguments.write_baseline.as_ref().map(|_| accepted.updated(&audit, was_checked));
        match &update {
            Some((entries, _)) => Accepted::new("", entries).take_from(&mut audit, *least),
            None => accepted.take_from(&mut audit, *least),
        }
        audit.hide_below(*least);
        let source = audit.source.clone();
        if arguments.confirm && !audit.findings.is_empty() {
            auditor.with_process(path, &source, |process| {
                let confirm =
                    |search: Search<'_>| bvm::confirm(process, &mut audit.findings, arguments.bounding.bound, search);
                arguments.searching.run(&path.display().to_string(), confirm);
                Ok(())
            })?;
            audit.timings.lap("confirm");
        }
        let draw = || auditor.inspect(path, &source, |graph| Ok(Picture::new(graph, &audit.findings, None)));
        let picture = (arguments.format == Format::Html).then(draw).transpose()?;
        let view = picture.map(|picture| View::new(&audit, &picture));
        let is_own = audit.findings.iter().all(|finding| finding.place.file.is_none());
        Ok(Review { text: is_own.then(|| arguments.format.render(&input.name, &audit)), audit, update, view })
    }
}
