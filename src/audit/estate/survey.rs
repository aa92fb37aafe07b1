//! Discovers the estate around the input files, and summarises its processes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::audit::auditor::{Auditor, Prepare};
use crate::audit::parallel;
use crate::audit::rules::RuleSet;
use crate::audit::summary::Summary;
use crate::model::estate::{self, Estate, Roots};
use crate::sorting::Arrange;
use crate::syntax::InputError;

/// The inputs that a survey starts from.
#[derive(Default)]
pub struct Scope {
    /// Descriptors of projects, and files of Service Bus.
    pub files: Vec<PathBuf>,
    pub summaries: Vec<Summary>,
}

pub struct Survey<'a> {
    pub estate: Estate,
    pub(super) auditor: &'a Auditor,
    pub(super) rules: &'a RuleSet,
    /// By the path of the process. Failures are kept, so that each process is tried only once.
    pub(super) summaries: BTreeMap<PathBuf, Result<Summary, InputError>>,
}

impl<'a> Survey<'a> {
    /// Reads the descriptors, but summarises no further process.
    pub fn new(auditor: &'a Auditor, rules: &'a RuleSet, scope: Scope) -> Self {
        let (survey, roots) = Survey::empty(auditor, rules, scope);
        Survey { estate: estate::survey(roots, &auditor.library), ..survey }
    }

    /// Reads and summarises as much of the estate as can bear on the findings of the chosen rules in the scope.
    pub fn for_findings(auditor: &'a Auditor, rules: &'a RuleSet, scope: Scope) -> Result<Self, InputError> {
        if rules.may_ask_anything() {
            return Survey::complete(auditor, rules, scope, &|_| Ok(()));
        }
        let ((mut survey, roots), invokes) =
            (Survey::empty(auditor, rules, scope), rules.built_in_relation("invokes", 4)?);
        let estate = estate::survey_for_calls(roots, &auditor.library, |paths| {
            survey.summarise_files(paths.to_vec(), &|_| Ok(()))?;
            let calls = |path| survey.summaries[path].as_ref().map(|it| it.tables.calls(invokes)).unwrap_or_default();
            Ok::<_, InputError>(paths.iter().map(calls).collect())
        })?;
        Ok(Survey { estate, ..survey })
    }

    /// Puts the summaries of full audits in place of those that the survey started from.
    pub fn with_summaries(mut self, summaries: Vec<Summary>) -> Self {
        self.summaries.extend(summaries.into_iter().map(|it| (it.file.path.clone(), Ok(it))));
        self
    }

    fn empty(auditor: &'a Auditor, rules: &'a RuleSet, Scope { files, summaries }: Scope) -> (Self, Roots) {
        let roots = Roots {
            files: files.iter().map(|file| auditor.library.identity(file)).collect(),
            projects: summaries.iter().filter_map(|it| it.descriptor.clone()).collect(),
            processes: summaries.iter().map(|it| (it.file.clone(), it.name.clone(), it.root)).collect(),
        };
        let summaries = summaries.into_iter().map(|it| (it.file.path.clone(), Ok(it))).collect();
        (Survey { estate: Estate::default(), auditor, rules, summaries }, roots)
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
        self.summarise_files(sources.collect(), prepare)
    }

    fn summarise_files(&mut self, mut new: Vec<PathBuf>, prepare: Prepare<'_>) -> Result<bool, InputError> {
        new.retain(|path| !self.summaries.contains_key(path));
        new.arrange();
        new.dedup();
        let (auditor, rules) = (self.auditor, self.rules);
        let summaries = parallel::map(&new, |path| auditor.summarise(path, &auditor.read(path)?, rules, prepare))?;
        let is_any_new = !new.is_empty();
        self.summaries.extend(new.into_iter().zip(summaries));
        Ok(is_any_new)
    }

    /// The processes that could not be analysed, each with its display path and its error.
    pub fn failures(&self) -> impl Iterator<Item = (String, &InputError)> {
        self.summaries.iter().filter_map(|(path, outcome)| Some((self.name_of(path), outcome.as_ref().err()?)))
    }

    pub fn has_failed(&self, process: &Path) -> bool {
        self.summaries.get(process).is_some_and(Result::is_err)
    }

    pub fn name_of(&self, file: &Path) -> String {
        self.auditor.library.loader.name(file)
    }
}
