//! Chooses how many decisions are tracked at once (the width), before any rule runs.
//!
//! The width depends only on the process and on whether it has a project. Set operations can therefore be exact, and
//! a finding is the same whichever rules and back end run.

use std::rc::Rc;

use super::analysis::Analysis;
use super::evaluation::BackEnd;
use super::rules::RuleSet;
use crate::datalog::Set;
use crate::facts;
use crate::xcfg::{Lifetimes, Tracking, Xcfg};

/// The budget of decision-diagram nodes that set operations may visit is this base, plus a share per graph node.
const BASE_BUDGET: usize = 600_000;
const BUDGET_PER_NODE: usize = 64;
/// The widths to try, most precise first. Set operations recurse once per decision, so the stack bounds the largest.
const WIDTHS: [usize; 3] = [2_000, 12, 9];

impl<'g> Analysis<'g> {
    /// Extracts the facts that `files` need, and the relations in `inputs`.
    pub fn of_files(
        graph: &'g Xcfg<'g>,
        rules: &'g RuleSet,
        files: impl IntoIterator<Item = usize>,
        inputs: &[usize],
    ) -> Self {
        Analysis::tracking(graph, rules, files, inputs, || choose(graph, rules))
    }
}

fn choose(graph: &Xcfg<'_>, rules: &RuleSet) -> Rc<Tracking> {
    let (lifetimes, budget) = (Lifetimes::new(graph), BASE_BUDGET + BUDGET_PER_NODE * graph.nodes.len());
    // At this width, the budget suffices even if every combination of outcomes differs at every node.
    let safe = (budget / graph.nodes.len()).ilog2() as usize;
    let mut refused = usize::MAX;
    for width in WIDTHS.into_iter().filter(|&width| width > safe) {
        let tracking = Rc::new(lifetimes.tracking(width));
        // Most decisions exclude or imply each other, so a far greater width may fit. Only a trial run can tell.
        if tracking.width <= safe || (tracking.width < refused && fits(graph, rules, &tracking, budget)) {
            return tracking;
        }
        refused = tracking.width;
    }
    Rc::new(lifetimes.tracking(safe))
}

/// Whether a trial run stays within the budget. It runs every built-in analysis that tracks decisions, chosen or not.
fn fits(graph: &Xcfg<'_>, rules: &RuleSet, tracking: &Rc<Tracking>, budget: usize) -> bool {
    let needed = rules.program.schedule(rules.built_in_files(graph.process));
    let tracking_files = needed.into_iter().filter(|&it| rules.program.files[it].inputs.contains(&facts::UNTRACKED));
    Set::can_afford(budget, || {
        let mut trial = Analysis::tracking(graph, rules, tracking_files, &[], || tracking.clone());
        // Any other failure recurs in the real run, which reports it.
        let _ = trial.derive(BackEnd::Compiled, |_| {});
    })
}
