//! `compare`: runs two rule sets on the same processes.

use std::io::Write;
use std::path::PathBuf;

use clap::ValueEnum;

use super::config::Config;
use super::discovery;
use super::loading::{Overriding, read_rules, with_some_rule};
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
    #[arg(long, value_name = "RULES", default_value = "default")]
    left: String,
    /// The rules for the right side, in the same form as --left
    #[arg(long, value_name = "RULES", default_value = "default")]
    right: String,
    /// As --override, for the left side alone
    #[arg(long, value_name = "FILE_OR_DIR")]
    left_override: Vec<PathBuf>,
    /// As --override, for the right side alone
    #[arg(long, value_name = "FILE_OR_DIR")]
    right_override: Vec<PathBuf>,
    #[command(flatten)]
    overriding: Overriding,
    /// How to show the comparison
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Leave out findings below this severity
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
    let config = arguments.reading.config(&arguments.paths[0])?;
    let sides = [(&arguments.left, &arguments.left_override), (&arguments.right, &arguments.right_override)];
    if sides[0] == sides[1] {
        return Err(Failure::Refused("the two sides are the same; give --right or --right-override".to_owned()));
    }
    let titles = sides.map(|(name, overrides)| {
        overrides.iter().fold(name.clone(), |so_far, it| format!("{so_far} with {}", it.display()))
    });
    let (names, [left, right]) =
        (titles.each_ref().map(String::as_str), both_sides(sides, &arguments.overriding, &config)?);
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

/// Loads both rule sets. A parameter is set on each side that declares it.
fn both_sides(
    sides: [(&String, &Vec<PathBuf>); 2],
    shared: &Overriding,
    config: &Config,
) -> Result<[RuleSet; 2], Failure> {
    let configured: Vec<_> = config.parameters.iter().map(|(name, value)| (name.clone(), value.to_string())).collect();
    let load = |(name, own): (&String, &Vec<PathBuf>), parameters| {
        side(name, &Overriding { overrides: [&config.overrides[..], &shared.overrides, own].concat(), parameters })
    };
    let bare = [load(sides[0], Vec::new())?, load(sides[1], Vec::new())?];
    let parameters = |at: usize| {
        let has = |side: usize, name: &str| !bare[side].program.parameters_named(name).is_empty();
        // A parameter that neither side declares is kept, so that loading reports it.
        let flags = shared.parameters.iter().filter(|it| has(at, &it.0) || !has(1 - at, &it.0));
        configured.iter().filter(|it| has(at, &it.0)).chain(flags).cloned().collect()
    };
    if configured.is_empty() && shared.parameters.is_empty() {
        return Ok(bare);
    }
    Ok([load(sides[0], parameters(0))?, load(sides[1], parameters(1))?])
}

fn side(name: &str, overriding: &Overriding) -> Result<RuleSet, Failure> {
    let (load, paths) = (|files| overriding.load(files, &Config::default()), [PathBuf::from(name)]);
    match Preset::from_str(name, false) {
        Ok(preset) => load(&[])?.selecting(preset, &[], &[]).map_err(Failure::Refused),
        Err(_) if paths[0].exists() => {
            let files = read_rules(&paths)?;
            Ok(with_some_rule(overriding.load(&files, &Config::default())?, &paths)?.choosing(|rule| rule.is_loaded))
        }
        Err(_) => (load(&[])?.selecting(Preset::All, &[name.to_owned()], &[]))
            .map_err(|unknown| Failure::Refused(format!("`{name}` is neither a preset nor a file, and {unknown}"))),
    }
}
