//! The and-or graph with its helper nodes, and the decisions that are followed through it.

use super::inputs::Inputs;
use crate::xcfg::{DecisionId, EdgeKind, Gate, Term, TermId};

impl Inputs<'_, '_> {
    pub fn add_wiring(&mut self) {
        let graph = self.graph;
        self.entry(graph.constructs[0].start);
        // The analyses go on past a link that is never set, which only such a one can be.
        let doubtful = graph.links.iter().filter(|link| link.sources.is_empty() || graph.runs_back(link));
        let is_reached = graph.reachable_from(doubtful.flat_map(|link| link.status));
        let sweep: Vec<_> = graph.sweep.iter().copied().filter(|node| is_reached[node.0 as usize]).collect();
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
        graph.constructs.iter().filter_map(|construct| construct.snapshot).for_each(|node| self.snapshot(node));
        self.sweep_start(sweep[0]);
        sweep.windows(2).for_each(|pair| self.sweep_next(pair[0], pair[1]));
        self.add_decisions();
    }

    fn add_decisions(&mut self) {
        let decisions = &self.graph.decisions;
        for (decision, id) in decisions.all.iter().zip((0..).map(DecisionId)) {
            decision.forgotten_at.iter().for_each(|&node| self.forgets(node, id));
            decision.decided_at.iter().for_each(|&(node, outcome)| self.decides(node, id, outcome.into()));
            decision.preset_at.iter().for_each(|&(node, outcome)| self.presets(node, id, outcome.into()));
        }
        decisions.assumptions.iter().for_each(|&(node, term, value)| self.assumes(node, term, value.into()));
        decisions.followed.iter().for_each(|&(node, variable, settled)| self.followed(node, variable, settled.into()));
        for (term, id) in decisions.terms.iter().zip((0..).map(TermId)) {
            match *term {
                Term::Free => self.term_free(id),
                Term::Not(inner) => self.term_not(id, inner),
                Term::And(left, right) => self.term_and(id, left, right),
                Term::Or(left, right) => self.term_or(id, left, right),
                Term::Outcome { decision, loose } => {
                    self.term_decision(id, decision);
                    if loose {
                        self.term_loose(id);
                    }
                }
            }
        }
    }
}
