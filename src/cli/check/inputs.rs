//! The files of a run, each with the settings of its nearest configuration.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::arguments::Arguments;
use super::supporting::{self, Supporting, Tie};
use crate::audit::{Audit, Auditor, BackEnd, Reuse, Rule, RuleSet, Severity, Summary, parallel};
use crate::cli::config::{Config, Exclusions};
use crate::cli::status::Failure;
use crate::cli::{discovery, disk};
use crate::model::{Process, ProjectKind};
use crate::report::summary::{Exclusion, LeftOut};
use crate::syntax::{InputError, Xml};

pub struct Run {
    pub arguments: Arguments,
    pub settings: Vec<Settings>,
    pub inputs: Vec<Input>,
    pub left_out: Vec<LeftOut>,
}

/// One configuration, with the flags applied.
pub struct Settings {
    /// The path of the configuration file. Empty if there is none.
    file: PathBuf,
    pub auditor: Auditor,
    pub rules: RuleSet,
    reuse: Reuse,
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
    exclusions: Exclusions,
}

pub struct Input {
    pub path: PathBuf,
    /// The path as the output shows it.
    pub name: String,
    /// The path with its folder made canonical.
    pub absolute: PathBuf,
    pub is_piped: bool,
    /// Whether the file was named on the command line, instead of being found in a folder.
    pub is_named: bool,
    /// Why it cannot be analysed, if that is already known.
    pub problem: Option<InputError>,
    /// Its text and tree, if they have been needed already.
    xml: Option<Xml>,
    pub settings: usize,
}

impl Run {
    pub fn new(arguments: Arguments) -> Result<Self, Failure> {
        let supporting: Vec<_> = arguments.paths.iter().filter_map(|path| Supporting::new(path)).collect();
        let own: Vec<_> =
            arguments.paths.iter().filter(|it| supporting.iter().all(|file| file.path != **it)).cloned().collect();
        let discovery::Found { files, left_out } = discovery::estate(&own, false);
        let (mut run, mut folders) =
            (Run { arguments, settings: Vec::new(), inputs: Vec::new(), left_out }, Folders::default());
        let named: HashSet<_> = own.into_iter().collect();
        for (path, problem) in files {
            let input = run.input(path, &named, &mut folders)?;
            run.admit(input.map(|input| Input { problem, ..input }));
        }
        if !supporting.is_empty() {
            run.add_dependents(supporting, &mut folders)?;
        }
        run.drop_idle_descriptors();
        // A Git hook names only the changed files, which may all be excluded.
        if run.inputs.iter().all(Input::is_descriptor) && !run.arguments.force_exclude {
            return Err(Failure::Refused("the configuration excludes every process".to_owned()));
        }
        Ok(run)
    }

    /// Drops files that are only named like descriptors, and unreadable descriptors that a process will report anyway.
    fn drop_idle_descriptors(&mut self) {
        let processes = self.inputs.iter().filter(|it| !it.is_descriptor());
        let folders: HashSet<_> = processes.flat_map(|it| it.absolute.ancestors()).map(Path::to_owned).collect();
        self.inputs.retain(|input| {
            let audit = || self.settings[input.settings].auditor.audit_descriptor(&input.path);
            !input.is_descriptor()
                || audit().is_some_and(|it| it.is_ok() || !folders.contains(disk::folder_of(&input.absolute)))
        });
    }

    fn admit(&mut self, input: Result<Input, LeftOut>) {
        match input {
            Ok(input) => self.inputs.push(input),
            Err(file) if ProjectKind::of(Path::new(&file.path)).is_some() && file.reason == Exclusion::Exclude => {}
            Err(file) => self.left_out.push(file),
        }
    }

    fn input(
        &mut self,
        found: PathBuf,
        named: &HashSet<PathBuf>,
        folders: &mut Folders,
    ) -> Result<Result<Input, LeftOut>, Failure> {
        let arguments = &self.arguments;
        let (is_piped, is_named) = (found == disk::stdin(), named.contains(&found));
        let path = arguments.stdin_filename.clone().filter(|_| is_piped).unwrap_or(found);
        let (folder, absolute, workspace) = (disk::folder_of(&path), disk::absolute(&path), arguments.workspace());
        let in_workspace = workspace.as_ref().and_then(|root| absolute.strip_prefix(root).ok());
        let name = in_workspace.unwrap_or(&path).display().to_string();
        // A nested configuration cannot re-include what the configuration of the searched folder excludes.
        let walked = path.ancestors().skip(1).find(|it| named.contains(*it)).unwrap_or(folder);
        if (!is_named || arguments.force_exclude)
            && (folders.get(walked, arguments)?.exclusions.has(&absolute)
                || folders.get(folder, arguments)?.exclusions.has(&absolute))
        {
            return Ok(Err(LeftOut { path: name, reason: Exclusion::Exclude }));
        }
        if is_named && arguments.force_exclude && discovery::is_build_copy(&path, Path::new("")) {
            return Ok(Err(LeftOut { path: name, reason: Exclusion::Build }));
        }
        let config = &folders.get(folder, arguments)?.config;
        let known = self.settings.iter().position(|settings| settings.file == config.path);
        let settings = known.unwrap_or(self.settings.len());
        if known.is_none() {
            self.settings.push(Settings::new(arguments, config)?);
        }
        Ok(Ok(Input { path, name, absolute, is_piped, is_named, problem: None, xml: None, settings }))
    }

    /// Adds the processes that use each supporting file or, if none does, the processes of its project.
    fn add_dependents(&mut self, mut files: Vec<Supporting>, folders: &mut Folders) -> Result<(), Failure> {
        let mut candidates = Vec::new();
        for path in supporting::candidates(&files) {
            candidates.extend(self.input(path, &HashSet::new(), folders)?);
        }
        self.settings.first().inspect(|it| supporting::find_callers(&mut files, &it.auditor));
        let files = &files[..];
        let ties = parallel::map(&candidates, |input| self.ties(input, files))?;
        let with_tree =
            |(input, found): (Input, Option<_>)| found.map(|(xml, ties)| (Input { xml: Some(xml), ..input }, ties));
        let mut tied: Vec<(_, Vec<_>)> = candidates.into_iter().zip(ties).filter_map(with_tree).collect();
        let closest: Vec<_> =
            (0..files.len()).map(|file| tied.iter().filter_map(|(_, ties)| ties[file]).max()).collect();
        let mut known: HashSet<_> = self.inputs.iter().map(|input| input.absolute.clone()).collect();
        tied.retain(|(input, ties)| {
            !known.contains(&input.absolute)
                && ties.iter().zip(&closest).any(|(own, best)| own.is_some() && own == best)
        });
        self.inputs.extend(tied.into_iter().map(|(input, _)| input));

        let used = files.iter().zip(&closest).filter(|(_, tie)| tie.is_some());
        for descriptor in used.flat_map(|(file, _)| file.descriptors()) {
            let input = self.input(descriptor, &HashSet::new(), folders)?.ok();
            self.inputs.extend(input.filter(|it| known.insert(it.absolute.clone())));
        }
        for (file, _) in files.iter().zip(closest).filter(|(file, tie)| tie.is_none() || file.problem.is_some()) {
            let input = match self.arguments.force_exclude && file.problem.is_none() {
                true => Err(LeftOut { path: file.path.display().to_string(), reason: Exclusion::Unused }),
                false => self.input(file.path.clone(), &HashSet::from([file.path.clone()]), folders)?,
            };
            let unused = || InputError::new("not a BPEL process, and no process that was found uses it");
            self.admit(
                input.map(|input| Input { problem: Some(file.problem.clone().unwrap_or_else(unused)), ..input }),
            );
        }
        Ok(())
    }

    /// The process's tree, and how it depends on each of the files. None if it depends on none, or cannot be read.
    fn ties(&self, input: &Input, files: &[Supporting]) -> Option<(Xml, Vec<Option<Tie>>)> {
        let Settings { auditor, rules, .. } = &self.settings[input.settings];
        let xml = auditor.read(&input.path).ok()?;
        let (path, text) = (&input.absolute, xml.source.text());
        let tie_each = |definitions: &_, maps: Option<&_>| {
            Vec::from_iter(files.iter().map(|it| it.tie_to(text, definitions, maps)))
        };
        files.iter().find(|file| file.may_concern(path, text) || file.may_be_called_by(path, text))?;
        let mut ties = tie_each(&auditor.definitions(&input.path, &xml).ok()?, None);
        // Reading its maps is far slower, and needless for a file that the process is known to use.
        if files.iter().zip(&ties).any(|(file, tie)| *tie != Some(Tie::Use) && file.may_be_called_by(path, text)) {
            let with_maps = |it: &Process| Ok(tie_each(&it.definitions, Some(&it.maps)));
            ties = auditor.with_process(&input.path, &xml, rules, with_maps).ok()?;
        }
        ties.iter().any(Option::is_some).then_some((xml, ties))
    }

    /// The chosen rules of every configuration. A rule may occur more than once.
    pub fn chosen_rules(&self) -> impl Iterator<Item = &Arc<Rule>> {
        self.settings.iter().flat_map(|settings| settings.rules.chosen())
    }

    /// Audits one input, without the estate rules.
    pub fn audit(&self, input: &Input, may_be_a_copy: bool) -> Result<(Audit, Option<Summary>), InputError> {
        let Settings { auditor, rules, reuse, .. } = &self.settings[input.settings];
        if let Some(audit) = input.is_descriptor().then(|| auditor.audit_descriptor(&input.path)).flatten() {
            return Ok((audit?, None));
        }
        let path = if input.is_piped { disk::stdin() } else { &input.path };
        let read = || input.xml.clone().map_or_else(|| auditor.read(path), Ok);
        auditor.audit_alone(
            &input.path,
            &input.problem.clone().map_or_else(read, Err)?,
            rules,
            may_be_a_copy.then_some(reuse),
        )
    }
}

impl Input {
    /// The path by which the findings of other files refer to this one.
    pub fn name_in_estate(&self) -> String {
        if self.is_piped { self.name.clone() } else { disk::shown(&disk::identity(&self.path)) }
    }

    pub fn is_descriptor(&self) -> bool {
        ProjectKind::of(&self.path).is_some() && self.problem.is_none() && !self.is_named
    }
}

impl Settings {
    fn new(arguments: &Arguments, config: &Config) -> Result<Self, Failure> {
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
    fn get(&mut self, folder: &Path, arguments: &Arguments) -> Result<&Loaded, Failure> {
        let file = self.files.entry(folder.to_owned()).or_insert_with(|| arguments.reading.config_file(folder));
        if !self.loaded.contains_key(file) {
            let config = Config::load(file.as_deref())?;
            self.loaded.insert(file.clone(), Loaded { exclusions: config.exclusions()?, config });
        }
        Ok(&self.loaded[file])
    }
}
