//! Surveys the estate of a single process while that is audited, since the other cores would be idle.

use super::inputs::{Input, Run};
use super::settings::Settings;
use crate::audit::estate::{Scope, Survey};
use crate::jobs;

/// The process of the run, if it has only one, and a core to spare.
pub fn only_process(run: &Run) -> Option<&Input> {
    let mut processes = run.inputs.iter().filter(|it| !it.is_descriptor());
    let only = processes.next().filter(|it| !it.is_piped && it.problem.is_none())?;
    let is_worth_it = jobs::count() > 1 && run.settings[only.settings].rules.needs_estate();
    Some(only).filter(|_| is_worth_it && processes.next().is_none())
}

/// None if anything fails, which the audit then meets and reports.
pub fn survey<'r>(run: &'r Run, process: &Input) -> Option<Survey<'r>> {
    let Settings { auditor, rules, .. } = &run.settings[process.settings];
    let xml = process.xml.clone().or_else(|| auditor.read(&process.path).ok())?;
    let summary = auditor.summarise(&process.path, &xml, rules, &|_| Ok(())).ok()?;
    let descriptors = run.inputs.iter().filter(|it| it.is_descriptor() && it.settings == process.settings);
    let files = descriptors.map(|it| it.path.clone()).collect();
    Survey::for_findings(auditor, rules, Scope { files, summaries: vec![summary] }).ok()
}
