//! `check`: audits files and folders.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::loading::Loading;
use super::reading::Reading;
use super::searching::{Bounding, Searching};
use super::{Failure, Status, complain, discovery};
use crate::audit::{Audit, Auditor, Engine, Preset, RuleSet, Severity};
use crate::bpel::InputError;
use crate::bvm::{self, Search};
use crate::report::summary::Summary;
use crate::report::{json, short, text};

#[derive(clap::Args)]
pub struct Arguments {
    /// Processes, or folders to search for *.bpel and *.sbpel
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to show the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Hide, but count, what is less severe
    #[arg(long, value_enum, default_value_t = Threshold::Warning, value_name = "SEVERITY")]
    min_severity: Threshold,
    /// Which packs to run
    #[arg(long, value_enum, default_value_t = Preset::Default)]
    preset: Preset,
    /// Run only these rules or packs, in place of the preset
    #[arg(long, value_delimiter = ',', value_name = "ID")]
    select: Vec<String>,
    /// Do not run these rules or packs
    #[arg(long, value_delimiter = ',', value_name = "ID")]
    ignore: Vec<String>,
    /// Test each error and warning against the automaton, and show the run that proves it
    #[arg(long)]
    confirm: bool,
    /// Run the built-in rules by the interpreter too, which gives the same findings
    #[arg(long, hide = true)]
    interpret: bool,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten, next_help_heading = "With --confirm")]
    bounding: Bounding,
    #[command(flatten)]
    searching: Searching,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// On the source, with evidence and a fix
    Text,
    /// One line each, with the summary on standard error
    Short,
    /// One document, for programs
    Json,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Threshold {
    Error,
    Warning,
    Note,
}

impl Threshold {
    pub fn severity(self) -> Severity {
        match self {
            Threshold::Error => Severity::Error,
            Threshold::Warning => Severity::Warning,
            Threshold::Note => Severity::Note,
        }
    }
}

impl Arguments {
    /// Also returns how many findings it has hidden.
    fn audit(&self, auditor: &mut Auditor<'_>, path: &Path, rules: &RuleSet) -> Result<(Audit, usize), InputError> {
        let mut audit = auditor.audit(path, rules)?;
        let Audit { source, findings, .. } = &mut audit;
        let hidden = findings.extract_if(.., |finding| finding.severity < self.min_severity.severity()).count();
        if self.confirm && !findings.is_empty() {
            auditor.with_process(path, source, |process| {
                let confirm = |search: Search<'_>| bvm::confirm(process, source, findings, self.bounding.bound, search);
                self.searching.run(&path.display().to_string(), confirm);
                Ok(())
            })?;
        }
        Ok((audit, hidden))
    }
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let rules = arguments.loading.rules()?.selecting(arguments.preset, &arguments.select, &arguments.ignore);
    let rules = rules.map_err(Failure::Refused)?;
    let disk = arguments.reading.disk();
    let mut auditor = arguments.reading.auditor(&disk);
    auditor.engine = if arguments.interpret { Engine::Interpreted } else { Engine::Compiled };
    let (mut summary, mut files) = (Summary::default(), Vec::new());
    for (path, problem) in discovery::processes(&arguments.paths) {
        let name = path.display().to_string();
        let (audit, hidden) = match problem.map_or_else(|| arguments.audit(&mut auditor, &path, &rules), Err) {
            Ok(audited) => audited,
            Err(error) => {
                complain(&error.about(&name));
                summary.failed += 1;
                files.push(json::File::failed(name, &error));
                continue;
            }
        };
        summary.add(&name, &audit, hidden);
        match arguments.format {
            Format::Text => text::write(out, &name, &audit)?,
            Format::Short => short::write(out, &name, &audit)?,
            Format::Json => files.push(json::File::analysed(name, audit, hidden)),
        }
        out.flush()?;
    }
    match arguments.format {
        Format::Text => summary.write(out)?,
        Format::Short => summary.write(&mut io::stderr())?,
        Format::Json => json::write(out, &files)?,
    }
    Ok(Status::of(summary.failed > 0, summary.has_findings()))
}
