//! The and-or graph with its helper nodes, and the decisions that are tracked through it.

use super::inputs::Inputs;
use crate::datalog::Set;
use crate::xcfg::{DecisionId, EdgeKind, Gate, Schedule, Term, TermId, Tracking};

impl Inputs<'_, '_> {
    pub fn add_wiring(&mut self, tracking: &Tracking) {
        let graph = self.graph;
        self.entry(graph.constructs[0].start);
        // The analyses go on past a link that is never set. Only a link with no source, or a backward one, can be so.
        let doubtful = graph.links.iter().filter(|link| link.sources.is_empty() || graph.runs_back(link));
        let is_reached =
            graph.reachable_from(doubtful.flat_map(|link| link.status).chain(graph.pauses.iter().copied()));
        self.database.expect_no_duplicates(Self::VERTEX, 1);
        for node in graph.node_ids().filter(|node| is_reached[node.0 as usize]) {
            self.vertex(node);
            match graph.node(node).gate {
                Some(Gate::Awaits(first, second)) => self.awaits(node, first, second),
                Some(Gate::Requires(first, second)) => self.requires(node, first, second),
                None => {}
            }
        }
        for edge in graph.edges.iter().filter(|edge| edge.carries && is_reached[edge.from.0 as usize]) {
            match edge.kind {
                EdgeKind::Fault => self.escapes(edge.from, edge.to),
                EdgeKind::Weak => self.escapes_weakly(edge.from, edge.to),
                _ => self.passes(edge.from, edge.to),
            }
        }
        for handler in &graph.constructs {
            let Some((node, scope)) = handler.snapshot.zip(handler.parent) else { continue };
            self.snapshot(node);
            if graph.outward(scope).map(|it| graph.construct(it)).all(|it| !it.repeats && it.snapshot.is_none()) {
                self.only_snapshot(node, graph.construct(scope).start);
            }
        }
        self.add_schedule(Schedule::new(graph, &is_reached));
        self.add_decisions(tracking.first_loss.is_none());
        if self.wants(Inputs::UNTRACKED) {
            self.add_untracked(tracking);
        }
    }

    fn add_schedule(&mut self, Schedule { ready, waits, seeds }: Schedule) {
        ready.into_iter().for_each(|node| self.visit_at_once(node));
        waits.into_iter().for_each(|(trigger, node)| self.visit_after(trigger, node));
        seeds.into_iter().for_each(|node| self.visit_seed(node));
    }

    /// Emits the decisions to forget at each node. Forgetting traverses a whole BDD, so the set is left empty unless an
    /// incoming edge can carry one of them.
    fn add_untracked(&mut self, tracking: &Tracking) {
        let (graph, mut untracked) = (self.graph, Set::everything());
        self.database.expect_no_duplicates(Self::UNTRACKED, 2);
        if tracking.steps.is_empty() {
            return graph.node_ids().for_each(|node| self.untracked(node, Set::nothing()));
        }
        let set_of = |decisions: &[DecisionId]| decisions.iter().fold(Set::nothing(), |set, it| set | Set::only(it.0));
        let (mut arriving, mut leaving) = (vec![untracked; graph.nodes.len()], vec![untracked; graph.nodes.len()]);
        for (node, step) in graph.sweep.iter().zip(&tracking.steps) {
            arriving[node.0 as usize] = untracked | set_of(&step.removed);
            untracked = arriving[node.0 as usize] - set_of(&step.added);
            leaving[node.0 as usize] = untracked;
        }
        let mut is_needed = vec![false; graph.nodes.len()];
        for (from, to) in graph.outcome_edges().map(|(from, to)| (from.0 as usize, to.0 as usize)) {
            is_needed[to] = is_needed[to] || (arriving[to] - leaving[from]).some();
        }
        for (node, (set, is_needed)) in graph.node_ids().zip(arriving.into_iter().zip(is_needed)) {
            self.untracked(node, if is_needed { set } else { Set::nothing() });
        }
    }

    fn add_decisions(&mut self, is_exact: bool) {
        let decisions = &self.graph.decisions;
        for (decision, id) in decisions.all.iter().zip((0..).map(DecisionId)) {
            decision.forgotten_at.iter().for_each(|&node| self.forgets(node, id));
            decision.decided_at.iter().for_each(|&(node, outcome)| self.decides(node, id, outcome));
            decision.preset_at.iter().for_each(|&(node, outcome)| self.presets(node, id, outcome));
        }
        decisions.assumptions.iter().for_each(|&(node, term, value)| self.assumes(node, term, value));
        for &(node, variable, is_settled) in &decisions.followed {
            self.followed(node, variable, is_settled && is_exact);
        }
        for (term, id) in decisions.terms.iter().zip((0..).map(TermId)) {
            match *term {
                Term::Free => self.condition_free(id),
                Term::Not(inner) => self.condition_not(id, inner),
                Term::And(left, right) => self.condition_and(id, left, right),
                Term::Or(left, right) => self.condition_or(id, left, right),
                Term::Outcome { decision, loose } => {
                    self.condition_decision(id, decision);
                    if loose {
                        self.condition_loose(id);
                    }
                }
            }
        }
    }
}
