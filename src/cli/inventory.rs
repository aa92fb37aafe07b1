//! `inventory`: lists what an estate has.

use std::io::Write;
use std::path::PathBuf;

use super::loading::Loading;
use super::reading::Reading;
use super::status::{Failure, Status};
use super::surveying;
use crate::report::inventory::Inventory;
use crate::report::table::Format;

const EXAMPLES: &str = "\
Examples:
  bpel-audit inventory src                           What is there, and what nothing calls
  bpel-audit inventory src --format csv > all.csv    One row for each thing, for a spreadsheet";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Folders of projects, descriptors or processes
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to write the list
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(Arguments { paths, format, loading, reading }: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let config = reading.config(&paths[0])?;
    let (atlas, status) = surveying::atlas(&paths, &reading, &config, loading.relations(&config)?)?;
    Inventory::new(&atlas).write(out, format)?;
    Ok(status)
}
