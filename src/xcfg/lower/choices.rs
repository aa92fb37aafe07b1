//! Choices and loops.

use std::ops::Range;

use super::builder::Builder;
use super::state::Tail;
use crate::model::{Alternative, Block, Condition, Handler, Step};
use crate::xcfg::decision::Test;
use crate::xcfg::graph::Class;
use crate::xcfg::ids::{ConstructId, NodeId};
use crate::xcfg::kinds::{EdgeKind, Role};

impl<'p> Builder<'p> {
    /// Extends `tail` with the assumption that the condition evaluated at `evaluated_at` has this outcome.
    pub(super) fn assuming(
        &mut self,
        tail: Tail,
        evaluated_at: NodeId,
        condition: &'p Condition,
        outcome: bool,
    ) -> Tail {
        let formula = &condition.formula;
        if formula.constant().is_some() {
            return Tail { live: tail.live && formula.can_be(outcome), ..tail };
        }
        let node = self.helper(&[tail]);
        let is_loop_test = self.construct().repeats && self.graph.node(evaluated_at).role == Role::Condition;
        self.candidates.tests.push(Test { evaluated_at, node, formula, outcome, is_loop_test });
        tail.via(node)
    }

    /// Evaluates a condition, and returns the paths on which it is false and true.
    pub(super) fn test(&mut self, role: Role, condition: &'p Condition) -> [Tail; 2] {
        let node = self.fallible(role, &condition.step);
        [false, true].map(|outcome| self.assuming(Tail::at(node).by(EdgeKind::Choice), node, condition, outcome))
    }

    pub(super) fn choice(&mut self, alternatives: &'p [Alternative]) {
        self.append(Role::Start);
        // All tests come first, so that each test is before every branch.
        let mut entries = Vec::new();
        for alternative in alternatives {
            let unconditional = [Tail { live: false, ..self.tail }, self.tail];
            let [otherwise, taken] =
                alternative.condition.as_ref().map_or(unconditional, |condition| self.test(Role::Condition, condition));
            entries.push(taken);
            self.tail = otherwise;
        }
        let (otherwise, mut ends) = (self.tail, Vec::new());
        let mut branches = Vec::new();
        for (alternative, entry) in alternatives.iter().zip(entries) {
            self.tail = entry;
            branches.push(self.open_branch("if", alternative.extent, &alternative.body.numbers));
            self.append(Role::Start);
            self.block(&alternative.body);
            self.close_part();
            ends.push(self.tail);
        }
        if alternatives.last().is_none_or(|last| last.condition.is_some()) {
            self.tail = otherwise;
            let extent = self.construct().extent;
            branches.push(self.open_branch("if", extent, &(0..0)));
            self.construct().implicit = true;
            self.append(Role::Start);
            self.close_part();
            ends.push(self.tail);
        }
        self.settle_untaken(&branches);
        self.merge(Role::End, &ends);
    }

    pub(super) fn pick(&mut self, timers: &'p Step, handlers: &'p [Handler], starts: bool) {
        let start = self.append_step(Role::Start, timers);
        let is_the_start = starts && !handlers.iter().any(|handler| handler.body.starts());
        if !is_the_start {
            self.may_fail(start);
        }
        let (mut branches, mut ends) = (Vec::new(), Vec::new());
        for handler in handlers {
            self.tail = Tail::at(start).by(EdgeKind::Choice);
            branches.push(self.open_branch(handler.kind, handler.extent, &handler.body.numbers));
            self.append_step(Role::Start, &handler.entry);
            if is_the_start {
                self.install_late_handlers();
            }
            self.block(&handler.body);
            self.close_part();
            ends.push(self.tail);
        }
        self.settle_untaken(&branches);
        if ends.is_empty() {
            ends.push(self.tail);
        }
        self.merge(Role::End, &ends);
    }

    /// Opens a branch of a choice, and makes the links out of the other branches false. Also returns the node at which
    /// the branch is chosen, if the choice involves links.
    fn open_branch(
        &mut self,
        kind: &'static str,
        extent: crate::syntax::Extent,
        taken: &Range<u32>,
    ) -> (ConstructId, Option<NodeId>) {
        let activity = self.construct().activity;
        let inside = activity.inner_numbers();
        let others = if taken.is_empty() { [inside, 0..0] } else { [inside.start..taken.start, taken.end..inside.end] };
        let has_links = self.sources.has_links_in(&activity.numbers);
        let chosen_at = has_links.then(|| {
            let node = self.append_helper();
            self.falsify_links_out_of(&[&others[0], &others[1]]);
            node
        });
        (self.open_part(Class::Branch, kind, extent), chosen_at)
    }

    fn settle_untaken(&mut self, branches: &[(ConstructId, Option<NodeId>)]) {
        self.note_choice(&Vec::from_iter(branches.iter().filter_map(|&(branch, at)| Some((at?, Some(branch))))));
        for &(taken, chosen_at) in branches {
            if let Some(node) = chosen_at {
                self.node_mut(node)
                    .settles
                    .extend(branches.iter().map(|&(branch, _)| branch).filter(|&branch| branch != taken));
            }
        }
    }

    pub(super) fn while_loop(&mut self, condition: &'p Condition, body: &'p Block) {
        self.construct().repeats = true;
        self.append(Role::Start);
        let [done, again] = self.test(Role::Condition, condition);
        self.tail = again;
        self.block(body);
        self.connect(self.tail, again.node);
        self.end_loop(done);
    }

    pub(super) fn repeat_until(&mut self, condition: &'p Condition, body: &'p Block) {
        self.construct().repeats = true;
        let start = self.append(Role::Start);
        self.block(body);
        let [again, done] = self.test(Role::Condition, condition);
        self.connect(again, start);
        self.end_loop(done);
    }

    /// The end of a loop waits for its body as well as for its test.
    fn end_loop(&mut self, done: Tail) {
        let body_end = self.tail.node;
        let end = self.merge(Role::End, &[done]);
        self.wait(end, body_end);
    }
}
