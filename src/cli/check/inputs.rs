//! The files of a run, each with the settings of its nearest configuration.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;

use super::Arguments;
use crate::audit::{Auditor, Engine, RuleSet, Severity};
use crate::bpel::InputError;
use crate::cli::config::Config;
use crate::cli::{Failure, discovery, disk};

/// One configuration, with the flags applied.
pub struct Project {
    pub auditor: Auditor,
    pub rules: RuleSet,
    pub least: Severity,
    pub baseline: Option<PathBuf>,
    exclusions: Gitignore,
}

pub struct Input {
    pub path: PathBuf,
    /// The path with its folder made canonical.
    pub absolute: PathBuf,
    pub is_piped: bool,
    /// Why it cannot be analysed, if that is already known.
    pub problem: Option<InputError>,
    pub project: usize,
}

pub fn gather(arguments: &Arguments) -> Result<(Vec<Project>, Vec<Input>), Failure> {
    let (mut projects, mut inputs) = (Vec::new(), Vec::new());
    let (mut by_folder, mut by_config) = (HashMap::new(), HashMap::new());
    for (found, problem) in discovery::processes(&arguments.paths) {
        let (is_piped, is_named) = (found == disk::stdin(), arguments.paths.contains(&found));
        let path = arguments.stdin_filename.clone().filter(|_| is_piped).unwrap_or(found);
        let (folder, config) = by_folder
            .entry(disk::folder_of(&path).to_owned())
            .or_insert_with_key(|folder| (discovery::identity(folder), arguments.reading.config_file(folder)));
        if !by_config.contains_key(config) {
            by_config.insert(config.clone(), projects.len());
            projects.push(Project::new(arguments, &Config::load(config.as_deref())?)?);
        }
        let (project, absolute) = (by_config[config], folder.join(path.file_name().unwrap_or_default()));
        if (is_named && !arguments.force_exclude) || !projects[project].excludes(&absolute) {
            inputs.push(Input { path, absolute, is_piped, problem, project });
        }
    }
    // A hook names just the files that changed, which may all be excluded.
    if inputs.is_empty() && !arguments.force_exclude {
        return Err(Failure::Refused("the configuration excludes every process".to_owned()));
    }
    Ok((projects, inputs))
}

impl Project {
    fn new(arguments: &Arguments, config: &Config) -> Result<Self, Failure> {
        let mut auditor = arguments.reading.auditor(config);
        auditor.engine = if arguments.interpret { Engine::Interpreted } else { Engine::Compiled };
        Ok(Project {
            auditor,
            rules: arguments.choosing.rules(config)?,
            least: arguments.choosing.least_severity(config),
            baseline: arguments.baseline.clone().or(config.baseline.clone()),
            exclusions: config.exclusions()?,
        })
    }

    fn excludes(&self, file: &Path) -> bool {
        let within = file.strip_prefix(self.exclusions.path());
        within.is_ok_and(|within| self.exclusions.matched_path_or_any_parents(within, false).is_ignore())
    }
}
