//! Which decisions the analyses still track on arrival at each node.
//!
//! A set can differ for each combination of outcomes, so its cost is exponential in the number of tracked decisions. As
//! in linear-scan register allocation, a decision is live from its first use to its last in evaluation order. Where too
//! many are live, the one whose next use is furthest ahead is forgotten, which only adds paths.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::decision::DecisionId;
use super::graph::Xcfg;
use super::ids::NodeId;
use crate::sorting::Arrange;

/// The live range of each decision, as positions in `Xcfg::sweep`.
pub struct Lifetimes<'g> {
    graph: &'g Xcfg<'g>,
    /// By decision: where its outcome is set or tested, in order.
    uses: Vec<Vec<usize>>,
    /// By position: the decisions that become live or are used there, and those that die after it.
    events: Vec<(Vec<DecisionId>, Vec<DecisionId>)>,
}

#[derive(Default)]
pub struct Tracking {
    /// The changes at each position of `Xcfg::sweep`.
    pub steps: Vec<Step>,
    /// The largest number of decisions tracked at once.
    pub width: usize,
    /// The first node at which a live decision is forgotten.
    pub first_loss: Option<NodeId>,
}

#[derive(Default)]
pub struct Step {
    /// The decisions that are no longer tracked on arrival at the node.
    pub removed: Vec<DecisionId>,
    /// The decisions that are tracked from the node on.
    pub added: Vec<DecisionId>,
}

impl<'g> Lifetimes<'g> {
    pub fn new(graph: &'g Xcfg<'g>) -> Self {
        let decisions = &graph.decisions;
        let mut lifetimes = Lifetimes { graph, uses: Vec::new(), events: Vec::new() };
        if decisions.all.is_empty() {
            return lifetimes;
        }
        let positions = graph.sweep_positions();
        let position = |node: NodeId| positions[node.0 as usize];
        for decision in &decisions.all {
            lifetimes
                .uses
                .push(decision.decided_at.iter().chain(&decision.preset_at).map(|it| position(it.0)).collect());
        }
        for &(node, term, _) in &decisions.assumptions {
            decisions.visit_term(term, &mut |decision| lifetimes.uses[decision.0 as usize].push(position(node)));
        }
        // Live ranges extend over whole loops, and to the end of a parallel construct, whose joins compare outcomes.
        let loops = Blocks::new(back_edges(graph, &positions));
        let ends = Blocks::new([loops.0.clone(), parallel_constructs(graph, &positions)].concat());
        lifetimes.events.resize_with(positions.len(), Default::default);
        for (uses, id) in lifetimes.uses.iter_mut().zip((0..).map(DecisionId)) {
            uses.arrange();
            let (Some(&first), Some(&last)) = (uses.first(), uses.last()) else { continue };
            uses.iter().chain([loops.around(first).start()]).for_each(|&at| lifetimes.events[at].0.push(id));
            lifetimes.events[*ends.around(last).end()].1.push(id);
        }
        lifetimes
    }

    /// Plans which decisions to track, with no more than `most` on arrival at any node.
    pub fn tracking(&self, most: usize) -> Tracking {
        let mut tracking = Tracking::default();
        // The last of `active` is evicted first: the furthest next use, and on a tie the least recently used.
        let (mut active, mut keys) = (BTreeSet::new(), vec![None; self.uses.len()]);
        let mut dead: &[DecisionId] = &[];
        for (position, (mentioned, dying)) in self.events.iter().enumerate() {
            let mut step = Step::default();
            for &id in dead {
                step.removed.extend(keys[id.0 as usize].take().filter(|key| active.remove(key)).map(|_| id));
            }
            while active.len() > most
                && let Some((_, _, index)) = active.pop_last()
            {
                keys[index as usize] = None;
                step.removed.push(DecisionId(index));
                tracking.first_loss.get_or_insert(self.graph.sweep[position]);
            }
            tracking.width = tracking.width.max(active.len());
            for &id in mentioned {
                let uses = &self.uses[id.0 as usize];
                let next = uses.get(uses.partition_point(|&at| at <= position)).copied().unwrap_or(usize::MAX);
                let key = (next, Reverse(position), id.0);
                match keys[id.0 as usize].replace(key) {
                    Some(earlier) => _ = active.remove(&earlier),
                    None => step.added.push(id),
                }
                active.insert(key);
            }
            dead = dying;
            tracking.steps.push(step);
        }
        tracking
    }
}

/// Disjoint ranges of positions, in order.
struct Blocks(Vec<RangeInclusive<usize>>);

impl Blocks {
    /// Sorts the ranges, and merges those that overlap.
    fn new(mut ranges: Vec<RangeInclusive<usize>>) -> Self {
        ranges.arrange_by_key(|range| *range.start());
        ranges.dedup_by(|later, earlier| {
            let overlaps = later.start() <= earlier.end();
            if overlaps {
                *earlier = *earlier.start()..=*earlier.end().max(later.end());
            }
            overlaps
        });
        Blocks(ranges)
    }

    fn around(&self, position: usize) -> RangeInclusive<usize> {
        let next = self.0.get(self.0.partition_point(|block| *block.end() < position));
        next.filter(|block| block.contains(&position)).cloned().unwrap_or(position..=position)
    }
}

/// The range of positions that each back edge spans. It starts just before the edge's target, so that a decision which
/// becomes live there is tracked on arrival.
fn back_edges(graph: &Xcfg<'_>, positions: &[usize]) -> Vec<RangeInclusive<usize>> {
    let edges = graph.outcome_edges().map(|(from, to)| (positions[from.0 as usize], positions[to.0 as usize]));
    edges.filter(|(from, to)| to <= from).map(|(from, to)| to.saturating_sub(1)..=from).collect()
}

fn parallel_constructs(graph: &Xcfg<'_>, positions: &[usize]) -> Vec<RangeInclusive<usize>> {
    let mut last = vec![0; graph.constructs.len()];
    for (node, &position) in graph.nodes.iter().zip(positions) {
        last[node.owner.0 as usize] = position.max(last[node.owner.0 as usize]);
    }
    let mut ranges = Vec::new();
    for (index, construct) in graph.constructs.iter().enumerate().rev() {
        construct.parent.inspect(|parent| last[parent.0 as usize] = last[index].max(last[parent.0 as usize]));
        if !construct.forks.is_empty() {
            ranges.push(positions[construct.start.0 as usize]..=last[index]);
        }
    }
    ranges
}
