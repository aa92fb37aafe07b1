//! The stages of an audit one by one, for the benchmarks.

use std::hint::black_box;
use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use super::{Analysis, Engine, RuleSet, findings};
use crate::bpel::{self, Imports, InputError, Loader};
use crate::xcfg;

pub const NAMES: [&str; 6] = ["read", "lower", "facts", "rules", "rules-interpreted", "findings"];

static RULES: LazyLock<RuleSet> = LazyLock::new(RuleSet::built_in);

/// Audits a file with the default preset, and says how long the stage of this name took.
/// The caller gives it a thread of its own.
pub fn time(stage: &str, path: &Path, loader: &dyn Loader) -> Option<Duration> {
    let engine = if stage == "rules-interpreted" { Engine::Interpreted } else { Engine::Compiled };
    let laps = laps(&loader.read(path).ok()?, path, loader, engine).ok()?;
    laps.into_iter().find(|(name, _)| stage.starts_with(name)).map(|(_, duration)| duration)
}

fn laps(
    bytes: &[u8],
    path: &Path,
    loader: &dyn Loader,
    engine: Engine,
) -> Result<Vec<(&'static str, Duration)>, InputError> {
    let (rules, mut laps, mut started) = (&*RULES, Vec::new(), Instant::now());
    let mut lap = |name| laps.push((name, std::mem::replace(&mut started, Instant::now()).elapsed()));
    let source = bpel::decode(bytes)?;
    let process = bpel::read_process(&source, path, None, &mut Imports::default(), loader)?;
    lap("read");
    let graph = xcfg::lower(&process);
    lap("lower");
    let analysis = Analysis::new(&graph, rules);
    lap("facts");
    let analysis = analysis.derived(engine)?;
    lap("rules");
    black_box(findings::collect(&analysis));
    lap("findings");
    Ok(laps)
}
