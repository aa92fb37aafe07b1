//! Prepares one audit for output: applies suppressions, the baseline, the minimum severity and `--confirm`.

use super::format::Format;
use super::inputs::{Input, Run};
use super::settings::Settings;
use crate::audit::baseline::{Accepted, Changes, Entry};
use crate::audit::{Audit, FileKind, Finding, Timings, UNUSED_SUPPRESSION, suppression};
use crate::bvm::{self, Search};
use crate::report::html::View;
use crate::syntax::{InputError, Xml};
use crate::xcfg::Xcfg;

/// The new entries of one process in a baseline.
pub type Update = (Vec<Entry>, Changes);

/// An audit with only the findings to show.
pub struct Review {
    pub audit: Audit,
    /// For the baseline that is to be written.
    pub update: Option<Update>,
    /// The output, rendered on a worker thread. None if it depends on which shared findings were printed earlier.
    pub text: Option<Vec<u8>>,
    pub view: Option<View>,
}

impl Run {
    pub fn review(
        &self,
        input: &Input,
        audit: Audit,
        copies: usize,
        accepted: &Accepted<'_>,
    ) -> Result<Review, InputError> {
        let (Settings { auditor, rules, least, .. }, arguments) = (&self.settings[input.settings], &self.arguments);
        let mut audit = Audit { copies, ..audit };
        let has_judged_comments = suppression::apply(&mut audit, rules);
        let was_checked =
            |id: &str| if id == UNUSED_SUPPRESSION.id { has_judged_comments } else { audit.has_checked(id, rules) };
        let update = arguments.write_baseline.as_ref().map(|_| accepted.updated(&audit, was_checked));
        match &update {
            Some((entries, _)) => Accepted::new("", entries).take_from(&mut audit, *least),
            None => accepted.take_from(&mut audit, *least),
        }
        audit.hide_below(*least);
        let confirms = arguments.confirm && !audit.findings.is_empty();
        let view = match (audit.sort, confirms || arguments.format == Format::Html) {
            (_, false) | (FileKind::Descriptor, _) => None,
            // Models and graphs are dropped before the estate is analysed, so the process is read again.
            (_, true) => auditor.with_graph(&input.path, &Xml::new(audit.source.clone()), rules, |graph| {
                Ok(self.look_again(input, &mut audit, graph, confirms))
            })?,
        };
        let text =
            (!audit.findings.iter().any(Finding::may_be_shared)).then(|| arguments.format.render(&input.name, &audit));
        Ok(Review { text, audit, update, view })
    }

    fn look_again(&self, input: &Input, audit: &mut Audit, graph: &Xcfg<'_>, confirms: bool) -> Option<View> {
        let arguments = &self.arguments;
        if confirms {
            let mut timings = Timings::start();
            let confirm =
                |search: Search<'_>| bvm::confirm(graph.process, &mut audit.findings, arguments.bounding.bound, search);
            arguments.searching.run(&input.path.display().to_string(), confirm);
            timings.lap("confirm");
            audit.timings.stages.append(&mut timings.stages);
        }
        (arguments.format == Format::Html).then(|| View::new(graph, &audit.findings))
    }
}
