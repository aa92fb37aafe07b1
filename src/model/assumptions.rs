//! What the rule files assume of engines, functions and faults, as far as it shapes the model, its graph and its automaton.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::profile::Profile;

/// Each field is the relation of that name in `rules/lib/`.
#[derive(Default)]
pub struct Assumptions {
    pub pure: FxHashSet<String>,
    pub volatile: FxHashSet<String>,
    pub weak_fault: FxHashSet<String>,
    pub weakly_caught: FxHashSet<String>,
    pub weakly_missed: FxHashSet<String>,
    pub creates_paths_with: FxHashSet<String>,
    pub creates_all_parts: bool,
    pub sends_unset_messages: bool,
    pub runs_alarms_in_turn: bool,
    pub confines_requests: bool,
}

/// Gives those for an engine, and for a process that is older than WS-BPEL 2.0 or not.
pub type Assume<'a> = &'a (dyn Fn(Profile, bool) -> Arc<Assumptions> + Sync);

/// Whether something happens on an ordinary run, or only under a weak assumption.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Firm,
    Weak,
}

#[derive(Clone, Copy)]
pub enum FaultSource {
    Invoke,
    Engine,
    Extension,
}

impl Assumptions {
    pub fn cause_of(&self, source: FaultSource) -> Cause {
        let name = match source {
            FaultSource::Invoke => "invoke",
            FaultSource::Engine => "engine",
            FaultSource::Extension => "extension",
        };
        if self.weak_fault.contains(name) { Cause::Weak } else { Cause::Firm }
    }
}
