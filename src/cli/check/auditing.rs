//! Audits each input on its own, and then all of them as an estate.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::ahead;
use super::inputs::Run;
use super::settings::Settings;
use crate::audit::estate::Survey;
use crate::audit::{Audit, Summary, Timings, parallel, stack};
use crate::cli::status::Failure;
use crate::syntax::InputError;

/// How long a run must last before it shows a progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Audits {
    /// Indexed by input.
    pub all: Vec<Result<Audit, InputError>>,
    /// Why the rules on the estate could not run.
    pub failures: Vec<InputError>,
    pub timings: Timings,
}

impl Audits {
    pub fn of(run: &mut Run) -> Result<Self, Failure> {
        let (single, run) = (ahead::single_process(run), &*run);
        thread::scope(|scope| {
            // Where the survey's thread cannot be started, the estate is surveyed afterwards.
            let start = |process| stack::spawn(scope, move || ahead::survey(run, process)).ok();
            let surveyor = single.and_then(start);
            Audits::beside(run, || surveyor?.join().ok()?)
        })
    }

    /// `surveyed` waits for the estate, if that is being surveyed meanwhile.
    fn beside<'r>(run: &'r Run, surveyed: impl FnOnce() -> Option<Survey<'r>>) -> Result<Self, Failure> {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} files").expect("the template is valid");
        let progress = ProgressBar::with_draw_target(Some(run.inputs.len() as u64), ProgressDrawTarget::hidden())
            .with_style(style);
        let (mut all, mut summaries) = (Vec::new(), Vec::from_iter(run.settings.iter().map(|_| Vec::new())));
        let mut namesakes = HashMap::<_, usize>::new();
        run.inputs.iter().for_each(|input| *namesakes.entry(input.path.file_name()).or_default() += 1);
        parallel::in_order(
            &run.inputs,
            |(_, input)| run.audit(input, namesakes[&input.path.file_name()] > 1),
            |(_, input), outcome| {
                if progress.is_hidden() && progress.elapsed() > PATIENCE {
                    // This draws only in a terminal.
                    progress.set_draw_target(ProgressDrawTarget::stderr());
                }
                progress.inc(1);
                all.push(outcome.map(|(audit, summary)| {
                    summaries[input.settings].extend(summary);
                    audit
                }));
                ControlFlow::Continue(())
            },
        )?;
        let mut audits = Audits { all, failures: Vec::new(), timings: Timings::start() };
        let mut survey = surveyed();
        for (settings, summaries) in summaries.into_iter().enumerate() {
            let survey = survey.take_if(|_| !summaries.is_empty());
            audits.add_estate(run, settings, summaries, survey);
        }
        audits.timings.lap("estate");
        progress.finish_and_clear();
        Ok(audits)
    }

    /// Runs the estate rules on the inputs that share `run.settings[settings]`.
    fn add_estate(&mut self, run: &Run, settings: usize, summaries: Vec<Summary>, survey: Option<Survey<'_>>) {
        let Settings { auditor, rules, .. } = &run.settings[settings];
        let has_descriptors = run.inputs.iter().any(|it| it.settings == settings && it.is_descriptor());
        if !rules.needs_estate() || (summaries.is_empty() && !has_descriptors) {
            return;
        }
        let audits = of_settings(&mut self.all, run, settings);
        let outcome = match survey {
            Some(survey) => auditor.audit_surveyed(audits, survey.with_summaries(summaries), |_, _| ()),
            None => auditor.audit_together(audits, summaries, rules, |_, _| ()),
        };
        if let Err(error) = outcome {
            of_settings(&mut self.all, run, settings)
                .into_iter()
                .for_each(|audit| audit.miss_estate("the estate could not be analysed", rules));
            self.failures.push(error);
        }
    }
}

fn of_settings<'a>(all: &'a mut [Result<Audit, InputError>], run: &Run, settings: usize) -> Vec<&'a mut Audit> {
    all.iter_mut()
        .zip(&run.inputs)
        .filter(|(_, input)| input.settings == settings)
        .flat_map(|(audit, _)| audit)
        .collect()
}
