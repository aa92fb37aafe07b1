//! Compensation handlers. A scope that completes sets a flag, and each call has its own copy of the handler.

use std::rc::Rc;

use super::builder::{Builder, title};
use super::state::routines::{Routine, Routines};
use super::tail::Stage;
use crate::bvm::automaton::{Aspect, Kind};
use crate::bvm::predicate::{Predicate, TRUE, Var};
use crate::model::{Activity, Scope};

const ASPECTS: [Aspect; 4] =
    [Aspect::Compensating, Aspect::Compensated, Aspect::CompensationStarts, Aspect::CompensationEnds];

/// The flag that is set if, of the two scopes, the one with the higher index completed later. None if it always does.
fn order(routines: &[Rc<Routine<'_>>], one: usize, other: usize) -> Option<Var> {
    routines[one.max(other)].follows.get(one.abs_diff(other) - 1).copied()
}

impl<'p> Builder<'p, '_> {
    /// Builds code whose scopes can complete in any order.
    pub(super) fn unordered(&mut self, build: impl FnOnce(&mut Self)) {
        let outer = self.routines.unordered_from;
        self.routines.unordered_from.get_or_insert(self.routines.len());
        build(self);
        self.routines.unordered_from = outer;
    }

    /// Installs the compensation handler of a scope that completes, unless it does nothing and no formula observes it.
    pub(super) fn install(&mut self, activity: &'p Activity, scope: &'p Scope, children: Vec<Rc<Routine<'p>>>) {
        let is_idle = scope.compensation.is_none() && children.is_empty();
        if self.tail.is_dead() || (is_idle && !self.observed.names(&ASPECTS, activity.offset())) {
            return;
        }
        let name = title(activity);
        let installed = self.variable(Kind::Parentage, format!("installed_{name}"), 2);
        let rivals = self.routines.siblings[self.routines.unordered_from.unwrap_or(self.routines.len())..].to_vec();
        let mut follows = Vec::new();
        for rival in rivals.iter().rev() {
            let flag = self.variable(Kind::Parentage, format!("order_{name}_after_{}", title(rival.activity)), 2);
            self.tail.assign_if(&installed.is(0).and(rival.installed.is(1)), flag, 1);
            follows.push(flag);
        }
        let (frames, known) = (self.data.frames.clone(), self.tail.known.clone());
        let routine = Routine { activity, scope, installed, follows, children, frames, known };
        if self.open.len() > 1 {
            self.tail.assign(installed, 1);
            self.routines.siblings.push(Rc::new(routine));
        } else if self.semantics.allows_weak && scope.compensation.is_some() {
            // In 1.1 an engine may compensate an instance that has completed.
            let left_alone = self.tail.clone();
            self.run(&routine);
            self.tail.merge(left_alone);
        }
    }

    pub(super) fn show_compensated(&mut self, activity: &Activity, scope: &Scope, is_compensated: bool) {
        let is_shown = scope.compensation.is_some() || self.observed.names(&ASPECTS, activity.offset());
        let name = || format!("compensated_{}", title(activity));
        if is_shown && let Some(status) = self.status(Aspect::Compensated, activity.offset(), name) {
            self.tail.assign(status, is_compensated.into());
        }
    }

    /// Runs the installed handlers of the named scope, or of all, the last to complete first.
    pub(super) fn compensate(&mut self, target: Option<&str>) {
        // The standard forbids `compensate` outside a handler, but engines that allow it undo the preceding scopes.
        let routines = self.routines.callable.as_ref().unwrap_or(&self.routines.siblings).clone();
        let is_chosen = |&index: &usize| target.is_none() || routines[index].activity.name.as_deref() == target;
        let chosen: Vec<_> = (0..routines.len()).filter(is_chosen).collect();
        let (hub, waiting) = (self.step(), self.tail.clone());
        for &index in &chosen {
            if self.tail.is_dead() {
                break;
            }
            let precedes = |other: usize| {
                let is_in_order = order(&routines, index, other).map_or(TRUE, |flag| flag.is(1));
                routines[other].installed.is(0).or(if other < index { is_in_order } else { !is_in_order })
            };
            let others = chosen.iter().filter(|&&other| other != index);
            self.tail.assume(&routines[index].installed.is(1).and(Predicate::all(others.map(|&it| precedes(it)))));
            let orders = (0..routines.len()).filter(|&it| it != index).filter_map(|it| order(&routines, index, it));
            let forgotten: Vec<_> = orders.chain([routines[index].installed]).collect();
            self.tail.each(|draft| draft.reset(forgotten.iter().copied()));
            self.run(&routines[index]);
            self.jump(hub);
            self.tail = waiting.clone();
        }
        self.tail.assume(&Predicate::all(chosen.iter().map(|&index| routines[index].installed.is(0))));
    }

    fn run(&mut self, routine: &Routine<'p>) {
        let Routine { activity, scope, .. } = *routine;
        let inside = Routines { callable: Some(routine.children.clone()), ..Routines::default() };
        let routines = std::mem::replace(&mut self.routines, inside);
        let (frames, caught) = (std::mem::replace(&mut self.data.frames, routine.frames.clone()), self.caught.take());
        self.tail.known.union_with(&routine.known);
        self.open.push(activity);

        self.tell("compensating", None);
        self.show_compensated(activity, scope, false);
        let locations = self.spanning(|builder| {
            builder.pause(Aspect::CompensationStarts);
            builder.handler_or_default(scope.compensation.as_ref());
            builder.pause(Aspect::CompensationEnds);
        });
        self.means_being_in(Aspect::Compensating, activity, locations);
        self.tell("compensated", None);
        self.show_compensated(activity, scope, true);

        self.open.pop();
        (self.routines, self.data.frames, self.caught) = (routines, frames, caught);
    }

    /// Adds a location at which `aspect` is true of the current scope.
    fn pause(&mut self, aspect: Aspect) {
        self.tail.stage = Stage::Busy;
        let location = self.spanning(|builder| _ = builder.step());
        self.means_being_in(aspect, self.current(), location);
    }
}
