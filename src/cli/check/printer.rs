//! Shows the reviews of a run, as they come or in one document at the end.

use std::collections::HashSet;
use std::io::{self, Write};

use super::atlas::atlas;
use super::format::Format;
use super::inputs::{Input, Run};
use super::review::Review;
use crate::audit::{Sameness, Timings};
use crate::cli::status::{Status, complain, tell};
use crate::report::summary::Totals;
use crate::report::{github, html, json, printable, sarif};
use crate::syntax::InputError;

pub struct Printer {
    format: Format,
    totals: Totals,
    timings: Timings,
    /// The findings already printed, among those that several files may share.
    shown: HashSet<Sameness>,
    /// For JSON and SARIF.
    files: Vec<json::File>,
    page: Option<html::Report>,
}

impl Printer {
    pub fn new(run: &Run, timings: Timings) -> Self {
        let (format, totals) = (run.arguments.format, Totals::new(run.left_out.clone()));
        let page = (format == Format::Html).then(|| html::Report::new(run.chosen_rules()));
        Printer { format, totals, timings, shown: HashSet::new(), files: Vec::new(), page }
    }

    /// `inputs` is a group of identical inputs, and `review` belongs to the first.
    pub fn add(
        &mut self,
        out: &mut dyn Write,
        inputs: &[&Input],
        review: Result<Review, InputError>,
    ) -> io::Result<()> {
        match review {
            Ok(review) => self.add_analysed(out, inputs, review),
            Err(error) => {
                self.page.iter_mut().for_each(|page| page.add_failed(&inputs[0].name_in_estate(), &error));
                out.flush().and_then(|()| self.add_failed(out, &inputs[0].name, &error))
            }
        }
    }

    fn add_analysed(&mut self, out: &mut dyn Write, inputs: &[&Input], review: Review) -> io::Result<()> {
        let (Review { mut audit, text, view, .. }, path) = (review, &inputs[0].name);
        if let Some(page) = &mut self.page {
            page.add(&Vec::from_iter(inputs.iter().map(|it| it.name_in_estate())), &audit, view);
        }
        // JSON lists the findings of each process. The other formats show a shared finding only once.
        if self.format != Format::Json {
            audit.findings.retain(|it| !it.may_be_shared() || self.shown.insert(it.sameness(&audit.path)));
        }
        let text = text.unwrap_or_else(|| self.format.render(path, &audit));
        self.totals.add(path, &audit);
        audit.timings.stages.iter().for_each(|(stage, time)| self.timings.add(stage, *time));
        if matches!(self.format, Format::Json | Format::Sarif) {
            self.files.push(json::File::analysed(path, audit));
        }
        out.write_all(&text)
    }

    pub fn add_failed_estate(&mut self, out: &mut dyn Write, error: &InputError) -> io::Result<()> {
        self.page.iter_mut().for_each(|page| page.add_failed("the estate", error));
        self.add_failed(out, "the estate", error)
    }

    fn add_failed(&mut self, out: &mut dyn Write, path: &str, error: &InputError) -> io::Result<()> {
        complain(&error.about(path));
        self.totals.failed += 1;
        self.files.push(json::File::failed(path, error));
        if self.format == Format::Github { github::write_failure(out, path, error) } else { Ok(()) }
    }

    pub fn finish(self, out: &mut dyn Write, run: &Run) -> io::Result<Status> {
        // The findings so far must come before what follows on standard error, where both go to one log.
        out.flush()?;
        match self.format {
            Format::Text => self.totals.write(out)?,
            Format::Short | Format::Github => _ = self.totals.write(&mut io::stderr()),
            Format::Json => json::write(out, &self.files, &run.left_out)?,
            Format::Sarif => {
                sarif::write(out, run.chosen_rules(), &self.files, &run.left_out)?;
                sarif::excess(&self.files).iter().for_each(|warning| tell(warning));
            }
            Format::Html => self.page.unwrap_or_default().write(out, &self.totals, atlas(run))?,
        }
        if run.arguments.timings {
            let total = ("total".to_owned(), self.timings.stages.iter().map(|(_, time)| *time).sum());
            // The estate's stage is recorded first but runs last, so print it last.
            let (estate, others) = self.timings.stages.split_at(1);
            for (stage, time) in others.iter().chain(estate).chain([&total]) {
                tell(&format!("{:<32}{:>10.2} ms", printable(stage), time.as_secs_f64() * 1000.0));
            }
        }
        Ok(Status::of(self.totals.failed > 0, self.totals.has_findings()))
    }
}
