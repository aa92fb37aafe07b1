//! The options of the automaton and of its search, which several commands share.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use super::status::tell;
use crate::bvm::formula::Logic;
use crate::bvm::{Questions, Search};
use crate::model::Process;
use crate::report::printable;
use crate::syntax::InputError;

const SECONDS_BETWEEN_REPORTS: u64 = 3;

#[derive(clap::Args)]
pub struct Bounding {
    /// How many instances of an event handler, a parallel forEach branch or a compensable scope in a loop to allow
    #[arg(long, default_value_t = 2, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100))]
    pub bound: u32,
}

#[derive(clap::Args)]
pub struct Asking {
    /// A CTL formula, such as 'AG (completed(Pay) -> AF end)'. It can be given more than once
    #[arg(long, value_name = "FORMULA")]
    ctl: Vec<String>,
    /// An LTL formula, such as 'F end'. It can be given more than once
    #[arg(long, value_name = "FORMULA")]
    pub ltl: Vec<String>,
    #[command(flatten)]
    bounding: Bounding,
}

#[derive(clap::Args)]
pub struct Searching {
    /// Give up on a question after this many states
    #[arg(long, default_value_t = 10_000_000, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=2_000_000_000))]
    max_states: u32,
    /// Give up on a question when its states take this much memory
    #[arg(long, default_value_t = 2048, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    max_memory: u32,
    /// Try every order of parallel steps, which makes counterexamples to invariants shortest
    #[arg(long)]
    no_reduction: bool,
}

impl Asking {
    /// Parses the formulas of `--ctl` and `--ltl`. If there are none, it returns the default checks.
    pub fn questions<'p>(&self, process: &'p Process) -> Result<Questions<'p>, InputError> {
        let mut questions = Questions::new(process, self.bounding.bound);
        let (ctl, ltl) = (self.ctl.iter().map(|it| (it, Logic::Ctl)), self.ltl.iter().map(|it| (it, Logic::Ltl)));
        ctl.chain(ltl).try_for_each(|(text, logic)| questions.ask(text, logic, None)).map_err(InputError::new)?;
        if questions.queries.is_empty() {
            questions.ask_the_defaults().map_err(InputError::new)?;
        }
        Ok(questions)
    }
}

impl Searching {
    /// Runs a search that reports on standard error if it takes long.
    pub fn run<T>(&self, path: &str, work: impl FnOnce(Search<'_>) -> T) -> T {
        let (started, reports) = (Instant::now(), AtomicU64::new(0));
        let progress = |states: usize| {
            let due = started.elapsed().as_secs() / SECONDS_BETWEEN_REPORTS;
            if reports.swap(due, Ordering::Relaxed) < due {
                tell(&format!("{}: {states} states so far", printable(path)));
            }
        };
        let (max_states, max_bytes) = (self.max_states as usize, (self.max_memory as usize) << 20);
        work(Search { max_states, max_bytes, reduces: !self.no_reduction, progress: &progress })
    }
}
