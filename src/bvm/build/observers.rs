//! The observer variables and predicates for the atoms of formulas. Only an atom that is used costs a variable.

use std::ops::Range;

use super::builder::{Builder, title};
use crate::bvm::automaton::{Aspect, Atom, Kind};
use crate::bvm::predicate::{Predicate, Var};
use crate::model::Activity;

const OUTCOMES: [Aspect; 3] = [Aspect::Completed, Aspect::Skipped, Aspect::Faulted];

impl Builder<'_, '_> {
    pub(super) fn means(&mut self, aspect: Aspect, subject: usize, predicate: Predicate) {
        self.automaton.meanings.entry(Atom::Of(aspect, subject)).or_default().push(predicate);
    }

    pub(super) fn means_being_in(&mut self, aspect: Aspect, activity: &Activity, locations: Range<u32>) {
        if !locations.is_empty() {
            self.means(aspect, activity.offset(), Predicate::Within(self.at(), locations.start, locations.end - 1));
        }
    }

    pub(super) fn is_watched(&self, activity: &Activity) -> bool {
        self.observed.everything || self.is_asked_about(activity)
    }

    pub(super) fn is_worth_telling(&self, activity: &Activity) -> bool {
        activity.name.is_some() || activity.kind != "sequence" || self.is_asked_about(activity)
    }

    fn is_asked_about(&self, activity: &Activity) -> bool {
        self.observed.names(&OUTCOMES, activity.offset()) || self.observed.names(&[Aspect::Running], activity.offset())
    }

    /// Records how the activity's latest execution ended, or with None that it has not.
    pub(super) fn set_outcome(&mut self, activity: &Activity, outcome: Option<Aspect>) {
        if !self.is_watched(activity) {
            return;
        }
        let key = (Aspect::Completed, activity.offset());
        let var = self.statuses.get(&key).copied().unwrap_or_else(|| {
            let values = &["none", "completed", "skipped", "faulted"];
            let var = self.enumeration(Kind::Status, format!("outcome_{}", title(activity)), values);
            OUTCOMES.into_iter().zip(1..).for_each(|(aspect, value)| self.means(aspect, key.1, var.is(value)));
            self.statuses.insert(key, var);
            var
        });
        self.tail.assign(var, OUTCOMES.iter().position(|&it| Some(it) == outcome).map_or(0, |index| index as u32 + 1));
    }

    /// The flag for an atom such as `set(V)`, which all copies of its subject share. None if it is not observed.
    pub(super) fn status(&mut self, aspect: Aspect, subject: usize, name: impl FnOnce() -> String) -> Option<Var> {
        if !self.observed.everything && !self.observed.names(&[aspect], subject) {
            return None;
        }
        Some(self.statuses.get(&(aspect, subject)).copied().unwrap_or_else(|| {
            let var = self.variable(Kind::Status, name(), 2);
            self.means(aspect, subject, var.is(1));
            self.statuses.insert((aspect, subject), var);
            var
        }))
    }
}
