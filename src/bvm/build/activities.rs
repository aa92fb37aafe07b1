//! Translates an activity with its incoming and outgoing links, and the basic activities.

use std::ops::Range;

use super::builder::Builder;
use super::semantics::Guessing;
use super::state::escape::Reason;
use super::tail::{Stage, Tail};
use crate::bvm::automaton::{Aspect, Bound, Event, Mark};
use crate::model::{
    Activity, Block, Body, Cause, Condition, Fault, FaultClass, FaultSource, Handler, Lack, Step, catching,
};

impl<'p> Builder<'p, '_> {
    pub(super) fn block(&mut self, block: &'p Block) {
        let inherited = self.before_start;
        for (activity, is_before_start) in block.around_start(inherited) {
            self.before_start = is_before_start;
            self.activity(activity);
        }
        self.before_start = inherited;
    }

    pub(super) fn activity(&mut self, activity: &'p Activity) {
        self.grow(1);
        if self.tail.is_dead() {
            return;
        }
        if self.tail.stage == Stage::Busy {
            self.step();
        }
        if self.semantics.guessing != Guessing::Freely && self.unknowns.lack_in(activity) == Some(Lack::Control) {
            let here = self.step();
            self.tail.rest_on(Bound::Unknown);
            return self.jump(here);
        }
        let skipped = activity.join.as_ref().map(|join| self.join(activity, join));
        let switched_off = activity.skip.as_ref().map(|condition| self.skip_test(activity, condition));
        match &activity.body {
            Body::Scope(scope) if scope.isolated && !self.is_isolated => self.isolated(activity),
            _ => self.execution(activity),
        }
        self.tail.merge(switched_off.unwrap_or_default());
        self.set_links(activity);
        self.tail.merge(skipped.unwrap_or_default());
    }

    /// Extends `tail` to skip the activity, and to make the links out of the activities in `dead` false.
    pub(super) fn skipping(&mut self, activity: &'p Activity, tail: Tail<'p>, dead: Range<u32>) -> Tail<'p> {
        let entered = std::mem::replace(&mut self.tail, tail);
        self.tail.tell(Event { activity, offset: activity.offset(), what: "skipped", detail: None });
        self.set_outcome(activity, Some(Aspect::Skipped));
        self.falsify_links_out_of(&[&dead]);
        std::mem::replace(&mut self.tail, entered)
    }

    fn skip_test(&mut self, activity: &'p Activity, condition: &'p Condition) -> Tail<'p> {
        self.open_occasion([condition]);
        let before = self.tail.clone();
        let [run, skip] = self.decide(activity, condition);
        self.tail = if run.is_dead() && self.semantics.allows_weak { before } else { run };
        self.skipping(activity, skip, activity.inner_numbers())
    }

    /// Translates the activity from start to end. The implicit scope around an invoke reports no status of its own.
    pub(super) fn execution(&mut self, activity: &'p Activity) {
        if self.tail.is_dead() {
            return;
        }
        self.open.push(activity);
        self.tail.mark(Mark::Enters(activity.offset()));
        if activity.wraps_invoke() {
            self.body(activity);
        } else {
            self.report(None, "started");
            let mut running = 0..0;
            let escapes = self.framed(|builder| running = builder.spanning(|builder| builder.body(activity)));
            self.means_being_in(Aspect::Running, activity, running);
            for mut escape in escapes {
                self.unwind(&mut escape, activity);
                self.escapes.push(escape);
            }
        }
        self.open.pop();
    }

    /// Records that the current activity starts or ends.
    pub(super) fn report(&mut self, outcome: Option<Aspect>, what: &'static str) {
        let activity = self.current();
        if !activity.wraps_invoke() {
            self.set_outcome(activity, outcome);
            if self.is_worth_telling(activity) {
                self.tell(what, None);
            }
        }
    }

    pub(super) fn complete(&mut self) {
        if let Some(trace) = &self.current().trace {
            self.step();
            self.perform(trace);
        }
        self.report(Some(Aspect::Completed), "completed");
    }

    /// Translates the entry and the body of a handler, a branch of a pick, or a pass of a forEach.
    pub(super) fn handler(&mut self, handler: &'p Handler, after_entry: impl FnOnce(&mut Self)) {
        if self.tail.is_dead() {
            return;
        }
        let is_quiet =
            self.tail.stage == Stage::Blank && handler.entry.accesses.is_empty() && handler.entry.signals.is_empty();
        self.tail.mark(Mark::Enters(handler.extent.start_tag.start()));
        self.tell_at(handler.extent.start_tag.start(), "entered", Some(handler.kind.to_owned()));
        self.declaring(&handler.variables, &handler.entry, |builder| {
            builder.perform(&handler.entry);
            if is_quiet {
                builder.tail.stage = Stage::Opening;
            }
            after_entry(builder);
            builder.block(&handler.body);
        });
    }

    /// Performs the step in a new transition, in which the engine may raise a fault.
    pub(super) fn fallible(&mut self, step: &'p Step) {
        self.step();
        self.may_fail_reading(step);
        self.perform(step);
    }

    /// Whether the activity has code that is not understood, and `Guessing::Warily` lets that fault or skip its writes.
    pub(super) fn doubts(&self, activity: &Activity) -> bool {
        self.semantics.guessing == Guessing::Warily && self.unknowns.lack_in(activity).is_some()
    }

    fn body(&mut self, activity: &'p Activity) {
        if self.doubts(activity) {
            self.step();
            self.may_raise(FaultClass::ANY);
        }
        self.may_raise_any_of(&activity.raises.before);
        match &activity.body {
            Body::Basic(step) if activity.is_idle() => {
                self.step();
                self.perform(step);
            }
            Body::Receive(step) if activity.starts => {
                self.step();
                self.perform(step);
                self.install_late_listeners();
            }
            Body::Basic(step) | Body::Receive(step) => self.fallible(step),
            Body::Invoke { request, response } => self.invoke(request, response.as_deref()),
            Body::Assign(copies) => {
                self.step();
                self.may_fail();
                self.perform_all(copies);
            }
            Body::Throw { step, fault } => {
                self.step();
                if !step.accesses.is_empty() {
                    self.may_fail_reading(step);
                }
                self.perform(step);
                self.raise(FaultClass::Named(fault.clone()));
            }
            Body::Rethrow => {
                self.step();
                self.raise_again(self.caught.clone());
            }
            Body::Replay { scope } => self.replay(scope.as_deref()),
            Body::Exit => {
                self.step();
                self.may_fail();
                self.complete();
                self.tail.assign(self.automaton.success, self.caught.is_none().into());
                self.exit();
            }
            Body::Compensate { target } => {
                self.step();
                self.may_fail();
                self.compensate(target.as_deref());
            }
            Body::Sequence(block) => {
                self.tail.stage = Stage::Opening;
                self.block(block);
            }
            Body::Flow { links, branches } => self.flow(links, branches),
            Body::If(alternatives) => self.choice(alternatives),
            Body::Pick { timers, branches } => self.pick(timers, branches),
            Body::While { condition, body } => self.while_loop(condition, body),
            Body::RepeatUntil { condition, body } => self.repeat_until(condition, body),
            Body::ForEach(for_each) => self.for_each(for_each),
            // A scope reports its own outcome, which is either completed or faulted.
            Body::Scope(scope) => return self.scope(activity, scope),
            Body::Opaque { step, nested } => {
                self.opaque(step, &nested.activities, true);
                self.falsify_links_out_of(&[&nested.numbers]);
            }
            Body::Call(call) => self.call(call),
        }
        self.may_raise_any_of(&activity.raises.after);
        self.complete();
    }

    fn may_raise_any_of(&mut self, faults: &[Fault]) {
        for fault in faults {
            self.step();
            self.may_raise(FaultClass::Named(fault.clone()));
        }
    }

    fn invoke(&mut self, request: &'p Step, response: Option<&'p Step>) {
        let mut faults = catching::faults_of_invoke(request, self.process);
        faults.retain(|it| {
            self.has_faults_from(FaultSource::Invoke) && (it.1 == Cause::Firm || self.semantics.allows_weak)
        });
        self.step();
        let before = self.tail.clone();
        self.perform(request);
        match response {
            Some(response) => {
                self.step();
                faults.into_iter().for_each(|(class, _)| self.may_raise(class));
                self.perform(response);
                self.tell("received", Some("the response".to_owned()));
            }
            None => {
                for (class, _) in faults {
                    let refused = self.only_reading(before.clone(), request);
                    self.escape(refused, Reason::Fault(class), None);
                }
            }
        }
    }

    fn replay(&mut self, name: Option<&str>) {
        let is_target = |it: &&Activity| {
            matches!(it.body, Body::Scope(_)) && name.is_none_or(|name| it.name.as_deref() == Some(name))
        };
        let target = self.open.iter().copied().rfind(is_target).unwrap_or(&self.process.root);
        self.step();
        self.complete();
        let tail = std::mem::take(&mut self.tail);
        self.escape(tail, Reason::Replay(target.offset()), None);
    }

    /// Translates an unknown activity, which may run its nested activities in any order, any number of times.
    pub(super) fn opaque(&mut self, step: &'p Step, nested: &'p [Activity], returns: bool) {
        self.step();
        self.perform(step);
        if self.has_faults_from(FaultSource::Extension) || !returns {
            self.may_raise(FaultClass::ANY);
        }
        if !nested.is_empty() {
            self.tail.stage = Stage::Busy;
            let (hub, idle) = (self.step(), self.tail.clone());
            self.unordered(|builder| {
                for activity in nested {
                    builder.activity(activity);
                    builder.jump(hub);
                    builder.tail = idle.clone();
                }
            });
        }
        if !returns && !self.semantics.allows_weak {
            self.tail.drafts.clear();
        }
    }
}
