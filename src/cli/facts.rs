//! `facts`: shows the relations that rules see.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::loading::Loading;
use super::reading::Reading;
use super::status::{Failure, Status};
use crate::audit::{Analysis, Engine};
use crate::datalog::compiler::program::Relation;
use crate::datalog::compiler::{Program, suggestion};
use crate::report::facts::Listing;

#[derive(clap::Args)]
pub struct Arguments {
    /// The process
    file: PathBuf,
    /// Any input or derived relation, as NAME or FILE.NAME [default: every stored input]
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    relation: Vec<String>,
    /// Write one tab-separated NAME.facts for each relation into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let rules = arguments.loading.relations(&arguments.reading.config(&arguments.file)?)?;
    let program = &rules.program;
    let is_stored_input = |it: &Relation| program.files[it.file].is_schema() && !it.internal && it.on_demand.is_none();
    let relations: Vec<usize> = match &arguments.relation[..] {
        [] => (0..program.relations.len()).filter(|&index| is_stored_input(&program.relations[index])).collect(),
        names => names.iter().map(|name| find(program, name).map_err(Failure::Refused)).collect::<Result<_, _>>()?,
    };
    let listings = arguments.reading.inspect(&arguments.file, &rules, |graph| {
        let files = relations.iter().map(|&relation| program.relations[relation].file);
        let mut analysis = Analysis::of_files(graph, &rules, files, &relations);
        // Only the interpreter keeps private relations.
        analysis.derive(Engine::Interpreted, |_| {})?;
        Ok(relations.iter().map(|&relation| Listing::new(&analysis, relation)).collect::<Vec<_>>())
    })?;
    match arguments.out {
        Some(folder) => save(&listings, &arguments.relation, &folder)
            .map_err(|error| Failure::Refused(format!("cannot write to {}: {error}", folder.display())))?,
        None => listings.iter().try_for_each(|listing| listing.write_facts(out))?,
    }
    Ok(Status::Clean)
}

/// A name means the user's relation first, then a public one, and then a private one if there is only one.
fn find(program: &Program, name: &str) -> Result<usize, String> {
    let qualified = |relation: &Relation| {
        let file = &program.files[relation.file];
        format!("{}.{}", if file.is_schema() { "schema" } else { &file.name }, relation.name)
    };
    let rank = |relation: &Relation| (program.files[relation.file].is_built_in, !relation.public || relation.internal);
    let running = program.relations.iter().enumerate().filter(|(_, it)| program.files[it.file].template.is_none());
    let named: Vec<_> = running.filter(|(_, it)| it.name == name || qualified(it) == name).collect();
    let best = named.iter().map(|(_, relation)| rank(relation)).min();
    match &named.iter().filter(|(_, relation)| Some(rank(relation)) == best).collect::<Vec<_>>()[..] {
        [(index, _)] => Ok(*index),
        [] => Err(format!(
            "there is no relation `{name}`{}",
            suggestion(name, program.relations.iter().map(|it| it.name.as_str()))
        )),
        several => {
            let choices: Vec<_> = several.iter().map(|(_, relation)| qualified(relation)).collect();
            Err(format!("several files have a relation `{name}`; use one of {}", choices.join(", ")))
        }
    }
}

fn save(listings: &[Listing], asked: &[String], folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    for (index, listing) in listings.iter().enumerate() {
        // The private relations of two files can have one name.
        let is_shared = listings.iter().filter(|other| other.name == listing.name).count() > 1;
        let name = asked.get(index).filter(|_| is_shared).unwrap_or(&listing.name);
        let mut file = BufWriter::new(File::create(folder.join(format!("{name}.facts")))?);
        listing.write_tab_separated(&mut file)?;
        file.flush()?;
    }
    Ok(())
}
