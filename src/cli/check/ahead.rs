//! Surveys the estate of a single process while that is audited, since the other cores would be idle.

use std::path::Path;

use super::inputs::{Input, Run};
use super::settings::Settings;
use crate::audit::estate::{Scope, Survey};
use crate::jobs;
use crate::model::project_folder;

/// The process of the run, if it has only one, that lies in a project, and there is a core to spare. It is read here
/// for both threads, since a pipe can be read only once.
pub fn single_process(run: &mut Run) -> Option<usize> {
    let mut processes = (0..run.inputs.len()).filter(|&it| !run.inputs[it].is_descriptor());
    let only = processes.next().filter(|_| jobs::count() > 1 && processes.next().is_none())?;
    let Input { absolute, settings, .. } = &run.inputs[only];
    project_folder(absolute, Path::is_file).filter(|_| run.settings[*settings].rules.needs_estate())?;
    let (read, input) = (run.read(&run.inputs[only]), &mut run.inputs[only]);
    input.xml = read.map_err(|error| input.problem = Some(error)).ok();
    Some(only)
}

/// None if anything fails, which the audit then meets and reports.
pub fn survey(run: &Run, process: usize) -> Option<Survey<'_>> {
    let process = &run.inputs[process];
    let Settings { auditor, rules, .. } = &run.settings[process.settings];
    let summary = auditor.summarise_calls(&process.path, process.xml.as_ref()?, rules).ok()?;
    let descriptors = run.inputs.iter().filter(|it| it.is_descriptor() && it.settings == process.settings);
    let files = descriptors.map(|it| it.path.clone()).collect();
    Survey::for_findings(auditor, rules, Scope { files, summaries: vec![summary] }).ok()
}
