//! `verify`: model checks a process.

use std::io::Write;
use std::path::PathBuf;

use super::loading::Loading;
use super::nusmv;
use super::reading::Reading;
use super::searching::{Asking, Searching};
use super::status::{Failure, Status};
use crate::report::verdicts;
use crate::syntax::InputError;

#[derive(clap::Args)]
pub struct Arguments {
    /// The process
    file: PathBuf,
    #[command(flatten)]
    asking: Asking,
    /// Which model checker to use
    #[arg(long, value_enum, default_value_t = Checker::Builtin)]
    checker: Checker,
    /// How to show the verdicts
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    loading: Loading,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Checker {
    /// Takes CTL, and needs nothing installed
    Builtin,
    /// The program NuSMV or nuXmv on the PATH, which takes LTL too
    Nusmv,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// With each counterexample step by step
    Text,
    /// One document, for programs
    Json,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let Arguments { file, asking, checker, format, searching, reading, loading } = arguments;
    if checker == Checker::Builtin && !asking.ltl.is_empty() {
        return Err(Failure::Refused("the built-in checker takes only CTL; for --ltl, add --checker nusmv".to_owned()));
    }
    let path = file.display().to_string();
    let found = reading.with_process(&file, &loading.relations(&reading.config(&file)?)?, |process| {
        asking.questions(process)?.answer(|questions| match checker {
            Checker::Builtin => Ok(searching.run(&path, |search| questions.verify(search))),
            Checker::Nusmv => nusmv::verify(questions, process.root.numbers.len()).map_err(InputError::new),
        })
    })?;
    match format {
        Format::Text => verdicts::write_text(out, &path, &found)?,
        Format::Json => verdicts::write_json(out, &found)?,
    }
    let has = |holds| found.results.iter().any(|verdict| verdict.holds == holds);
    Ok(Status::of(has(None), has(Some(false))))
}
