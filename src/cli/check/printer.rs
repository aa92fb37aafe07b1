//! Shows the reviews of a run, as they come or in one document at the end.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;

use super::format::Format;
use super::inputs::Run;
use super::review::Review;
use crate::audit::{Place, Timings};
use crate::cli::status::{Status, complain, tell};
use crate::report::summary::Summary;
use crate::report::{github, html, json, printable, sarif};
use crate::syntax::{InputError, Span};

pub struct Printer {
    format: Format,
    summary: Summary,
    timings: Timings,
    /// The findings that several files may have.
    shown: HashSet<(PathBuf, Span, String)>,
    /// For the formats that are one document.
    files: Vec<json::File>,
    views: Vec<Option<html::View>>,
}

impl Printer {
    pub fn new(run: &Run, timings: Timings) -> Self {
        let (shown, files, views) = Default::default();
        Printer {
            format: run.arguments.format,
            summary: Summary::new(run.left_out.clone()),
            timings,
            shown,
            files,
            views,
        }
    }

    pub fn add(&mut self, out: &mut dyn Write, path: &str, review: Result<Review, InputError>) -> io::Result<()> {
        match review {
            Ok(review) => self.add_analysed(out, path, review),
            Err(error) => out.flush().and_then(|()| self.add_failed(out, path, &error)),
        }
    }

    fn add_analysed(
        &mut self,
        out: &mut dyn Write,
        path: &str,
        Review { mut audit, text, view, .. }: Review,
    ) -> io::Result<()> {
        // JSON and HTML are lists of processes. Elsewhere a finding that several have is shown once.
        if !matches!(self.format, Format::Json | Format::Html) {
            let file = |place: &Place| place.file.as_ref().map_or(&audit.path, |file| &file.path).clone();
            audit.findings.retain(|it| {
                !it.may_be_shared() || self.shown.insert((file(&it.place), it.place.mark, it.heading() + &it.message))
            });
        }
        let text = text.unwrap_or_else(|| self.format.render(path, &audit));
        self.summary.add(path, &audit);
        audit.timings.stages.iter().for_each(|(stage, time)| self.timings.add(stage, *time));
        if matches!(self.format, Format::Json | Format::Sarif | Format::Html) {
            self.views.push(view);
            self.files.push(json::File::analysed(path, audit));
        }
        out.write_all(&text)
    }

    pub fn add_failed(&mut self, out: &mut dyn Write, path: &str, error: &InputError) -> io::Result<()> {
        complain(&error.about(path));
        self.summary.failed += 1;
        self.files.push(json::File::failed(path, error));
        self.views.push(None);
        if self.format == Format::Github { github::write_failure(out, path, error) } else { Ok(()) }
    }

    pub fn finish(self, out: &mut dyn Write, run: &Run) -> io::Result<Status> {
        match self.format {
            Format::Text => self.summary.write(out)?,
            Format::Short | Format::Github => _ = self.summary.write(&mut io::stderr()),
            Format::Json => json::write(out, &self.files, &run.left_out)?,
            Format::Sarif => {
                let rules = run.settings.iter().flat_map(|settings| settings.rules.chosen());
                sarif::write(out, rules, &self.files, &run.left_out)?;
                sarif::excess(&self.files).iter().for_each(|warning| tell(warning));
            }
            Format::Html => html::write(out, &self.summary, &self.files, &self.views)?,
        }
        if run.arguments.timings {
            let total = ("total".to_owned(), self.timings.stages.iter().map(|(_, time)| *time).sum());
            // The estate is analysed last, but timed first.
            let (estate, others) = self.timings.stages.split_at(1);
            for (stage, time) in others.iter().chain(estate).chain([&total]) {
                tell(&format!("{:<32}{:>10.2} ms", printable(stage), time.as_secs_f64() * 1000.0));
            }
        }
        Ok(Status::of(self.summary.failed > 0, self.summary.has_findings()))
    }
}
