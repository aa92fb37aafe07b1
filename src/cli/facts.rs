//! `facts`: shows the relations that rules see.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::loading::Loading;
use super::reading::Reading;
use super::status::{Failure, Status};
use super::surveying::Surveying;
use crate::audit::{Analysis, BackEnd, Subject};
use crate::datalog::compiler::program::Relation;
use crate::datalog::compiler::{Program, suggestion};
use crate::model::ProjectKind;
use crate::report::facts::Listing;

#[derive(clap::Args)]
pub struct Arguments {
    /// The process, or the folder or the descriptor of an estate
    #[arg(value_name = "PATH")]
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
    let (Arguments { file, reading, .. }, config) = (&arguments, &arguments.reading.config(&arguments.file)?);
    let rules = arguments.loading.relations(config)?;
    let (program, is_project) = (&rules.program, file.is_dir() || ProjectKind::of(file).is_some());
    let is_stored_input = |it: &Relation| program.files[it.file].is_schema() && !it.internal && it.on_demand.is_none();
    let is_listed =
        |&index: &usize| is_stored_input(&program.relations[index]) && rules.is_of_estate(index) == is_project;
    let relations: Vec<usize> = match &arguments.relation[..] {
        [] => (0..program.relations.len()).filter(is_listed).collect(),
        names => names.iter().map(|name| find(program, name).map_err(Failure::Refused)).collect::<Result<_, _>>()?,
    };
    let list =
        |subject: &dyn Subject| Vec::from_iter(relations.iter().map(|&relation| Listing::new(subject, relation)));
    // Only the interpreter keeps private relations.
    let back_end = BackEnd::Interpreted;
    let (listings, status) = if is_project || relations.iter().any(|&it| rules.is_of_estate(it)) {
        if let Some(relation) = relations.iter().map(|&it| &program.relations[it]).find(|it| it.is_of_one_graph()) {
            return Err(Failure::Refused(format!("`{}` can be listed only for one process", relation.name)));
        }
        let (paths, rules) = (std::slice::from_ref(file), &rules.choosing(|_| false).asking(relations.clone()));
        Surveying { paths, reading, config, rules, back_end }.run(&|_| Ok(()), |analysis, _, _| list(analysis))?
    } else {
        let listings = reading.inspect(file, &rules, |graph| {
            let mut analysis =
                Analysis::of_files(graph, &rules, relations.iter().map(|&it| program.relations[it].file), &relations);
            analysis.derive(back_end, |_| {}).map(|()| list(&analysis))
        });
        (listings?, Status::Clean)
    };
    match arguments.out {
        Some(folder) => save(&listings, &arguments.relation, &folder)
            .map_err(|error| Failure::Refused(format!("cannot write to {}: {error}", folder.display())))?,
        None => listings.iter().try_for_each(|listing| listing.write_facts(out))?,
    }
    Ok(status)
}

/// Resolves a relation's name, preferring the user's relations and then public ones. A tie is an error.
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
