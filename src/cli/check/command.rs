//! Audits the inputs, and shows each as its turn comes.

use std::collections::HashMap;
use std::io::Write;
use std::ops::ControlFlow;

use super::arguments::Arguments;
use super::baselines::Baselines;
use super::inputs::Run;
use super::printer::Printer;
use super::{copies, parallel};
use crate::cli::output;
use crate::cli::status::{Failure, Status};

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let run = Run::new(arguments)?;
    let (baselines, writes_baseline) = (Baselines::open(&run)?, run.arguments.write_baseline.is_some());
    let (mut printer, mut updates, mut printed) = (Printer::new(&run), HashMap::new(), Ok(()));
    let review = |(_, group): (_, &Vec<usize>)| {
        run.review(&run.inputs[group[0]], group.len() - 1, &baselines.accepted(group[0]))
    };
    parallel::in_order(&copies::groups(&run, &baselines)?, run.arguments.jobs, review, |(_, group), mut review| {
        updates.extend(review.as_mut().ok().and_then(|review| Some((group[0], review.update.take()?))));
        printed = printer.add(out, &Vec::from_iter(group.iter().map(|&it| run.inputs[it].name.as_str())), review);
        let is_pointless = printed.is_err() || (output::is_closed() && !writes_baseline);
        if is_pointless { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    printed?;
    if writes_baseline {
        baselines.write(&run, updates)?;
    }
    Ok(printer.finish(out, &run)?)
}
