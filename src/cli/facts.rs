//! `facts`: shows the relations that rules see.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::reading::Reading;
use super::{Failure, Status};
use crate::audit::{Analysis, PROGRAM};
use crate::datalog::compiler::program::Relation;
use crate::datalog::compiler::suggestion;
use crate::report::facts::Listing;

#[derive(clap::Args)]
pub struct Arguments {
    /// The process
    file: PathBuf,
    /// An input relation, or a public one of the library [default: every stored input]
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    relation: Vec<String>,
    /// Write one tab-separated NAME.facts for each relation into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let relations = chosen(&arguments.relation)?;
    let listings = arguments.reading.inspect(&arguments.file, |source, graph| {
        let units = relations.iter().map(|&relation| PROGRAM.relations[relation].unit);
        let analysis = Analysis::new(graph, units, &relations).derived();
        relations.iter().map(|&relation| Listing::new(&analysis, source, relation)).collect::<Vec<_>>()
    })?;
    match arguments.out {
        Some(folder) => save(&listings, &folder)
            .map_err(|error| Failure::Refused(format!("cannot write to {}: {error}", folder.display())))?,
        None => listings.iter().try_for_each(|listing| listing.write_facts(out))?,
    }
    Ok(Status::Clean)
}

fn chosen(names: &[String]) -> Result<Vec<usize>, Failure> {
    let offered = || PROGRAM.relations.iter().enumerate().filter(|(_, relation)| relation.public && !relation.internal);
    if names.is_empty() {
        let is_stored_input = |relation: &Relation| relation.unit == 0 && relation.on_demand.is_none();
        return Ok(offered().filter(|(_, relation)| is_stored_input(relation)).map(|(index, _)| index).collect());
    }
    let find = |name: &String| {
        offered().find(|(_, relation)| relation.name == *name).map(|(index, _)| index).ok_or_else(|| {
            let hint = suggestion(name, offered().map(|(_, relation)| relation.name.as_str()));
            Failure::Refused(format!("there is no relation `{name}`{hint}"))
        })
    };
    names.iter().map(find).collect()
}

fn save(listings: &[Listing], folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    for listing in listings {
        let mut file = BufWriter::new(File::create(folder.join(format!("{}.facts", listing.name)))?);
        listing.write_tab_separated(&mut file)?;
        file.flush()?;
    }
    Ok(())
}
