//! Adds the processes that the supporting files of a run stand for.

use std::collections::HashSet;

use super::inputs::{Input, Run};
use super::settings::{Folders, Settings};
use super::supporting::{self, Supporting, Tie};
use crate::audit::parallel;
use crate::cli::status::Failure;
use crate::model::Process;
use crate::report::left_out::{Exclusion, LeftOut};
use crate::syntax::{InputError, Xml};

impl Run {
    /// Adds the processes that use each supporting file or, if none does, the processes of its project.
    pub(super) fn add_dependents(&mut self, mut files: Vec<Supporting>, folders: &mut Folders) -> Result<(), Failure> {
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
            let unused = || {
                InputError::new(format!(
                    "not a BPEL process, and no process that was found uses it; {}",
                    file.search_hint()
                ))
            };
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
}
