//! `check`: audits files and folders.

use std::io::{self, Write};
use std::path::PathBuf;

use super::loading::Loading;
use super::reading::Reading;
use super::{Failure, Status, complain, discovery};
use crate::audit::{Engine, Preset, Severity};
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
    /// Run the built-in rules by the interpreter too, which gives the same findings
    #[arg(long, hide = true)]
    interpret: bool,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    reading: Reading,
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

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let rules = arguments.loading.rules()?.selecting(arguments.preset, &arguments.select, &arguments.ignore);
    let (rules, least) = (rules.map_err(Failure::Refused)?, arguments.min_severity.severity());
    let disk = arguments.reading.disk();
    let mut auditor = arguments.reading.auditor(&disk);
    auditor.engine = if arguments.interpret { Engine::Interpreted } else { Engine::Compiled };
    let (mut summary, mut files) = (Summary::default(), Vec::new());
    for (path, problem) in discovery::processes(&arguments.paths) {
        let name = path.display().to_string();
        let mut audit = match problem.map_or_else(|| auditor.audit(&path, &rules), Err) {
            Ok(audit) => audit,
            Err(error) => {
                complain(&error.about(&name));
                summary.failed += 1;
                files.push(json::File::failed(name, &error));
                continue;
            }
        };
        let hidden = audit.findings.extract_if(.., |finding| finding.severity < least).count();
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
