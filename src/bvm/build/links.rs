//! Links: joins, transition conditions and dead-path elimination.

use std::ops::Range;

use super::builder::Builder;
use super::state::escape::{Escape, Reason};
use super::tail::{Stage, Tail};
use crate::bvm::automaton::{Aspect, Event, Kind, Mark};
use crate::bvm::predicate::{Predicate, Var};
use crate::model::{Activity, Fault, FaultClass, Formula, Join, Link, LinkId};

const UNSET: u32 = 0;

/// A link, and its variable outside the isolated scope that holds it back.
pub type Held = (LinkId, Var);

fn value(status: bool) -> u32 {
    1 + u32::from(status)
}

fn is_orderly(Link { declaration, sources, targets, crosses, .. }: &Link) -> bool {
    declaration.is_some() && sources.len() == 1 && targets.len() == 1 && crosses.is_none()
}

impl<'p> Builder<'p, '_> {
    fn new_link(&mut self, link: LinkId) -> Var {
        let name = &self.process.link(link).name;
        let var = self.enumeration(Kind::Link, format!("link_{name}"), &["unset", "off", "on"]);
        if is_orderly(self.process.link(link)) {
            self.automaton.orderly_links.push(var);
        }
        *self.links[link.0 as usize].insert(var)
    }

    /// A link that no flow declares lasts as long as the process.
    fn link(&mut self, link: LinkId) -> Var {
        self.links[link.0 as usize].unwrap_or_else(|| self.new_link(link))
    }

    pub(super) fn open_link(&mut self, link: LinkId) {
        let var = self.new_link(link);
        self.tail.each(|draft| draft.reset([var]));
        self.show_link(link);
    }

    fn show_link(&mut self, link: LinkId) {
        let (name, var) = (&self.process.link(link).name, self.link(link));
        if !self.held_links.contains(&link)
            && let Some(status) = self.status(Aspect::Link, link.0 as usize, || format!("true_{name}"))
        {
            self.tail.assign(status, 0);
            self.tail.assign_if(&var.is(value(true)), status, 1);
        }
    }

    pub(super) fn falsify_links_out_of(&mut self, dead: &[&Range<u32>]) {
        for link in dead.iter().flat_map(|activities| self.sources.links_out_of(activities)).collect::<Vec<_>>() {
            let var = self.link(link);
            self.tail.assign_if(&var.is(UNSET), var, value(false));
        }
    }

    pub(super) fn await_links(&mut self, activity: &'p Activity, links: &[LinkId]) {
        let here = self.step();
        self.tail.mark(Mark::Awaits(activity));
        if self.semantics.survives_unset_links {
            let waiting = self.tail.clone();
            for (link, status) in links.iter().flat_map(|&link| [(link, false), (link, true)]) {
                self.presume(activity, link, status);
                self.jump(here);
                self.tail = waiting.clone();
            }
        }
        let are_set = Predicate::all(links.iter().map(|&link| !self.link(link).is(UNSET)));
        self.tail.assume(&are_set);
    }

    /// Sets an unset link without its source: at any time if the link is malformed, and otherwise only in a deadlock.
    fn presume(&mut self, activity: &'p Activity, link: LinkId, status: bool) {
        let var = self.link(link);
        let is_orderly = is_orderly(self.process.link(link));
        self.tail.assume(&var.is(UNSET));
        self.tail.assign(var, value(status));
        self.tail.each(|draft| draft.is_last_resort = is_orderly);
        let detail = Some(format!("that link {}, which was never set, is {status}", self.process.link(link).name));
        self.tail.tell(Event { activity, offset: activity.offset(), what: "assumed", detail });
    }

    /// Waits for the links into an activity. Returns the path that skips it.
    pub(super) fn join(&mut self, activity: &'p Activity, join: &'p Join) -> Tail<'p> {
        self.await_links(activity, &join.links);
        let [refused, entered] = [false, true].map(|outcome| {
            let mut tail = self.tail.clone();
            tail.assume(&self.can_be(&join.condition, outcome));
            tail.mark(Mark::Joins { activity, fails: !outcome });
            tail
        });
        self.tail = Tail { stage: Stage::Opening, ..entered };
        if join.suppresses_failure {
            return self.skipping(activity, refused, activity.numbers.clone());
        }
        let reason = Reason::Fault(FaultClass::Named(Fault::standard("joinFailure")));
        let mut escape = Escape { detail: Some("joinFailure".to_owned()), ..Escape::new(refused, reason) };
        self.unwind(&mut escape, activity);
        escape.deferred.refused = escape.deferred.unwound.pop();
        self.escapes.push(escape);
        Tail::default()
    }

    fn can_be(&mut self, condition: &Formula<LinkId>, outcome: bool) -> Predicate {
        match condition {
            Formula::Leaf(link) => self.link(*link).is(value(outcome)),
            Formula::Not(inner) => self.can_be(inner, !outcome),
            Formula::And(left, right) | Formula::Or(left, right) => {
                let sides = [self.can_be(left, outcome), self.can_be(right, outcome)];
                let needs_both = matches!(condition, Formula::And(..)) == outcome;
                if needs_both { Predicate::all(sides) } else { Predicate::any(sides) }
            }
            Formula::Constant(_) | Formula::Unknown => Predicate::constant(condition.can_be(outcome)),
        }
    }

    /// Sets the links out of an activity that has completed, all in one step, unless they have many conditions.
    pub(super) fn set_links(&mut self, activity: &'p Activity) {
        let conditions = || activity.sources.iter().filter_map(|source| source.condition.as_ref());
        if conditions().next().is_some() {
            self.open_occasion(conditions());
        }
        // A condition that faults leaves all links unset, so the reads come before any is set.
        conditions().for_each(|condition| self.read_for(condition));
        for source in &activity.sources {
            let outcomes = match &source.condition {
                Some(condition) => self.outcomes(activity, condition),
                None => [Tail::default(), std::mem::take(&mut self.tail)],
            };
            let var = self.link(source.link);
            for (mut tail, status) in outcomes.into_iter().zip([false, true]) {
                tail.assign(var, value(status));
                self.tail.merge(tail);
            }
            self.show_link(source.link);
        }
    }

    /// The links that enter the activity from outside.
    pub(super) fn links_into(&self, activity: &Activity) -> Vec<LinkId> {
        let inside = activity.inner_numbers();
        let links = self.process.links.iter().zip((0..).map(LinkId));
        let entering = links.filter(|(link, _)| {
            link.targets.iter().any(|it| inside.contains(it))
                && link.sources.iter().any(|it| !activity.numbers.contains(it))
        });
        entering.map(|(_, id)| id).collect()
    }

    /// Gives each link that leaves an isolated scope an inner variable, which hides its status until `release_links`.
    pub(super) fn hold_links(&mut self, scope: &Activity) -> Vec<Held> {
        let leaving = self.sources.links_out_of(&scope.inner_numbers());
        let hold = |link: LinkId| {
            let outer = self.link(link);
            self.held_links.push(link);
            self.open_link(link);
            (link, outer)
        };
        leaving.into_iter().map(hold).collect()
    }

    pub(super) fn release_links(&mut self, held: Vec<Held>) {
        self.held_links.truncate(self.held_links.len() - held.len());
        for (link, outer) in held {
            let inner = self.link(link);
            self.links[link.0 as usize] = Some(outer);
            self.tail.assign(outer, value(false));
            self.tail.assign_if(&inner.is(value(true)), outer, value(true));
            self.show_link(link);
        }
    }
}
