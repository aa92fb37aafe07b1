//! Discovers the estate around the input files, and summarises its processes.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use crate::audit::auditor::{Auditor, Prepare};
use crate::audit::parallel;
use crate::audit::rules::RuleSet;
use crate::audit::summary::Summary;
use crate::model::estate::{self, Estate, Roots};
use crate::syntax::InputError;

/// The inputs that a survey starts from.
#[derive(Default)]
pub struct Scope {
    /// Descriptors of projects, and proxies of Service Bus.
    pub files: Vec<PathBuf>,
    pub summaries: Vec<Summary>,
    pub jobs: Option<NonZero<usize>>,
}

pub struct Survey<'a> {
    pub estate: Estate,
    pub(super) auditor: &'a Auditor,
    pub(super) rules: &'a RuleSet,
    /// By the path of the process. Failures are kept, so that each process is tried only once.
    pub(super) summaries: BTreeMap<PathBuf, Result<Summary, InputError>>,
    jobs: Option<NonZero<usize>>,
}

impl<'a> Survey<'a> {
    /// Reads the descriptors, but summarises no further process.
    pub fn new(auditor: &'a Auditor, rules: &'a RuleSet, Scope { files, summaries, jobs }: Scope) -> Self {
        let descriptors = summaries.iter().filter_map(|it| it.descriptor.clone());
        let files = files.iter().map(|file| auditor.library.identity(file)).chain(descriptors).collect();
        let processes = summaries.iter().map(|it| (it.file.clone(), it.name.clone(), it.root)).collect();
        let estate = estate::survey(Roots { files, processes }, &auditor.library);
        let summaries = summaries.into_iter().map(|it| (it.file.path.clone(), Ok(it))).collect();
        Survey { estate, auditor, rules, summaries, jobs }
    }

    /// Like [`Survey::new`], but also summarises every process of the estate.
    pub fn complete(
        auditor: &'a Auditor,
        rules: &'a RuleSet,
        scope: Scope,
        prepare: Prepare<'_>,
    ) -> Result<Self, InputError> {
        let mut survey = Survey::new(auditor, rules, scope);
        survey.summarise(0..survey.estate.components.len(), prepare)?;
        Ok(survey)
    }

    /// Summarises those of the components that have not been tried yet. Returns whether there were any.
    pub fn summarise(
        &mut self,
        components: impl IntoIterator<Item = usize>,
        prepare: Prepare<'_>,
    ) -> Result<bool, InputError> {
        let sources = components.into_iter().filter_map(|it| self.estate.components[it].source.clone());
        let mut new: Vec<_> = sources.filter(|it| !self.summaries.contains_key(it)).collect();
        new.sort();
        new.dedup();
        let (auditor, rules) = (self.auditor, self.rules);
        let summaries =
            parallel::map(&new, self.jobs, |path| auditor.summarise(path, &auditor.read(path)?, rules, prepare))?;
        let is_any_new = !new.is_empty();
        self.summaries.extend(new.into_iter().zip(summaries));
        Ok(is_any_new)
    }

    /// The processes that could not be analysed, each with its display path and its error.
    pub fn failures(&self) -> impl Iterator<Item = (String, &InputError)> {
        self.summaries.iter().filter_map(|(path, outcome)| Some((self.name_of(path), outcome.as_ref().err()?)))
    }

    pub fn name_of(&self, file: &Path) -> String {
        self.auditor.library.loader.name(file)
    }
}
