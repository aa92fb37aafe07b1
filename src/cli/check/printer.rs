//! Shows the reviews of a run, as they come or in one document at the end.

use std::collections::HashSet;
use std::io::{self, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::format::Format;
use super::inputs::Run;
use super::review::Review;
use crate::audit::Timings;
use crate::cli::status::{Status, complain, tell};
use crate::report::summary::Summary;
use crate::report::{github, html, json, printable, sarif};
use crate::syntax::{InputError, Span};

/// A shorter run shows no progress.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Printer {
    format: Format,
    summary: Summary,
    timings: Timings,
    progress: ProgressBar,
    shown_in_imports: HashSet<(String, Span, String)>,
    /// For the formats that are one document.
    files: Vec<json::File>,
    views: Vec<Option<html::View>>,
}

impl Printer {
    pub fn new(run: &Run) -> Self {
        let progress = ProgressBar::with_draw_target(Some(run.inputs.len() as u64), ProgressDrawTarget::hidden());
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} processes").expect("the template is valid");
        let (shown_in_imports, files, views) = Default::default();
        let (format, summary) = (run.arguments.format, Summary::new(run.left_out.clone()));
        let (timings, progress) = (Timings::start(), progress.with_style(style));
        Printer { format, summary, timings, progress, shown_in_imports, files, views }
    }

    /// `paths` are those of identical processes, of which the first has been reviewed.
    pub fn add(&mut self, out: &mut dyn Write, paths: &[&str], review: Result<Review, InputError>) -> io::Result<()> {
        let progress = self.progress.clone();
        if progress.is_hidden() && progress.elapsed() > PATIENCE {
            // This draws only in a terminal.
            progress.set_draw_target(ProgressDrawTarget::stderr());
        }
        progress.inc(paths.len() as u64);
        progress.suspend(|| {
            match review {
                Ok(review) => self.add_analysed(out, paths[0], review)?,
                Err(error) => paths.iter().try_for_each(|path| self.add_failed(out, path, &error))?,
            }
            out.flush()
        })
    }

    fn add_analysed(
        &mut self,
        out: &mut dyn Write,
        path: &str,
        Review { mut audit, text, view, .. }: Review,
    ) -> io::Result<()> {
        // JSON and HTML are lists of processes. Elsewhere a finding in an import that several share is shown once.
        if !matches!(self.format, Format::Json | Format::Html) {
            let shown = &mut self.shown_in_imports;
            audit.findings.retain(|it| {
                it.place
                    .file
                    .as_ref()
                    .is_none_or(|file| shown.insert((file.name.clone(), it.place.mark, it.heading() + &it.message)))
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

    fn add_failed(&mut self, out: &mut dyn Write, path: &str, error: &InputError) -> io::Result<()> {
        complain(&error.about(path));
        self.summary.failed += 1;
        self.files.push(json::File::failed(path, error));
        self.views.push(None);
        if self.format == Format::Github { github::write_failure(out, path, error) } else { Ok(()) }
    }

    pub fn finish(self, out: &mut dyn Write, run: &Run) -> io::Result<Status> {
        self.progress.finish_and_clear();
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
            for (stage, time) in self.timings.stages.iter().chain([&total]) {
                tell(&format!("{:<32}{:>10.2} ms", printable(stage), time.as_secs_f64() * 1000.0));
            }
        }
        Ok(Status::of(self.summary.failed > 0, self.summary.has_findings()))
    }
}
