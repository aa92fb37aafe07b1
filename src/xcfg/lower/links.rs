//! Links: joins, transition conditions and dead-path elimination.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::builder::Builder;
use super::state::Tail;
use crate::model::{Activity, Fault, FaultClass, Formula, Join, LinkId};
use crate::xcfg::choosing::Choice;
use crate::xcfg::graph::{Class, Gate, LinkEnd};
use crate::xcfg::ids::{ConstructId, NodeId};
use crate::xcfg::kinds::{EdgeKind, Role};

impl<'p> Builder<'p> {
    pub(super) fn create_link_statuses(&mut self) {
        for link in 0..self.graph.links.len() {
            let status = [self.helper(&[]), self.helper(&[])];
            self.graph.links[link].status = status;
            self.link_inputs.push(status);
            self.candidates.links[link].extend([(status[0], false), (status[1], true)]);
        }
        // Until a flow claims it, a link belongs to the process, whose start comes next.
        let start = NodeId(self.graph.nodes.len() as u32);
        self.graph.links.iter_mut().for_each(|link| link.opened = start);
    }

    pub(super) fn falsify_links_out_of(&mut self, dead: &[&Range<u32>]) {
        let links: Vec<_> = dead.iter().flat_map(|activities| self.sources.links_out_of(activities)).collect();
        if !links.is_empty() {
            self.tail = self.setting(self.tail, &links, false);
        }
    }

    /// Offers the current activity's choice as a decision, if several links leave it. Each of `ways` is the node that
    /// selects an alternative, with its branch or handler, or None for the normal completion of a scope.
    pub(super) fn note_choice(&mut self, ways: &[(NodeId, Option<ConstructId>)]) {
        let (graph, current) = (&self.graph, self.current());
        let leaving = self.sources.links_out_of(&graph.construct(current).activity.inner_numbers());
        if leaving.len() < 2 || leaving.iter().any(|&link| graph.process.link(link).crosses.is_some()) {
            return;
        }
        let links = || leaving.iter().map(|link| &graph.links[link.0 as usize]);
        let way_of = |source: &LinkEnd| {
            let child = graph.outward(source.activity).find(|&it| graph.construct(it).parent == Some(current));
            child.filter(|&it| graph.construct(it).class != Class::Activity)
        };
        let linked: FxHashSet<_> = links().flat_map(|link| &link.sources).map(way_of).collect();
        self.candidates.choices.extend(links().map(|link| link.opened).min().map(|flow| Choice {
            ways: ways.iter().map(|&(node, _)| node).collect(),
            with_links: ways.iter().filter(|(_, way)| linked.contains(way)).map(|&(node, _)| node).collect(),
            flow,
        }));
    }

    /// Extends `tail` with a node that gives these links this status.
    fn setting(&mut self, tail: Tail, links: &[LinkId], status: bool) -> Tail {
        let node = self.helper(&[tail]);
        for &link in links {
            self.candidates.links[link.0 as usize].push((node, status));
            self.feed(Tail::at(node), self.link_inputs[link.0 as usize][usize::from(status)]);
        }
        tail.via(node)
    }

    /// Waits for the links into an activity. Returns the path that skips it, if join failure is suppressed.
    pub(super) fn join(&mut self, activity: &'p Activity, join: &'p Join) -> Option<Tail> {
        let (turn, target) = (self.append(Role::Join), self.current());
        for link in &join.links {
            self.graph.links[link.0 as usize].targets.push(LinkEnd { activity: target, node: turn });
        }
        let mut needed = vec![turn];
        if !matches!((&join.links[..], &join.condition), ([_], Formula::Leaf(_))) {
            for link in &join.links {
                let known = self.helper(&self.graph.links[link.0 as usize].status.map(Tail::at));
                needed.push(known);
            }
        }
        let ready = self.all_of(&needed);
        let [refused, entered] = [false, true].map(|outcome| {
            let condition = self.when(&join.condition, outcome, ready);
            Tail::at(turn).by(EdgeKind::Choice).via(self.gate(Gate::Awaits(ready, condition)))
        });

        self.tail = refused;
        let skipped = if join.suppresses_failure {
            let skip = self.append(Role::Skip);
            self.node_mut(skip).settles.push(target);
            self.falsify_links_out_of(&[&activity.numbers]);
            Some(self.tail)
        } else {
            let failure = self.append(Role::JoinFailure);
            self.raise(Tail::at(failure).by(EdgeKind::Fault), FaultClass::Named(Fault::standard("joinFailure")));
            None
        };
        self.tail = entered;
        skipped
    }

    /// A node that is passed when a join condition has this outcome.
    fn when(&mut self, condition: &Formula<LinkId>, outcome: bool, ready: NodeId) -> NodeId {
        match condition {
            Formula::Leaf(link) => self.graph.links[link.0 as usize].status[usize::from(outcome)],
            Formula::Not(inner) => self.when(inner, !outcome, ready),
            Formula::And(left, right) | Formula::Or(left, right) => {
                let sides = [self.when(left, outcome, ready), self.when(right, outcome, ready)];
                let needs_both = matches!(condition, Formula::And(..)) == outcome;
                if needs_both { self.all_of(&sides) } else { self.helper(&sides.map(Tail::at)) }
            }
            _ if condition.can_be(outcome) => ready,
            _ => self.helper(&[]),
        }
    }

    /// Evaluates the transition conditions of an activity that has completed, and then sets its links.
    pub(super) fn set_links(&mut self, activity: &'p Activity) {
        let mut evaluations = Vec::new();
        for source in &activity.sources {
            let evaluated = source
                .condition
                .as_ref()
                .map(|condition| (condition, self.fallible(Role::Transition, &condition.step)));
            evaluations.push(evaluated);
        }
        let end = LinkEnd { activity: self.current(), node: self.tail.node };
        for (source, evaluated) in activity.sources.iter().zip(evaluations) {
            self.graph.links[source.link.0 as usize].sources.push(end);
            let Some((condition, node)) = evaluated else {
                self.tail = self.setting(self.tail, &[source.link], true);
                continue;
            };
            let outcomes = [false, true].map(|status| {
                let path = self.assuming(self.tail, node, condition, status);
                self.setting(path, &[source.link], status)
            });
            let either = self.helper(&outcomes);
            self.tail = self.tail.via(either);
        }
    }

    /// Redirects the links that leave an isolated scope to inner nodes. Returns each link with its previous inputs.
    pub(super) fn hold_links(&mut self, scope: &Activity) -> Vec<(LinkId, [NodeId; 2])> {
        let leaving = self.sources.links_out_of(&scope.inner_numbers());
        let hold = |link: LinkId| {
            self.graph.links[link.0 as usize].held_by = self.open.last().copied();
            let inner = [self.helper(&[]), self.helper(&[])];
            (link, std::mem::replace(&mut self.link_inputs[link.0 as usize], inner))
        };
        leaving.into_iter().map(hold).collect()
    }

    pub(super) fn release_links(&mut self, held: Vec<(LinkId, [NodeId; 2])>, scope_end: NodeId) {
        for (link, outer) in held.into_iter().rev() {
            let inner = std::mem::replace(&mut self.link_inputs[link.0 as usize], outer);
            for (inner, outer) in inner.into_iter().zip(outer) {
                let released = self.gate(Gate::Awaits(scope_end, inner));
                self.feed(Tail::at(released), outer);
            }
        }
    }
}
