//! The files of a run, each with the settings of its nearest configuration.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::arguments::Arguments;
use super::settings::{Folders, Settings};
use super::supporting::Supporting;
use crate::audit::{Audit, Rule, Summary};
use crate::cli::status::Failure;
use crate::cli::{discovery, disk};
use crate::model::ProjectKind;
use crate::report::left_out::{Exclusion, LeftOut};
use crate::syntax::{InputError, Xml};

pub struct Run {
    pub arguments: Arguments,
    pub settings: Vec<Settings>,
    pub inputs: Vec<Input>,
    pub left_out: Vec<LeftOut>,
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
    pub xml: Option<Xml>,
    pub settings: usize,
}

impl Run {
    pub fn new(arguments: Arguments) -> Result<Self, Failure> {
        let named_folders =
            Vec::from_iter(arguments.paths.iter().filter(|it| it.is_dir()).map(|it| disk::identity(it)));
        let supporting = Vec::from_iter(arguments.paths.iter().filter_map(|it| Supporting::new(it, &named_folders)));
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

    pub(super) fn admit(&mut self, input: Result<Input, LeftOut>) {
        match input {
            Ok(input) => self.inputs.push(input),
            Err(file) if ProjectKind::of(Path::new(&file.path)).is_some() && file.reason == Exclusion::Exclude => {}
            Err(file) => self.left_out.push(file),
        }
    }

    pub(super) fn input(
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
        auditor.audit_alone(&input.path, &self.read(input)?, rules, may_be_a_copy.then_some(reuse))
    }

    pub fn read(&self, input: &Input) -> Result<Xml, InputError> {
        match (&input.problem, &input.xml) {
            (Some(problem), _) => Err(problem.clone()),
            (None, Some(xml)) => Ok(xml.clone()),
            (None, None) => {
                self.settings[input.settings].auditor.read(if input.is_piped { disk::stdin() } else { &input.path })
            }
        }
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
