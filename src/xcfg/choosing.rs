//! Chooses what the analyses keep track of along a path: link statuses, the choices that settle links, conditions
//! that must agree, and whether a compensation handler is installed.
//!
//! Leaving a decision out is always safe, since it only lets more paths through. Keeping one is safe only if no
//! thread can carry an outcome that another thread has since changed.

use rustc_hash::FxHashMap;

use super::bounds::{FixedBound, Write};
use super::decision::{Decision, DecisionId, Decisions, Test};
use super::epochs::Epochs;
use super::graph::Xcfg;
use super::ids::{ConstructId, NodeId};
use super::lanes::Lanes;
use crate::model::{Atom, Certainty, Origin, Overlap, Value, VarId};
use crate::sorting::Arrange;

/// A test of a variable with more writes than this is not tracked across activities.
const MAX_WRITES: usize = 500;

/// The possible decisions that lowering has collected.
#[derive(Default)]
pub struct Candidates<'p> {
    pub tests: Vec<Test<'p>>,
    /// By `LinkId`: the nodes that are passed only with one status.
    pub links: Vec<Vec<(NodeId, bool)>>,
    pub choices: Vec<Choice>,
    pub installations: Vec<Installation>,
    /// The first `compensate` that shares its call nodes with other `compensate`s.
    pub first_merged: Option<NodeId>,
}

/// The mutually exclusive alternatives of a construct that several links leave, each as the node that selects it.
pub struct Choice {
    pub ways: Vec<NodeId>,
    /// The alternatives that contain the source of such a link.
    pub with_links: Vec<NodeId>,
    /// The start of the outermost flow that declares one of those links.
    pub flow: NodeId,
}

pub struct Installation {
    pub decision: Decision,
    /// The node at which the handler's scope completes, if that happens at most once.
    pub only_completion: Option<NodeId>,
}

struct Chooser<'g> {
    graph: &'g Xcfg<'g>,
    lanes: Lanes,
    epochs: Epochs<'g>,
    /// The chosen decisions, each with the node that first mentions it. That node fixes the BDD variable order.
    chosen: Vec<(NodeId, Decision)>,
    /// The index in `chosen` of each atom's decision, by the atom's key and the node that evaluates it.
    atoms: FxHashMap<(&'g str, NodeId), usize>,
    followed: Vec<(NodeId, VarId, bool)>,
    skipped: Vec<NodeId>,
}

pub fn choose<'g>(graph: &'g Xcfg<'g>, candidates: Candidates<'g>) -> Decisions {
    let mut chooser = Chooser {
        graph,
        lanes: Lanes::new(graph),
        epochs: Epochs::new(graph),
        chosen: Vec::new(),
        atoms: FxHashMap::default(),
        followed: Vec::new(),
        skipped: Vec::from_iter(candidates.first_merged),
    };
    chooser.choose_links(candidates.links);
    candidates.choices.iter().for_each(|choice| chooser.choose_way(choice));
    candidates.installations.into_iter().for_each(|installation| chooser.choose_installation(installation));
    chooser.choose_atoms(&candidates.tests);
    chooser.finish(&candidates.tests)
}

impl<'g> Chooser<'g> {
    fn choose_links(&mut self, statuses: Vec<Vec<(NodeId, bool)>>) {
        let true_links = self.graph.links.iter().map(|link| link.status[1]);
        let reached = if statuses.is_empty() { Vec::new() } else { self.graph.reachable_from(true_links) };
        for ((link, nodes), decided_at) in self.graph.process.links.iter().zip(&self.graph.links).zip(statuses) {
            let is_set_once = link.declaration.is_some() && link.crosses.is_none() && nodes.held_by.is_none();
            if let [source] = nodes.sources[..]
                && is_set_once
                && nodes.status.iter().all(|status| reached[status.0 as usize])
            {
                let forgotten_at = vec![nodes.opened, self.graph.owner(nodes.opened).end];
                self.chosen.push((source.node, Decision { forgotten_at, decided_at, preset_at: Vec::new() }));
            }
        }
    }

    /// Encodes the choice as an if-else chain: one decision separates each alternative from the remaining ones.
    /// Alternatives without links come last, and need no decision.
    fn choose_way(&mut self, Choice { ways, with_links, flow }: &Choice) {
        let mut remaining = ways.clone();
        for &own in with_links.iter().take(ways.len().saturating_sub(1)) {
            let decided_at = remaining.iter().map(|&way| (way, way == own)).collect();
            let forgotten_at = vec![*flow, self.graph.owner(*flow).end];
            self.chosen.push((own, Decision { forgotten_at, decided_at, preset_at: Vec::new() }));
            remaining.retain(|&way| way != own);
        }
    }

    fn choose_installation(&mut self, Installation { decision, only_completion }: Installation) {
        let (graph, tests) = (self.graph, Vec::from_iter(decision.decided_at.iter().map(|&(node, _)| node)));
        let Some((index, completion)) = self.keep_if_safe(decision, &tests).zip(only_completion) else { return };
        // Each fork kills the decision, but the branch that contains the scope knows that it has not completed yet.
        let around =
            graph.outward(graph.node(completion).owner).take_while(|&it| graph.construct(it).snapshot.is_none());
        for branch in around.filter(|&it| graph.construct(it).branch.is_some()) {
            let first = graph.within(branch)[0];
            if !graph.construct(branch).has_links_out && !graph.construct(branch).forks.contains(&first) {
                self.chosen[index].1.decided_at.push((first, false));
            }
        }
    }

    fn choose_atoms(&mut self, tests: &'g [Test<'g>]) {
        let mut writes: FxHashMap<VarId, Vec<Write<'g>>> = FxHashMap::default();
        for id in self.graph.node_ids() {
            for write in self.graph.node(id).accesses().iter().filter(|access| access.is_write()) {
                writes.entry(write.place.variable).or_default().push((id, write));
            }
        }
        let mut uses: Vec<(&Atom, &Test<'_>)> = Vec::new();
        for test in tests {
            test.formula.visit_leaves(&mut |atom| uses.push((atom, test)));
        }
        uses.arrange_by_key(|&(atom, test)| (&atom.key, test.evaluated_at));
        uses.dedup_by_key(|&mut (atom, test)| (&atom.key, test.evaluated_at));
        for uses in uses.chunk_by(|one, other| one.0.key == other.0.key) {
            let tracked = if uses[0].0.is_local { Vec::new() } else { self.track_across_activities(uses, &writes) };
            let is_left = |(_, test): &(_, &Test<'_>)| tracked.binary_search(&test.evaluated_at).is_err();
            self.track_within_activities(&Vec::from_iter(uses.iter().copied().filter(is_left)));
        }
    }

    /// Tries to track one atom across activities. Returns the tests at which it is tracked, sorted.
    fn track_across_activities(
        &mut self,
        uses: &[(&'g Atom, &Test<'_>)],
        writes: &FxHashMap<VarId, Vec<Write<'g>>>,
    ) -> Vec<NodeId> {
        let (graph, atom) = (self.graph, uses[0].0);
        let mut decision = Decision::default();
        let writes_of = |variable: VarId| writes.get(&variable).map_or(&[][..], Vec::as_slice);
        let bound = FixedBound::of(atom, writes_of);
        for read in &atom.reads {
            let writes = writes_of(read.variable);
            if graph.process.variable(read.variable).origin == Origin::External {
                return Vec::new();
            }
            if writes.len() > MAX_WRITES {
                self.skipped.push(uses[0].1.evaluated_at);
                return Vec::new();
            }
            if bound.as_ref().is_some_and(|bound| bound.place == read) {
                continue;
            }
            for &(node, write) in writes.iter().filter(|(_, write)| write.place.overlap(read) != Overlap::Never) {
                decision.forgotten_at.push(node);
                if let (Some(Value::Constant(constant)), Certainty::Sure) = (&write.value, write.certainty) {
                    let against_bound = || bound.as_ref()?.outcome_given(&write.place, constant);
                    let outcome = atom.outcome_given(&write.place, constant).or_else(against_bound);
                    decision.preset_at.extend(outcome.map(|outcome| (node, outcome)));
                }
            }
        }
        // Skip the test of a loop that never writes its condition: tracking it would claim that the loop never ends.
        let changes = |test: &Test<'_>| {
            decision.forgotten_at.iter().any(|&it| graph.contains(graph.node(test.evaluated_at).owner, it))
        };
        let places: Vec<_> = uses
            .iter()
            .filter(|(_, test)| !test.is_loop_test || changes(test))
            .map(|(_, test)| test.evaluated_at)
            .collect();
        if places.len() <= usize::from(decision.preset_at.is_empty()) {
            return Vec::new();
        }
        let is_settled = decision.preset_at.len() == decision.forgotten_at.len();
        let is_written_in_parallel = decision.forgotten_at.iter().any(|&it| !self.lanes.of(graph, it).is_empty());
        let epochs = is_written_in_parallel.then(|| self.epochs.split(decision.clone(), &places));
        // Where no test follows a parallel write, the outcome from before the fork can be kept too.
        let are_all_early = epochs.as_ref().is_some_and(|[(_, early), _]| early.len() == places.len());
        if !(are_all_early && decision.preset_at.iter().all(|&(it, _)| self.lanes.of(graph, it).is_empty()))
            && let Some(index) = self.keep_if_safe(decision, &places)
        {
            self.stands_for(index, atom, &places, is_settled);
            return places;
        }
        let mut tracked = Vec::new();
        for (decision, places) in epochs.into_iter().flatten() {
            if places.len() > usize::from(decision.preset_at.is_empty()) {
                self.chosen.push((places[0], decision));
                self.stands_for(self.chosen.len() - 1, atom, &places, false);
                tracked.extend(places);
            }
        }
        tracked.arrange();
        tracked
    }

    /// Binds the atom to decision `index` at the tests in `places`, and kills the decision after its last use.
    fn stands_for(&mut self, index: usize, atom: &'g Atom, places: &[NodeId], is_settled: bool) {
        let graph = self.graph;
        for &place in places {
            self.followed.extend(atom.reads.iter().map(|read| (place, read.variable, is_settled)));
            self.atoms.insert((atom.key.as_str(), place), index);
        }
        let owner = graph.node(places[places.len() - 1]).owner;
        let is_reentered = |&it: &ConstructId| graph.construct(it).repeats || !graph.construct(it).forks.is_empty();
        let needed_until = graph.outward(owner).filter(is_reentered).last().unwrap_or(owner);
        self.chosen[index].1.forgotten_at.push(graph.construct(needed_until).last);
    }

    /// The conditions of one `if`, or of the links out of one activity, are evaluated together: no write comes between.
    fn track_within_activities(&mut self, uses: &[(&'g Atom, &Test<'_>)]) {
        let graph = self.graph;
        let occasion = |test: &Test<'_>| (graph.node(test.evaluated_at).owner, graph.node(test.evaluated_at).role);
        for together in
            uses.chunk_by(|one, other| occasion(one.1) == occasion(other.1)).filter(|together| together.len() > 1)
        {
            let first = together[0].1.evaluated_at;
            let mut forgotten_at = vec![first, graph.owner(first).last];
            forgotten_at
                .extend(self.lanes.of(graph, first).iter().flat_map(|lane| &graph.construct(lane.construct).forks));
            self.atoms.extend(
                together.iter().map(|(atom, test)| ((atom.key.as_str(), test.evaluated_at), self.chosen.len())),
            );
            self.chosen.push((first, Decision { forgotten_at, ..Decision::default() }));
        }
    }

    /// Keeps the decision, and returns its index, if each parallel construct that kills it uses it in one branch only.
    /// The forks of those constructs kill it too, so no other branch carries a stale outcome.
    fn keep_if_safe(&mut self, mut decision: Decision, tests: &[NodeId]) -> Option<usize> {
        let graph = self.graph;
        let lanes_of =
            |nodes: &[NodeId]| nodes.iter().flat_map(|&node| self.lanes.of(graph, node)).copied().collect::<Vec<_>>();
        let mut branches: FxHashMap<ConstructId, usize> = FxHashMap::default();
        for lane in lanes_of(&decision.forgotten_at) {
            let has_links = graph.construct(lane.child).has_links_out;
            // A link would carry an outcome to another branch, where it could go stale.
            let is_inside =
                |node: &&NodeId| self.lanes.of(graph, **node).iter().any(|it| it.construct == lane.construct);
            let mut places = decision.forgotten_at.iter().chain(tests).filter(is_inside);
            if (has_links && places.next().is_some_and(|first| places.any(|other| other != first)))
                || graph.construct(lane.child).overlaps_itself
                || *branches.entry(lane.construct).or_insert(lane.branch) != lane.branch
            {
                return None;
            }
        }
        if lanes_of(tests).iter().any(|lane| branches.get(&lane.construct).is_some_and(|&branch| branch != lane.branch))
        {
            return None;
        }
        decision.forgotten_at.extend(branches.keys().flat_map(|&construct| &graph.construct(construct).forks));
        self.chosen.push((*tests.first()?, decision));
        Some(self.chosen.len() - 1)
    }

    fn finish(self, tests: &[Test<'_>]) -> Decisions {
        let mut chosen: Vec<_> = self.chosen.into_iter().enumerate().collect();
        chosen.arrange_by_key(|(_, (first, _))| *first);
        let ids: FxHashMap<usize, DecisionId> =
            chosen.iter().zip(0..).map(|((index, _), id)| (*index, DecisionId(id))).collect();
        let mut decisions = Decisions {
            all: chosen.into_iter().map(|(_, (_, decision))| decision).collect(),
            followed: self.followed,
            first_skipped: self.skipped.into_iter().chain(self.epochs.first_skipped).min(),
            ..Decisions::default()
        };
        for test in tests {
            let decision_of =
                |atom: &Atom| self.atoms.get(&(atom.key.as_str(), test.evaluated_at)).map(|index| ids[index]);
            let mut is_tracked = false;
            test.formula.visit_leaves(&mut |atom| is_tracked |= decision_of(atom).is_some());
            if is_tracked {
                let term = decisions.add_term(test.formula, &decision_of);
                decisions.assumptions.push((test.node, term, test.outcome));
            }
        }
        decisions
    }
}
