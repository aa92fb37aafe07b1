//! Finds and loads a user's rule files.

use std::path::PathBuf;

use super::{Disk, Failure, discovery};
use crate::audit::RuleSet;
use crate::bpel::{self, Loader};
use crate::report::rule_error;
use crate::source::Source;

#[derive(clap::Args)]
pub struct Loading {
    /// Also load the rules in this .dl file or folder
    #[arg(id = "rules", long = "rules", value_name = "FILE_OR_DIR")]
    paths: Vec<PathBuf>,
}

impl Loading {
    /// For a command that reports findings.
    pub fn rules(&self) -> Result<RuleSet, Failure> {
        load_rules(&self.paths)
    }

    pub fn relations(&self) -> Result<RuleSet, Failure> {
        load(&self.paths)
    }
}

/// Loading no rule by mistake would look like a clean audit.
pub fn load_rules(paths: &[PathBuf]) -> Result<RuleSet, Failure> {
    let rules = load(paths)?;
    match paths.first().filter(|_| !rules.all.iter().any(|rule| rule.is_loaded)) {
        Some(path) => {
            let fix = r#"put #[rule(id = "...", severity = "warning", message = "...")] before a relation"#;
            Err(Failure::Refused(format!("{}: there is no rule here; {fix}", path.display())))
        }
        None => Ok(rules),
    }
}

fn load(paths: &[PathBuf]) -> Result<RuleSet, Failure> {
    let mut files: Vec<(String, Source)> = Vec::new();
    for (path, problem) in discovery::files(paths, &["dl"]) {
        let name = path.display().to_string();
        let bytes = Disk::default().read(&path).map_err(|error| bpel::InputError::unreadable(&error));
        let source = problem.map_or(bytes, Err).and_then(|bytes| bpel::decode(&bytes));
        files.push((name.clone(), source.map_err(|error| Failure::Refused(error.about(&name)))?));
    }
    let sources: Vec<_> = files.iter().map(|(name, source)| (name.as_str(), source.text())).collect();
    RuleSet::with(&sources).map_err(|error| match files.iter().find(|(name, _)| *name == error.path) {
        Some((_, source)) => Failure::Shown(rule_error::render(&error, source)),
        None => Failure::Refused(error.to_string()),
    })
}
