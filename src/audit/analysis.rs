//! The facts of one process, and what rules derive from them.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::evaluation::{BackEnd, Evaluation};
use super::rules::{RuleSet, Schedule};
use crate::facts::{self, GraphRelations, Numbering, Paths};
use crate::syntax::InputError;
use crate::xcfg::{ConstructId, NodeId, Order, Tracking, Xcfg};

pub struct Analysis<'g> {
    pub graph: &'g Xcfg<'g>,
    pub evaluation: Evaluation<'g>,
    pub numbering: Numbering<'g>,
    /// The first node at which the analyses stop tracking a decision that is still live.
    pub first_loss: Option<NodeId>,
    pub(super) on_demand: GraphRelations<'g>,
    pub(super) paths: Paths,
    pub(super) secrets: OnceCell<Vec<String>>,
    pub(super) by_start_tag: OnceCell<FxHashMap<usize, ConstructId>>,
    schedule: Arc<Schedule>,
}

impl<'g> Analysis<'g> {
    /// Extracts the facts that `files` need, and the relations in `inputs`. `choose` picks the decisions to track,
    /// and is called only if one of the files tracks decisions.
    pub(super) fn tracking(
        graph: &'g Xcfg<'g>,
        rules: &'g RuleSet,
        files: impl IntoIterator<Item = usize>,
        inputs: &[usize],
        choose: impl FnOnce() -> Rc<Tracking>,
    ) -> Self {
        let schedule = rules.schedule(files.into_iter().collect(), inputs);
        let is_tracking = schedule.wanted[facts::UNTRACKED];
        let tracking = &*if is_tracking { choose() } else { Rc::default() };
        let (order, mut evaluation) = (Order::new(graph), Evaluation::new(rules));
        let (paths, numbering, in_facts) =
            facts::extract(graph, &order, tracking, &schedule.wanted, &mut evaluation.database);
        let first_loss = tracking.first_loss.or(graph.decisions.first_skipped).filter(|_| is_tracking).or(in_facts);
        let (on_demand, (secrets, by_start_tag)) = (GraphRelations { graph, order }, Default::default());
        Analysis { graph, evaluation, numbering, first_loss, on_demand, paths, secrets, by_start_tag, schedule }
    }

    /// Runs the scheduled rule files, and calls `done` after each.
    pub fn derive(&mut self, back_end: BackEnd, done: impl FnMut(usize)) -> Result<(), InputError> {
        self.evaluation.run(&self.schedule.files, &self.on_demand, back_end, done)
    }

    pub fn node(&self, value: u32) -> NodeId {
        self.graph.by_rank[value as usize]
    }
}
