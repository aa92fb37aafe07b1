//! From the audit of one input to what is shown of it.

use super::format::Format;
use super::inputs::{Input, Run, Settings};
use crate::audit::baseline::{Accepted, Changes, Entry};
use crate::audit::{Audit, suppression};
use crate::bvm::{self, Search};
use crate::report::html::View;
use crate::report::picture::Picture;
use crate::syntax::InputError;
use crate::xcfg::Xcfg;

/// The new entries of one process in a baseline.
pub type Update = (Vec<Entry>, Changes);

/// An audit with only the findings to show.
pub struct Review {
    pub audit: Audit,
    /// For the baseline that is to be written.
    pub update: Option<Update>,
    /// Its part of the output, made on the thread that has audited it, unless that depends on earlier processes.
    pub text: Option<Vec<u8>>,
    pub view: Option<View>,
}

impl Run {
    pub fn review(&self, input: &Input, copies: usize, accepted: &Accepted<'_>) -> Result<Review, InputError> {
        self.audit_then(input, |audit, graph| Ok(self.review_of(input, Audit { copies, ..audit }, graph, accepted)))
    }

    fn review_of(&self, input: &Input, mut audit: Audit, graph: &Xcfg<'_>, accepted: &Accepted<'_>) -> Review {
        let (Settings { rules, least, .. }, arguments) = (&self.settings[input.settings], &self.arguments);
        let has_judged_comments = suppression::apply(&mut audit, rules);
        let was_checked =
            |id: &str| if id == suppression::UNUSED_ID { has_judged_comments } else { audit.has_checked(id, rules) };
        let update = arguments.write_baseline.as_ref().map(|_| accepted.updated(&audit, was_checked));
        match &update {
            Some((entries, _)) => Accepted::new("", entries).take_from(&mut audit, *least),
            None => accepted.take_from(&mut audit, *least),
        }
        audit.hide_below(*least);
        if arguments.confirm && !audit.findings.is_empty() {
            let confirm =
                |search: Search<'_>| bvm::confirm(graph.process, &mut audit.findings, arguments.bounding.bound, search);
            arguments.searching.run(&input.path.display().to_string(), confirm);
            audit.timings.lap("confirm");
        }
        let picture = (arguments.format == Format::Html).then(|| Picture::new(graph, &audit.findings, None));
        let view = picture.map(|picture| View::new(&audit, &picture));
        let is_own = audit.findings.iter().all(|finding| finding.place.file.is_none());
        Review { text: is_own.then(|| arguments.format.render(&input.name, &audit)), audit, update, view }
    }
}
