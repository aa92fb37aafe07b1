//! `experiment`: plants defects in clean processes, and scores the default and the paper preset on them.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::discovery;
use super::reading::Reading;
use super::status::{Failure, Status, complain};
use crate::experiment::{Experiment, Results};
use crate::report::{experiment, plot, printable};

#[derive(clap::Args)]
pub struct Arguments {
    /// Processes, or folders to search
    #[arg(default_value = "corpus", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The seed that chooses the processes, and where to plant defects
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Where to write the instances, results.json and time.svg
    #[arg(long, default_value = "experiment", value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let config = arguments.reading.config(&arguments.paths[0])?;
    let (mut experiment, mut has_failed) =
        (Experiment::new(arguments.reading.auditor(&config, &arguments.paths)), false);
    let earlier_output = arguments.out.join(INSTANCES).canonicalize().ok();
    let is_input = |path: &Path| {
        earlier_output.as_ref().is_none_or(|it| !path.canonicalize().is_ok_and(|path| path.starts_with(it)))
    };
    let found = discovery::processes(&arguments.paths).announced();
    for (path, problem) in found.into_iter().filter(|(path, _)| is_input(path)) {
        if let Err(error) = problem.map_or_else(|| experiment.add(&path), Err) {
            complain(&error.about(&path.display().to_string()));
            has_failed = true;
        }
    }
    let results = experiment.run(arguments.seed).map_err(Failure::Refused)?;
    let folder = arguments.out.display().to_string();
    save(&results, &arguments.out).map_err(|error| Failure::Refused(format!("cannot write to {folder}: {error}")))?;
    experiment::write_tables(out, &results)?;
    writeln!(out, "\nThe instances, their truth and a plot of time against nodes are in {}.", printable(&folder))?;
    Ok(Status::of(has_failed, false))
}

const INSTANCES: &str = "planted";

fn save(results: &Results, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder.join(INSTANCES))?;
    for instance in &results.instances {
        fs::write(folder.join(INSTANCES).join(&instance.file), &instance.text)?;
    }
    experiment::write_json(&mut fs::File::create(folder.join("results.json"))?, results)?;
    fs::write(folder.join("time.svg"), plot::time_against_nodes(&results.timings)?)
}
