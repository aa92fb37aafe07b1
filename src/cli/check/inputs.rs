//! The files of a run, each with the settings of its nearest configuration.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;

use super::Arguments;
use crate::audit::{Audit, Auditor, Engine, RuleSet, Severity};
use crate::bpel::InputError;
use crate::cli::config::Config;
use crate::cli::{Failure, discovery, disk};
use crate::report::summary::{Exclusion, LeftOut};

pub struct Run {
    pub arguments: Arguments,
    pub projects: Vec<Project>,
    pub inputs: Vec<Input>,
    pub left_out: Vec<LeftOut>,
}

/// One configuration, with the flags applied.
pub struct Project {
    pub auditor: Auditor,
    pub rules: RuleSet,
    pub least: Severity,
    pub baseline: Option<PathBuf>,
}

/// The configuration of each folder, with each file read once.
#[derive(Default)]
struct Folders {
    files: HashMap<PathBuf, Option<PathBuf>>,
    loaded: HashMap<Option<PathBuf>, Loaded>,
}

struct Loaded {
    config: Config,
    exclusions: Gitignore,
}

pub struct Input {
    pub path: PathBuf,
    /// What the output calls it.
    pub name: String,
    /// The path with its folder made canonical.
    pub absolute: PathBuf,
    pub is_piped: bool,
    /// It was given as an argument, and not found in a folder.
    pub is_named: bool,
    /// Why it cannot be analysed, if that is already known.
    pub problem: Option<InputError>,
    pub project: usize,
}

impl Run {
    pub fn new(arguments: Arguments) -> Result<Self, Failure> {
        let (mut projects, mut inputs, mut by_config) = (Vec::new(), Vec::new(), HashMap::new());
        let (mut folders, named) = (Folders::default(), HashSet::<_>::from_iter(&arguments.paths));
        let workspace = arguments.workspace();
        let discovery::Found { files, mut left_out } = discovery::processes(&arguments.paths);
        for (found, problem) in files {
            let (is_piped, is_named) = (found == disk::stdin(), named.contains(&found));
            let path = arguments.stdin_filename.clone().filter(|_| is_piped).unwrap_or(found);
            let folder = disk::folder_of(&path);
            let absolute = discovery::identity(folder).join(path.file_name().unwrap_or_default());
            let in_workspace = workspace.as_ref().and_then(|root| absolute.strip_prefix(root).ok());
            let name = in_workspace.unwrap_or(&path).display().to_string();
            // A folder that the walk's own configuration excludes cannot bring itself back with another.
            let walked = path.ancestors().skip(1).find(|it| named.contains(&it.to_path_buf())).unwrap_or(folder);
            if (!is_named || arguments.force_exclude)
                && (folders.get(walked, &arguments)?.excludes(&absolute)
                    || folders.get(folder, &arguments)?.excludes(&absolute))
            {
                left_out.push(LeftOut { path: name, reason: Exclusion::Exclude });
                continue;
            }
            let config = &folders.get(folder, &arguments)?.config;
            if !by_config.contains_key(&config.path) {
                by_config.insert(config.path.clone(), projects.len());
                projects.push(Project::new(&arguments, config)?);
            }
            let project = by_config[&config.path];
            inputs.push(Input { path, name, absolute, is_piped, is_named, problem, project });
        }
        // A hook names just the files that changed, which may all be excluded.
        if inputs.is_empty() && !arguments.force_exclude {
            return Err(Failure::Refused("the configuration excludes every process".to_owned()));
        }
        Ok(Run { arguments, projects, inputs, left_out })
    }

    /// With all of its findings.
    pub fn audit(&self, input: &Input) -> Result<Audit, InputError> {
        let Project { auditor, rules, .. } = &self.projects[input.project];
        let read = || auditor.read(if input.is_piped { disk::stdin() } else { &input.path });
        auditor.audit_source(&input.path, &input.problem.clone().map_or_else(read, Err)?, rules)
    }
}

impl Project {
    fn new(arguments: &Arguments, config: &Config) -> Result<Self, Failure> {
        let mut auditor = arguments.reading.auditor_at(config, arguments.workspace());
        auditor.engine = if arguments.interpret { Engine::Interpreted } else { Engine::Compiled };
        Ok(Project {
            auditor,
            rules: arguments.choosing.rules(config)?,
            least: arguments.choosing.least_severity(config),
            baseline: arguments.baseline.clone().or(config.baseline.clone()),
        })
    }
}

impl Folders {
    fn get(&mut self, folder: &Path, arguments: &Arguments) -> Result<&Loaded, Failure> {
        let file = self.files.entry(folder.to_owned()).or_insert_with(|| arguments.reading.config_file(folder));
        if !self.loaded.contains_key(file) {
            let config = Config::load(file.as_deref())?;
            self.loaded.insert(file.clone(), Loaded { exclusions: config.exclusions()?, config });
        }
        Ok(&self.loaded[file])
    }
}

impl Loaded {
    fn excludes(&self, file: &Path) -> bool {
        let within = file.strip_prefix(self.exclusions.path());
        within.is_ok_and(|within| self.exclusions.matched_path_or_any_parents(within, false).is_ignore())
    }
}
