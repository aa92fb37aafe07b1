//! Audits processes and descriptors with the rules on their estate.

use std::path::{Path, PathBuf};

use super::analysis::EstateAnalysis;
use super::survey::{Scope, Survey};
use crate::audit::auditor::Auditor;
use crate::audit::outcome::{Audit, Coverage, FileKind};
use crate::audit::rules::RuleSet;
use crate::audit::summary::Summary;
use crate::audit::timings::Timings;
use crate::model::estate::{self, Estate, Roots};
use crate::model::{ProjectKind, directives};
use crate::syntax::{Element, InputError, Xml};

impl Auditor {
    /// Audits one process with all chosen rules, including the estate rules.
    pub fn audit(&self, path: &Path, xml: &Xml, rules: &RuleSet) -> Result<Audit, InputError> {
        let (mut audit, summary) = self.audit_alone(path, xml, rules, None)?;
        if let Some(summary) = summary {
            self.audit_together(vec![&mut audit], vec![summary], rules, |_, _| ())?;
        }
        Ok(audit)
    }

    /// Runs the estate rules and adds their findings to `audits`. Then calls `then` with the estate analysis.
    pub fn audit_together<T: Send>(
        &self,
        audits: Vec<&mut Audit>,
        summaries: Vec<Summary>,
        rules: &RuleSet,
        then: impl FnOnce(&EstateAnalysis<'_>, &Survey<'_>) -> T + Send,
    ) -> Result<T, InputError> {
        let files = audits.iter().filter(|it| it.sort == FileKind::Descriptor).map(|it| it.path.clone()).collect();
        self.audit_surveyed(audits, Survey::for_findings(self, rules, Scope { files, summaries })?, then)
    }

    /// Like [`Auditor::audit_together`], for an estate that has been surveyed.
    pub fn audit_surveyed<T: Send>(
        &self,
        mut audits: Vec<&mut Audit>,
        survey: Survey<'_>,
        then: impl FnOnce(&EstateAnalysis<'_>, &Survey<'_>) -> T + Send,
    ) -> Result<T, InputError> {
        let cut_off = survey.estate.callers_of_unreadable(|file| survey.has_failed(file));
        for audit in audits.iter_mut().filter(|it| cut_off.contains(&*it.path)) {
            audit.miss_estate(
                "its calls may lead to a file that cannot be analysed, which `inventory` names",
                survey.rules,
            );
        }
        survey.analyse(self.back_end, |analysis| {
            analysis.add_findings(audits);
            then(analysis, &survey)
        })
    }

    /// Reads these files of Service Bus, and all that the descriptors in the folders lead to.
    pub fn estate_around(&self, files: &[&Path], folders: &[PathBuf]) -> Estate {
        let descriptors = files.iter().flat_map(|file| estate::descriptors_around(file, folders, &self.library));
        let files = descriptors.chain(files.iter().map(|&file| file.to_owned())).collect();
        estate::survey(Roots { files, ..Roots::default() }, &self.library)
    }

    /// An empty audit of a descriptor, for the estate rules to fill. None if the file is only named like a descriptor.
    pub fn audit_descriptor(&self, path: &Path) -> Option<Result<Audit, InputError>> {
        let (kind, path) = (ProjectKind::of(path)?, self.library.identity(path));
        let file = match self.library.descriptor(&path)? {
            Ok(file) => Some(file).filter(|it| it.root().local() == kind.root())?,
            Err(error) => return Some(Err(error)),
        };
        let (imports, coverage, findings, withheld) = <(_, Coverage, _, _)>::default();
        Some(Ok(Audit {
            copies: 0,
            sort: FileKind::Descriptor,
            path,
            identity: 0,
            name: file.root().label().unwrap_or_default().to_owned(),
            source: file.source().clone(),
            directives: file.directives(directives).to_vec(),
            imports,
            properties: [None; 3],
            coverage,
            findings,
            withheld,
            timings: Timings::start(),
        }))
    }
}
