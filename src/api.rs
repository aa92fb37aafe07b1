//! The library's public items. They stay apart from the inner types, which are free to change.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::audit::sources::Additions;
use crate::audit::{self, Preset, RuleSet, suppression};
use crate::model::Loader;
use crate::sorting::Arrange;
use crate::syntax::{self, InputError, Source, Xml};

/// Audits processes that are in memory. It reads no file, and can be shared between threads.
pub struct Auditor {
    rules: RuleSet,
    inner: audit::Auditor,
}

/// What an [`Auditor`] runs and can see. The default is the default preset, with no imports.
#[derive(Clone, Debug, Default)]
pub struct Options {
    select: Vec<String>,
    rules: Vec<(String, String)>,
    imports: HashMap<String, String>,
}

/// The result of one audit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// In the order of the source, with notes and without those that comments suppress.
    pub findings: Vec<Finding>,
    /// What the audit had to guess at, or could not check, such as an extension or a missing import.
    pub gaps: Vec<String>,
}

/// One defect.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The id of the rule, such as `uninitialized-read`.
    pub rule: String,
    /// How firm the claim is.
    pub severity: Severity,
    /// What is wrong, in the names of the source.
    pub message: String,
    /// The name of the activity that it points at.
    pub activity: Option<String>,
    /// The name of the variable that it is about.
    pub variable: Option<String>,
    /// The location of the import that it lies in, if it is not in the process.
    pub import: Option<String>,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// It stays the same when the process is reformatted, or changed elsewhere.
    pub fingerprint: String,
}

/// How firm the claim of a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// It rests on a weak assumption, or is advice.
    Note,
    /// It goes wrong on some run, or the code has no effect.
    Warning,
    /// It goes wrong every time the place is reached, or the process is malformed.
    Error,
}

/// Why rules could not be loaded or a process could not be analysed, with the place.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Options {
    /// Runs this rule or pack. Once any is selected, no others run.
    pub fn select(mut self, id: &str) -> Self {
        self.select.push(id.to_owned());
        self
    }

    /// Adds the text of a rule file. The name appears in errors.
    pub fn rules(mut self, name: &str, text: &str) -> Self {
        self.rules.push((name.to_owned(), text.to_owned()));
        self
    }

    /// Supplies the WSDL, the schema or the map that an import or a call names by exactly this location.
    pub fn import(mut self, location: &str, text: &str) -> Self {
        self.imports.insert(location.to_owned(), text.to_owned());
        self
    }
}

impl Auditor {
    /// Fails for a mistake in a rule file, or an unknown id.
    pub fn new(options: Options) -> Result<Self, Error> {
        let files: Vec<_> = options.rules.iter().map(|(name, text)| (name.as_str(), syntax::unmarked(text))).collect();
        let rules =
            RuleSet::with(Additions { files: &files, overrides: &[] }).map_err(|error| Error(error.to_string()))?;
        let rules = rules.selecting(Preset::Default, &options.select, &[]).map_err(Error)?;
        Ok(Auditor { rules, inner: audit::Auditor::new(Memory(options.imports), None) })
    }

    /// Fails for a text that is not a BPEL process.
    pub fn audit(&self, text: &str) -> Result<Report, Error> {
        let audited =
            syntax::source_of(text).and_then(|source| self.inner.audit(Path::new(""), &Xml::new(source), &self.rules));
        let mut audit = audited.map_err(|error| Error(error.about("process")))?;
        suppression::apply(&mut audit, &self.rules);
        let guessed = audit.coverage.not_understood.into_iter().map(|gap| gap.what);
        let gaps = guessed.chain(audit.coverage.not_checked.into_iter().map(|it| it.reason)).collect();
        Ok(Report { findings: audit.findings.into_iter().map(Finding::of).collect(), gaps })
    }
}

impl Finding {
    fn of(audit::Finding { rule, severity, message, variable, place, fingerprint, .. }: audit::Finding) -> Self {
        let severity = match severity {
            audit::Severity::Note => Severity::Note,
            audit::Severity::Warning => Severity::Warning,
            audit::Severity::Error => Severity::Error,
        };
        let audit::Place { file, activity, line, column, .. } = place;
        let (rule, import) = (rule.id.clone(), file.map(|file| file.name.clone()));
        let fingerprint = fingerprint.to_string();
        Finding { rule, severity, message, activity, variable, import, line, column, fingerprint }
    }
}

/// Texts by their location.
struct Memory(HashMap<String, String>);

impl Loader for Memory {
    fn mapped(&self, location: &str) -> Option<Result<PathBuf, String>> {
        Some(self.0.contains_key(location).then(|| location.into()).ok_or_else(|| "not supplied".to_owned()))
    }

    fn read(&self, path: &Path) -> Result<Source, InputError> {
        syntax::source_of(self.0.get(&*path.to_string_lossy()).map_or("", String::as_str))
    }

    fn beside(&self, _: &Path) -> Vec<PathBuf> {
        let mut files: Vec<_> = self.0.keys().map(PathBuf::from).collect();
        files.arrange();
        files
    }
}
