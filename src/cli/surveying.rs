//! Reads the estate under some paths, for the commands that ask about it as a whole.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::config::Config;
use super::discovery::Candidate;
use super::reading::Reading;
use super::status::{Failure, Status, complain};
use super::{discovery, disk};
use crate::audit::atlas::Atlas;
use crate::audit::estate::{EstateAnalysis, Scope, Survey};
use crate::audit::{BackEnd, Prepare, RuleSet, parallel};
use crate::model::ProjectKind;
use crate::model::estate::is_named_like_bus_file;
use crate::syntax::InputError;

pub struct Surveying<'a> {
    pub paths: &'a [PathBuf],
    pub reading: &'a Reading,
    pub config: &'a Config,
    pub rules: &'a RuleSet,
    pub back_end: BackEnd,
}

impl Surveying<'_> {
    /// Analyses the estate. `look` also gets the input paths, and the status is `Failed` if any is unreadable.
    pub fn run<T: Send>(
        &self,
        prepare: Prepare<'_>,
        look: impl FnOnce(&EstateAnalysis<'_>, &Survey<'_>, &HashSet<PathBuf>) -> T + Send,
    ) -> Result<(T, Status), Failure> {
        let (mut found, exclusions) = (discovery::estate(self.paths, true).announced(), self.config.exclusions()?);
        found.retain(|(path, _)| self.paths.contains(path) || !exclusions.has(&disk::absolute(path)));
        let (given, mut has_failed) = (found.iter().map(|(path, _)| disk::identity(path)).collect(), false);
        let on_failure = |path: &Path, error: &InputError| {
            has_failed = true;
            complain(&error.about(&path.display().to_string()));
        };
        let seen = self.of(found, prepare, on_failure, |analysis, survey| look(analysis, survey, &given))?;
        Ok((seen, Status::of(has_failed, false)))
    }

    /// Analyses the estate of the files in `found`, and calls `on_failure` for each that cannot be read.
    pub fn of<T: Send>(
        &self,
        found: Vec<Candidate>,
        prepare: Prepare<'_>,
        mut on_failure: impl FnMut(&Path, &InputError),
        look: impl FnOnce(&EstateAnalysis<'_>, &Survey<'_>) -> T + Send,
    ) -> Result<T, Failure> {
        let mut auditor = self.reading.auditor(self.config, self.paths);
        auditor.back_end = if self.back_end == BackEnd::Interpreted { self.back_end } else { BackEnd::Compiled };
        let is_process = |(path, _): &(PathBuf, _)| ProjectKind::of(path).is_none() && !is_named_like_bus_file(path);
        let (processes, others): (Vec<_>, Vec<_>) = found.into_iter().partition(is_process);
        let outcomes = parallel::map(&processes, |(path, problem)| {
            auditor.summarise(path, &problem.clone().map_or_else(|| auditor.read(path), Err)?, self.rules, prepare)
        })?;
        let (mut summaries, mut failures) = (Vec::new(), Vec::new());
        for ((path, _), outcome) in processes.iter().zip(outcomes) {
            outcome.map_or_else(|error| failures.push((path, error)), |summary| summaries.push(summary));
        }
        failures.extend(others.iter().filter_map(|(path, _)| Some((path, auditor.audit_descriptor(path)?.err()?))));
        failures.iter().for_each(|(path, error)| on_failure(path, error));
        if summaries.is_empty() && failures.len() == processes.len() + others.len() {
            return Err(Failure::Refused("there is nothing that could be read".to_owned()));
        }
        let scope = Scope { files: others.iter().map(|(path, _)| path.clone()).collect(), summaries };
        let survey = Survey::complete(&auditor, self.rules, scope, prepare)?;
        for (path, error) in &survey.estate.unreadable_files {
            on_failure(survey.name_of(path).as_ref(), error);
        }
        Ok(survey.analyse(self.back_end, |analysis| look(analysis, &survey))?)
    }
}

pub fn atlas(
    paths: &[PathBuf],
    reading: &Reading,
    config: &Config,
    rules: RuleSet,
) -> Result<(Atlas, Status), Failure> {
    let rules = &asking_for_atlas(rules)?;
    let surveying = Surveying { paths, reading, config, rules, back_end: BackEnd::Compiled };
    surveying.run(&|_| Ok(()), |analysis, survey, _| Atlas::new(analysis, survey))
}

pub fn asking_for_atlas(rules: RuleSet) -> Result<RuleSet, InputError> {
    let relations = Atlas::relations(&rules)?;
    Ok(rules.choosing(|_| false).asking(relations))
}
