//! `lineage`: shows where the value of a field comes from, or where it goes.

use std::io::Write;
use std::path::PathBuf;

use super::disk;
use super::loading::Loading;
use super::reading::Reading;
use super::status::{Failure, Status};
use crate::audit::lineage::{self, Direction, Question};
use crate::report::lineage::{write_json, write_picture, write_text};

const EXAMPLES: &str = "\
Examples:
  bpel-audit lineage order.bpel output.payload/total             Where the total of the reply comes from
  bpel-audit lineage order.bpel input.payload/account --forward  What becomes of the account
  bpel-audit lineage order.bpel line/price --format svg > p.svg  Each field whose path ends in line/price, drawn";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The process or the mediator
    file: PathBuf,
    /// VARIABLE[.PART][/NAME]..., or just the last names. Prefixes and predicates are ignored.
    field: String,
    /// Look for the callers and callees of the process in this folder [default: its Git checkout]
    #[arg(long, value_name = "DIR")]
    within: Vec<PathBuf>,
    /// Show where the field's value goes, instead of where it comes from
    #[arg(long)]
    forward: bool,
    /// How to show the steps
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A tree, with the nearest steps outermost
    Text,
    /// One document, for programs
    Json,
    /// A picture, with arrows as the data flows
    Svg,
}

pub fn run(
    Arguments { file, field, within, forward, format, loading, reading }: Arguments,
    out: &mut dyn Write,
) -> Result<Status, Failure> {
    let (config, folders) = (reading.config(&file)?, Vec::from_iter(within.iter().map(|it| disk::identity(it))));
    let direction = if forward { Direction::Forward } else { Direction::Backward };
    let question = Question { file: &file, field: &field, direction, folders: &folders };
    let lineage = lineage::of(question, &reading.auditor(&config, &within), loading.relations(&config)?);
    let lineage = lineage.map_err(|error| Failure::about(&file, &error))?;
    match format {
        Format::Text => write_text(out, &lineage)?,
        Format::Json => write_json(out, &lineage)?,
        Format::Svg => write_picture(out, &lineage)?,
    }
    Ok(Status::Clean)
}
