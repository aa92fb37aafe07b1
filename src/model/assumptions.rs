//! The rule files' assumptions about engines, functions and faults that shape the model, the graph and the automaton.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::profile::Profile;
use crate::syntax::expression::Name;

/// Each field is the relation of that name in `rules/lib/`.
#[derive(Default)]
pub struct Assumptions {
    pub pure: FxHashSet<String>,
    pub volatile: FxHashSet<String>,
    pub function_namespace: FxHashSet<String>,
    pub parses_xml: FxHashSet<String>,
    pub weak_fault: FxHashSet<String>,
    pub weakly_caught: FxHashSet<String>,
    pub weakly_missed: FxHashSet<String>,
    pub creates_paths_with: FxHashSet<String>,
    pub matches_bare_steps_with: FxHashSet<String>,
    pub tests_booleans_by_value_with: FxHashSet<String>,
    pub blocks: FxHashSet<String>,
    pub switches_when_blocked: bool,
    pub creates_all_parts: bool,
    pub sends_unset_messages: bool,
    pub may_survive_unset_reads: bool,
    pub starts_paths_at_source: bool,
    pub runs_alarms_in_turn: bool,
    pub confines_requests: bool,
    pub ignores_second_initiation: bool,
    pub ignores_outbound_match: bool,
    pub ignores_initial_values: bool,
    pub ignores_exit_on_standard_fault: bool,
    pub inserts_only_by_xpath2: bool,
    pub needs_xpath1_query_result: bool,
    pub takes_first_catch: bool,
}

/// Gives the assumptions for an engine profile, and for whether the process is older than WS-BPEL 2.0.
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
    /// Whether `pure` and `volatile` cover this function's namespace. An undeclared prefix counts as covered, since it
    /// is reported separately.
    pub fn knows_namespace_of(&self, function: &Name) -> bool {
        let is_listed = |uri: &str| self.function_namespace.iter().any(|start| uri.starts_with(start));
        function.prefix.is_none() || function.namespace.as_deref().is_none_or(is_listed)
    }

    pub fn cause_of(&self, source: FaultSource) -> Cause {
        let name = match source {
            FaultSource::Invoke => "invoke",
            FaultSource::Engine => "engine",
            FaultSource::Extension => "extension",
        };
        if self.weak_fault.contains(name) { Cause::Weak } else { Cause::Firm }
    }
}
