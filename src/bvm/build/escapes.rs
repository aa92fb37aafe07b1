//! Escapes: faults and jumps that leave activities before they complete.

use super::builder::{Builder, title};
use super::state::escape::{Caught, Escape, Reason};
use super::tail::Tail;
use crate::bvm::automaton::{Aspect, Event, IDLE, Kind, Mark, Transition};
use crate::bvm::predicate::TRUE;
use crate::model::{Activity, FaultClass};
use crate::model::{Cause, FaultSource};

impl<'p> Builder<'p, '_> {
    /// Returns what escapes from the code that `build` makes.
    pub(super) fn framed(&mut self, build: impl FnOnce(&mut Self)) -> Vec<Escape<'p>> {
        let outer = std::mem::take(&mut self.escapes);
        build(self);
        let mut inner = std::mem::replace(&mut self.escapes, outer);
        inner.retain(|escape| !escape.tail.is_dead());
        inner
    }

    pub(super) fn escape(&mut self, tail: Tail<'p>, reason: Reason, detail: Option<String>) {
        self.grow(tail.drafts.iter().map(Transition::size).sum());
        self.escapes.push(Escape { detail, ..Escape::new(tail, reason) });
    }

    pub(super) fn may_raise(&mut self, class: FaultClass) {
        let detail = name_of(&class);
        self.escape(self.tail.clone(), Reason::Fault(class), detail);
    }

    pub(super) fn raise(&mut self, class: FaultClass) {
        self.may_raise(class);
        self.tail.drafts.clear();
    }

    pub(super) fn has_faults_from(&self, source: FaultSource) -> bool {
        self.semantics.allows_weak || self.process.assumptions.cause_of(source) == Cause::Firm
    }

    pub(super) fn may_fail(&mut self) {
        if self.has_faults_from(FaultSource::Engine) && !self.before_start {
            self.may_raise(FaultClass::Engine);
        }
    }

    /// Records that a fault leaves the activity.
    pub(super) fn unwind(&mut self, escape: &mut Escape<'p>, activity: &'p Activity) {
        if !matches!(escape.reason, Reason::Fault(_)) {
            return;
        }
        if escape.detail.is_some() || self.is_worth_telling(activity) {
            let detail = escape.detail.take();
            escape.tail.tell(Event { activity, offset: activity.offset(), what: "faulted", detail });
        }
        escape.deferred.unwound.extend(Some(activity).filter(|activity| self.is_watched(activity)));
        self.grow(1 + 4 * escape.tail.drafts.len());
    }

    /// Applies the deferred effects of the escape, and returns its path.
    pub(super) fn land(&mut self, escape: Escape<'p>) -> Tail<'p> {
        let outer = std::mem::replace(&mut self.tail, escape.tail);
        escape.deferred.faulted().for_each(|activity| self.set_outcome(activity, Some(Aspect::Faulted)));
        if escape.deferred.ends_isolation {
            self.tail.assign(self.isolation, 0);
        }
        std::mem::replace(&mut self.tail, outer)
    }

    /// Ends the escapes here, and merges their paths into the current tail.
    pub(super) fn swallow(&mut self, escapes: impl IntoIterator<Item = Escape<'p>>) {
        for escape in escapes {
            let landed = self.land(escape);
            self.tail.merge(landed);
        }
    }

    /// Merges the faults of each class into one escape, through a new location. Other escapes are unchanged.
    pub(super) fn pooled(&mut self, escapes: Vec<Escape<'p>>) -> Vec<Escape<'p>> {
        let (faults, mut others): (Vec<_>, Vec<_>) =
            escapes.into_iter().partition(|escape| matches!(escape.reason, Reason::Fault(_)));
        let mut pools: Vec<Escape<'p>> = Vec::new();
        for fault in faults {
            let (reason, landed) = (fault.reason.clone(), self.land(fault));
            match pools.iter_mut().find(|pool| pool.reason == reason) {
                Some(pool) => pool.tail.merge(landed),
                None => pools.push(Escape::new(landed, reason)),
            }
        }
        for mut pool in pools {
            std::mem::swap(&mut self.tail, &mut pool.tail);
            self.step();
            std::mem::swap(&mut self.tail, &mut pool.tail);
            others.push(pool);
        }
        others
    }

    /// Replaces the tail with the merge of `arrivals`, and records which class of fault each one carries.
    pub(super) fn gather(&mut self, arrivals: Vec<(FaultClass, Tail<'p>)>) -> Caught {
        let mut classes = Vec::new();
        for (class, _) in &arrivals {
            classes.extend(Some(class.clone()).filter(|class| !classes.contains(class)));
        }
        let (name, size) = (format!("caught_{}", title(self.current())), classes.len() as u32);
        let which = (size > 1).then(|| self.variable(Kind::Control, name, size));
        self.tail.drafts.clear();
        for (class, mut tail) in arrivals {
            if let Some((which, index)) = which.zip(classes.iter().position(|it| *it == class)) {
                tail.assign(which, index as u32);
            }
            self.tail.merge(tail);
        }
        Caught { classes, which }
    }

    pub(super) fn raise_again(&mut self, caught: Option<Caught>) {
        let Some(Caught { classes, which }) = caught else { return self.raise(FaultClass::ANY) };
        for (class, index) in classes.into_iter().zip(0..) {
            let (mut tail, detail) = (self.tail.clone(), name_of(&class));
            tail.assume(&which.map_or(TRUE, |which| which.is(index)));
            self.escape(tail, Reason::Fault(class), detail);
        }
        self.tail.drafts.clear();
    }

    /// Ends all threads at once, with no handler.
    pub(super) fn exit(&mut self) {
        self.tail.mark(Mark::Exits(self.current()));
        self.tail.each(|draft| draft.exits = true);
        self.jump(IDLE);
    }
}

fn name_of(class: &FaultClass) -> Option<String> {
    match class {
        FaultClass::Named(fault) => Some(fault.name.local.to_string()),
        FaultClass::Called(name) => Some(name.local.to_string()),
        FaultClass::AnyBut(_) => None,
        FaultClass::Engine => Some("a fault of the engine".to_owned()),
    }
}
