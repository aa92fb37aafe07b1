//! Settles how many decisions are tracked at once, before any rule runs.
//!
//! The answer depends on the process alone. So set operations can be exact, and a finding is the same whichever rules
//! and back end run.

use super::{Analysis, Engine, RuleSet};
use crate::datalog::Set;
use crate::facts;
use crate::xcfg::{Lifetimes, Tracking, Xcfg};

/// How many decision nodes the set operations of the library may visit: a base, and more for each node of the graph.
const BASE_BUDGET: usize = 400_000;
const BUDGET_PER_NODE: usize = 64;
/// From the most precise. Set operations recurse once for each decision, which is what bounds the first.
const WIDTHS: [usize; 3] = [2_000, 12, 9];

pub fn choose(graph: &Xcfg<'_>, rules: &RuleSet) -> Tracking {
    let (lifetimes, budget) = (Lifetimes::new(graph), BASE_BUDGET + BUDGET_PER_NODE * graph.nodes.len());
    // With this many, the budget lasts even if every combination of outcomes differs at every node.
    let safe = (budget / graph.nodes.len()).ilog2() as usize;
    let mut refused = usize::MAX;
    for width in WIDTHS.into_iter().filter(|&width| width > safe) {
        let tracking = lifetimes.tracking(width);
        // Most decisions exclude or imply each other, so far more may fit. Only a trial can tell.
        if tracking.width <= safe || (tracking.width < refused && fits(graph, rules, &tracking, budget)) {
            return tracking;
        }
        refused = tracking.width;
    }
    lifetimes.tracking(safe)
}

/// Tries every analysis of the library that tracks decisions, whether a chosen rule needs it or not.
fn fits(graph: &Xcfg<'_>, rules: &RuleSet, tracking: &Tracking, budget: usize) -> bool {
    let units = rules.program.units.iter().enumerate();
    let tracking_units = units.filter(|(_, it)| it.is_built_in && it.inputs.contains(&facts::UNTRACKED));
    Set::can_afford(budget, || {
        let mut trial = Analysis::tracking(graph, rules, tracking_units.map(|(unit, _)| unit), &[], Some(tracking));
        // Any other failure will come again in the run itself, which reports it.
        let _ = trial.derive(Engine::Compiled, |_| {});
    })
}
