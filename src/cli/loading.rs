//! Finds and loads a user's rule files, and chooses the rules to run.

use std::path::PathBuf;

use super::config::Config;
use super::status::Failure;
use super::threshold::Threshold;
use super::{discovery, disk};
use crate::audit::{Preset, RuleSet, Severity};
use crate::report::rule_error;
use crate::syntax::Source;

#[derive(clap::Args)]
pub struct Loading {
    /// Also load the rules in this .dl file or folder
    #[arg(id = "rules", long = "rules", value_name = "FILE_OR_DIR")]
    paths: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct Choosing {
    /// Which packs to run [default: default]
    #[arg(long, value_enum)]
    preset: Option<Preset>,
    /// Run only these rules or packs, in place of the preset
    #[arg(long, value_delimiter = ',', value_name = "ID")]
    select: Vec<String>,
    /// Do not run these rules or packs
    #[arg(long, value_delimiter = ',', value_name = "ID")]
    ignore: Vec<String>,
    /// Hide, but count, what is less severe [default: warning]
    #[arg(long, value_enum, value_name = "SEVERITY")]
    min_severity: Option<Threshold>,
    #[command(flatten)]
    loading: Loading,
}

impl Loading {
    /// For a command that reports findings.
    pub fn rules(&self, config: &Config) -> Result<RuleSet, Failure> {
        load_rules(&[&config.rules[..], &self.paths].concat())
    }

    pub fn relations(&self, config: &Config) -> Result<RuleSet, Failure> {
        load(&[&config.rules[..], &self.paths].concat())
    }
}

impl Choosing {
    pub fn rules(&self, config: &Config) -> Result<RuleSet, Failure> {
        let mut rules = self.loading.rules(config)?;
        let mut configured = config.select.iter().chain(&config.ignore).chain(config.severity.keys());
        configured.try_for_each(|name| rules.check_name(name)).map_err(|cause| config.refusal(cause))?;
        rules.severities = config.severity.iter().map(|(name, level)| (name.clone(), level.0.severity())).collect();

        // A flag wins: --select starts afresh, and --preset replaces the file's selection.
        let (only, ignored): (&[String], &[String]) = match (&self.select[..], self.preset) {
            ([], None) => (&config.select, &config.ignore),
            ([], Some(_)) => (&[], &config.ignore),
            (selected, _) => (selected, &[]),
        };
        let preset = self.preset.or(config.preset.map(|preset| preset.0)).unwrap_or(Preset::Default);
        rules.selecting(preset, only, &[ignored, &self.ignore].concat()).map_err(Failure::Refused)
    }

    pub fn least_severity(&self, config: &Config) -> Severity {
        self.min_severity.or(config.min_severity.map(|least| least.0)).map_or(Severity::Warning, Threshold::severity)
    }
}

/// Loading no rule by mistake would look like a clean audit.
pub fn load_rules(paths: &[PathBuf]) -> Result<RuleSet, Failure> {
    let rules = load(paths)?;
    match paths.last().filter(|_| !rules.all.iter().any(|rule| rule.is_loaded)) {
        Some(path) => {
            let fix = r#"put #[rule(id = "...", severity = "warning", message = "...")] before a relation"#;
            Err(Failure::Refused(format!("{}: there is no rule here; {fix}", path.display())))
        }
        None => Ok(rules),
    }
}

fn load(paths: &[PathBuf]) -> Result<RuleSet, Failure> {
    let mut files: Vec<(String, Source)> = Vec::new();
    for (path, problem) in discovery::files(paths, &["dl"]).announced() {
        let source = problem.map_or_else(|| disk::read_text(&path), Err);
        files.push((path.display().to_string(), source.map_err(|error| Failure::about(&path, &error))?));
    }
    let sources: Vec<_> = files.iter().map(|(name, source)| (name.as_str(), source.text())).collect();
    RuleSet::with(&sources).map_err(|error| match files.iter().find(|(name, _)| *name == error.path) {
        Some((_, source)) => Failure::Shown(rule_error::render(&error, source)),
        None => Failure::Refused(error.to_string()),
    })
}
