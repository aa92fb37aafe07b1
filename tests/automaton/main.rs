//! `verify`, `bvm` and `check --confirm`.

mod betsy;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod comparisons;
mod confirm;
mod formulas;
mod generate;
#[path = "../random/mod.rs"]
mod random;
mod semantics;
mod vacuity;

use std::path::Path;

use serde::Deserialize;

#[derive(Debug, Deserialize)]
struct Report {
    states: Option<u64>,
    results: Vec<Verdict>,
}

#[derive(Debug, Deserialize)]
struct Verdict {
    formula: String,
    holds: Option<bool>,
    limit: Option<String>,
    rests_on_bound: bool,
    trace: Vec<Moment>,
    repeats_from: Option<usize>,
}

#[derive(Debug, Deserialize)]
struct Moment {
    activity: Option<String>,
    event: String,
    line: usize,
}

impl Verdict {
    /// The activities to which this happens in the trace, in order.
    fn all(&self, event: &str) -> Vec<&str> {
        self.trace
            .iter()
            .filter(|moment| moment.event == event)
            .filter_map(|moment| moment.activity.as_deref())
            .collect()
    }
}

fn verify(path: impl AsRef<Path>, formulas: &[impl AsRef<str>], options: &[&str]) -> Report {
    let mut arguments = vec!["verify", "--format", "json", path.as_ref().to_str().unwrap()];
    arguments.extend(formulas.iter().flat_map(|formula| ["--ctl", formula.as_ref()]).chain(options.iter().copied()));
    let outcome = common::run(arguments);
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|error| panic!("{error}: {}", outcome.stderr))
}

const DEFAULT_CHECKS: &[&str] = &[];

fn saved(text: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::with_suffix(".bpel").unwrap();
    std::fs::write(&file, text).unwrap();
    file
}
