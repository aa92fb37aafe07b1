//! The configuration that applies to each folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::arguments::Arguments;
use crate::audit::{Auditor, BackEnd, Reuse, RuleSet, Severity};
use crate::cli::config::{Config, Exclusions};
use crate::cli::status::Failure;

/// One configuration, with the flags applied.
pub struct Settings {
    /// The path of the configuration file. Empty if there is none.
    pub file: PathBuf,
    pub auditor: Auditor,
    pub rules: RuleSet,
    pub reuse: Reuse,
    pub least: Severity,
    pub baseline: Option<PathBuf>,
}

/// The configuration of each folder, with each file read once.
#[derive(Default)]
pub struct Folders {
    files: HashMap<PathBuf, Option<PathBuf>>,
    loaded: HashMap<Option<PathBuf>, Loaded>,
}

pub struct Loaded {
    pub config: Config,
    pub exclusions: Exclusions,
}

impl Settings {
    pub fn new(arguments: &Arguments, config: &Config) -> Result<Self, Failure> {
        let mut auditor = arguments.reading.auditor_at(config, &arguments.paths, arguments.workspace());
        auditor.back_end = if arguments.interpret { BackEnd::Interpreted } else { BackEnd::Compiled };
        auditor.times_rules = arguments.timings;
        Ok(Settings {
            file: config.path.clone(),
            auditor,
            reuse: Reuse::default(),
            rules: arguments.choosing.rules(config)?,
            least: arguments.choosing.least_severity(config),
            baseline: arguments.baseline.clone().or(config.baseline.clone()),
        })
    }
}

impl Folders {
    pub fn get(&mut self, folder: &Path, arguments: &Arguments) -> Result<&Loaded, Failure> {
        let file = self.files.entry(folder.to_owned()).or_insert_with(|| arguments.reading.config_file(folder));
        if !self.loaded.contains_key(file) {
            let config = Config::load(file.as_deref())?;
            self.loaded.insert(file.clone(), Loaded { exclusions: config.exclusions()?, config });
        }
        Ok(&self.loaded[file])
    }
}
