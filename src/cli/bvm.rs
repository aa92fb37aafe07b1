//! `bvm`: shows the automaton.

use std::io::Write;
use std::path::PathBuf;

use super::loading::Loading;
use super::reading::Reading;
use super::searching::Asking;
use super::status::{Failure, Status};
use crate::report::automaton::{dot, smv, svg};
use crate::syntax::InputError;

#[derive(clap::Args)]
pub struct Arguments {
    /// The process
    file: PathBuf,
    /// How to write the automaton
    #[arg(long, value_enum, default_value_t = Format::Smv)]
    format: Format,
    #[command(flatten)]
    asking: Asking,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    loading: Loading,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// For NuSMV, with the formulas, or else the default checks
    Smv,
    /// For Graphviz
    Dot,
    /// A picture
    Svg,
}

pub fn run(
    Arguments { file, format, asking, reading, loading }: Arguments,
    out: &mut dyn Write,
) -> Result<Status, Failure> {
    let drawn = reading.with_process(&file, &loading.relations(&reading.config(&file)?)?, |process| {
        let questions = asking.questions(process)?;
        let too_large = || InputError::new("the automaton is too large to build; try a lower --bound");
        let (automaton, mut text) = (questions.automaton(format == Format::Smv).ok_or_else(too_large)?, Vec::new());
        let written = match format {
            Format::Smv => smv::write(&mut text, &questions, &automaton, smv::Reader::Person),
            Format::Dot => dot::write(&mut text, &automaton),
            Format::Svg => svg::write(&mut text, &automaton),
        };
        Ok(written.map(|()| text))
    });
    out.write_all(&drawn??)?;
    Ok(Status::Clean)
}
