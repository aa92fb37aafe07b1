//! Runs `check`: audits all inputs, and then prints their results in order.

use std::collections::HashMap;
use std::io::Write;
use std::ops::ControlFlow;
use std::sync::Mutex;

use super::arguments::Arguments;
use super::auditing::Audits;
use super::baselines::Baselines;
use super::copies;
use super::inputs::Run;
use super::printer::Printer;
use crate::audit::parallel;
use crate::cli::output;
use crate::cli::status::{Failure, Status};
use crate::jobs;

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    arguments.jobs.into_iter().for_each(jobs::set);
    let mut run = Run::new(arguments)?;
    let (stored, writes_baseline) = (Baselines::read(&run)?, run.arguments.write_baseline.is_some());
    let Audits { all, failures, timings } = Audits::of(&mut run)?;
    let baselines = Baselines::new(stored, &run, &all);
    let groups = copies::groups(&run, &all, &baselines);
    let audits: Vec<_> = all.into_iter().map(|audit| Mutex::new(Some(audit))).collect();
    let (mut printer, mut updates, mut printed) = (Printer::new(&run, timings), HashMap::new(), Ok(()));
    let review = |(_, group): (_, &Vec<usize>)| {
        let audit = audits[group[0]].lock().ok().and_then(|mut it| it.take()).expect("an input is in one group");
        run.review(&run.inputs[group[0]], audit?, group.len() - 1, &baselines.accepted(group[0]))
    };
    parallel::in_order(&groups, review, |(_, group), mut review| {
        updates.extend(review.as_mut().ok().and_then(|review| Some((group[0], review.update.take()?))));
        printed = printer.add(out, &Vec::from_iter(group.iter().map(|&it| &run.inputs[it])), review);
        let is_pointless = printed.is_err() || (output::is_closed() && !writes_baseline);
        if is_pointless { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    printed?;
    failures.iter().try_for_each(|error| printer.add_failed_estate(out, error))?;
    if writes_baseline {
        baselines.write(&run, updates)?;
    }
    let status = printer.finish(out, &run)?;
    // The program ends here, and freeing each file's tree would only delay that.
    std::mem::forget(run);
    Ok(status)
}
