//! The stages of an audit one by one, for the benchmarks.

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use super::{Analysis, RULES, findings};
use crate::bpel::{self, Imports, Loader};
use crate::xcfg;

pub const NAMES: [&str; 5] = ["read", "lower", "facts", "rules", "findings"];

/// Audits a file with every rule, and says how long each stage took. The caller gives it a thread of its own.
pub fn time(path: &Path, loader: &dyn Loader) -> Result<[Duration; 5], String> {
    let bytes = loader.read(path).map_err(|error| error.to_string())?;
    let rules: Vec<_> = RULES.iter().collect();
    let mut started = Instant::now();
    let mut lap = || std::mem::replace(&mut started, Instant::now()).elapsed();

    let source = bpel::decode(&bytes).map_err(|error| error.cause)?;
    let process =
        bpel::read_process(&source, path, None, &mut Imports::default(), loader).map_err(|error| error.cause)?;
    let read = lap();
    let graph = xcfg::lower(&process);
    let lower = lap();
    let analysis = Analysis::new(&graph, rules.iter().map(|rule| rule.unit), &[]);
    let facts = lap();
    let analysis = analysis.derived();
    let derive = lap();
    black_box(findings::collect(&analysis, &source, &rules));
    Ok([read, lower, facts, derive, lap()])
}
