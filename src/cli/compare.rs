//! `compare`: runs two rule sets on the same processes.

use std::io::Write;
use std::path::PathBuf;

use clap::ValueEnum;

use super::discovery;
use super::loading::load_rules;
use super::reading::Reading;
use super::status::{Failure, Status, complain};
use super::threshold::Threshold;
use crate::audit::comparison::Comparison;
use crate::audit::{Preset, RuleSet};
use crate::report::comparison;

#[derive(clap::Args)]
pub struct Arguments {
    /// Processes, or folders to search
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A preset, a rule file or folder, or the id of a built-in rule or pack
    #[arg(long, value_name = "RULES")]
    left: String,
    /// The same for the other side
    #[arg(long, value_name = "RULES")]
    right: String,
    /// How to show the comparison
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Leave out what is less severe
    #[arg(long, value_enum, default_value_t = Threshold::Warning, value_name = "SEVERITY")]
    min_severity: Threshold,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let (names, config) = ([arguments.left.as_str(), &arguments.right], arguments.reading.config(&arguments.paths[0])?);
    let (left, right) = (side(names[0])?, side(names[1])?);
    let (auditor, mut result, mut has_failed) =
        (arguments.reading.auditor(&config, &arguments.paths), Comparison::default(), false);
    for (path, problem) in discovery::processes(&arguments.paths).announced() {
        let findings = |xml, rules| {
            let mut audit = auditor.audit(&path, xml, rules)?;
            audit.hide_below(arguments.min_severity.severity());
            Ok(audit.findings)
        };
        let xml = problem.map_or_else(|| auditor.read(&path), Err);
        let name = path.display().to_string();
        match xml.as_ref().map_err(Clone::clone).and_then(|it| Ok([findings(it, &left)?, findings(it, &right)?])) {
            Ok(findings) => result.add(&name, [&left, &right], findings),
            Err(error) => {
                complain(&error.about(&name));
                has_failed = true;
            }
        }
    }
    match arguments.format {
        Format::Text => comparison::write_text(out, names, &result)?,
        Format::Json => comparison::write_json(out, names, &result)?,
        Format::Csv => comparison::write_csv(out, &result)?,
    }
    Ok(Status::of(has_failed, !result.findings.is_empty()))
}

fn side(name: &str) -> Result<RuleSet, Failure> {
    let built_in = |preset, only: &[String]| RuleSet::built_in().selecting(preset, only, &[]);
    match Preset::from_str(name, false) {
        Ok(preset) => built_in(preset, &[]).map_err(Failure::Refused),
        Err(_) if PathBuf::from(name).exists() => Ok(load_rules(&[name.into()])?.choosing(|rule| rule.is_loaded)),
        Err(_) => built_in(Preset::All, &[name.to_owned()])
            .map_err(|unknown| Failure::Refused(format!("`{name}` is no preset and no file, and {unknown}"))),
    }
}
