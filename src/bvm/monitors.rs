//! Turns the claim of a finding into a state to look for, adding variables that watch the run where that needs them.

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Event, Instance, Kind, Mark, Transition};
use super::predicate::{FALSE, Predicate, TRUE, Var};
use crate::audit::{Claim, Finding};
use crate::bpel::{Access, Action, Certainty, Overlap, Process};
use crate::source::Span;

/// The values of a variable that watches a channel.
const CLOSED: u32 = 0;
const OPEN: u32 = 1;
const OPEN_FROM_HERE: u32 = 2;

/// One way in which a state can show the event, with what to tell of it at the end of the run.
pub struct Sighting<'p> {
    pub state: Predicate,
    pub closing: Vec<Event<'p>>,
}

struct Monitor<'a, 'p> {
    automaton: &'a mut Automaton<'p>,
    process: &'p Process,
    finding: &'a Finding,
    /// Set when the event has happened.
    hit: Var,
}

/// The states in which what the claim is about has happened.
pub fn watch<'p>(
    automaton: &mut Automaton<'p>,
    process: &'p Process,
    finding: &Finding,
    claim: Claim,
) -> Vec<Sighting<'p>> {
    let hit = automaton.add_variable(Kind::Status, "hit".to_owned(), 2);
    let (span, element) = (finding.place.span, finding.place.element.start);
    let mut monitor = Monitor { automaton, process, finding, hit };
    match claim {
        Claim::NeverRuns => {
            monitor.hit_on(|mark| matches!(mark, Mark::Enters(offset) if *offset == element).then_some(TRUE))
        }
        Claim::JoinFailure => monitor.hit_on(|mark| {
            matches!(mark, Mark::Joins { activity, fails: true } if activity.offset() == element).then_some(TRUE)
        }),
        Claim::UnsetRead => monitor.hit_on(|mark| match mark {
            Mark::Accesses { finds_unset, .. } if own_access(process, finding, mark).is_some() => {
                Some(finds_unset.clone())
            }
            _ => None,
        }),
        Claim::NeverRead => monitor.read_of_the_write(),
        Claim::MissingReply | Claim::MissingRequest | Claim::ConflictingRequest | Claim::CorrelationViolation => {
            monitor.conversation(claim, span);
        }
        Claim::Deadlock => return monitor.deadlock(),
        Claim::ReadRace | Claim::WriteRace => return monitor.race(claim == Claim::WriteRace),
        Claim::RivalReceives => return monitor.rival_receives(span),
    }
    vec![Sighting { state: hit.is(1), closing: Vec::new() }]
}

/// The access, if it is one to the finding's variable at the finding's place.
fn own_access<'p>(process: &Process, finding: &Finding, mark: &Mark<'p>) -> Option<(Instance, &'p Access)> {
    let Mark::Accesses { span, instance, access, .. } = *mark else { return None };
    let name = &process.variable(access.place.variable).name;
    (span == finding.place.span && finding.variable.as_ref().is_none_or(|it| it == name)).then_some((instance, access))
}

impl<'p> Monitor<'_, 'p> {
    fn marks(&self) -> impl Iterator<Item = (&Transition<'p>, &Mark<'p>)> + Clone {
        self.automaton.transitions.iter().flat_map(|transition| transition.marks.iter().map(move |it| (transition, it)))
    }

    /// Calls `extend` for each mark of each transition, in order.
    fn instrument(&mut self, extend: impl Fn(&mut Transition<'p>, &Mark<'p>)) {
        for transition in &mut self.automaton.transitions {
            std::mem::take(&mut transition.marks).into_iter().for_each(|mark| {
                extend(transition, &mark);
                transition.marks.push(mark);
            });
        }
    }

    fn hit_on(&mut self, when: impl Fn(&Mark<'p>) -> Option<Predicate>) {
        let hit = self.hit;
        self.instrument(|transition, mark| {
            when(mark).into_iter().for_each(|when| transition.assign_at_once(when, hit, 1))
        });
    }

    fn watchers(&mut self, instances: Vec<Instance>, size: u32) -> FxHashMap<Instance, Var> {
        let mut watchers = FxHashMap::default();
        for instance in instances {
            watchers.entry(instance).or_insert_with(|| self.automaton.add_variable(Kind::Status, String::new(), size));
        }
        watchers
    }

    fn own_writes(&self) -> impl Iterator<Item = (&Transition<'p>, &Mark<'p>, Instance, &'p Access)> {
        self.marks().filter_map(|(transition, mark)| {
            let (instance, access) = own_access(self.process, self.finding, mark)?;
            access.is_write().then_some((transition, mark, instance, access))
        })
    }

    fn read_of_the_write(&mut self) {
        let Some((.., write)) = self.own_writes().next() else { return };
        let holds_it = self.watchers(self.own_writes().map(|(_, _, instance, _)| instance).collect(), 2);
        let hit = self.hit;
        self.instrument(|transition, mark| match *mark {
            Mark::Creates(instance) => transition.reset(holds_it.get(&instance).copied()),
            Mark::Accesses { instance, access, .. } if holds_it.contains_key(&instance) => {
                let holds_it = holds_it[&instance];
                if std::ptr::eq(access, write) {
                    transition.assign(holds_it, 1);
                } else if !access.is_write() && access.place.overlap(&write.place) != Overlap::Never {
                    transition.assign_if(&holds_it.is(1), hit, 1);
                } else if access.is_write()
                    && access.certainty == Certainty::Sure
                    && access.place.replaces(&write.place)
                {
                    transition.assign(holds_it, 0);
                }
            }
            _ => {}
        });
    }

    fn conversation(&mut self, claim: Claim, here: Span) {
        let is_relevant =
            |action| matches!(action, Action::Open | Action::Close) != (claim == Claim::CorrelationViolation);
        let own = self.marks().filter_map(|(_, mark)| match *mark {
            Mark::Signals { span, instance, action } if span == here && is_relevant(action) => Some(instance),
            _ => None,
        });
        let (states, hit) = (self.watchers(own.collect(), 3), self.hit);
        self.instrument(|transition, mark| match *mark {
            Mark::Creates(instance) => transition.reset(states.get(&instance).copied()),
            Mark::Closes(instance) if claim == Claim::MissingReply && states.contains_key(&instance) => {
                transition.assign_if(&states[&instance].is(OPEN_FROM_HERE), hit, 1);
            }
            Mark::Signals { span, instance, action } if states.contains_key(&instance) => {
                let state = states[&instance];
                match (claim, action) {
                    _ if span != here => {}
                    (Claim::MissingRequest, Action::Close) | (Claim::CorrelationViolation, Action::Match) => {
                        transition.assign_if(&state.is(CLOSED), hit, 1);
                    }
                    (Claim::ConflictingRequest, Action::Open) | (Claim::CorrelationViolation, Action::Initiate) => {
                        transition.assign_if(&!state.is(CLOSED), hit, 1);
                    }
                    _ => {}
                }
                match action {
                    Action::Close => transition.assign(state, CLOSED),
                    Action::Open if span == here => transition.assign(state, OPEN_FROM_HERE),
                    Action::Open | Action::Initiate | Action::Join => {
                        transition.assign_if(&state.is(CLOSED), state, OPEN)
                    }
                    Action::Match | Action::Reset => {}
                }
            }
            _ => {}
        });
        let is_left_open = Predicate::any(states.values().map(|state| state.is(OPEN_FROM_HERE)));
        let exits = self.automaton.transitions.iter_mut().filter(|it| it.exits && claim == Claim::MissingReply);
        exits.for_each(|exit| exit.assign_if(&is_left_open, hit, 1));
    }

    /// Other waits that never end are got past, so that they do not hide this one.
    fn deadlock(&mut self) -> Vec<Sighting<'p>> {
        let places = || self.finding.related.iter().map(|it| &it.place).chain([&self.finding.place]);
        let is_involved = |mark: &Mark<'_>| {
            let Mark::Awaits(activity) = mark else { return false };
            let end = if activity.kind == "scope" { activity.extent.end } else { activity.offset() + 1 };
            places().any(|place| (activity.offset()..end).contains(&place.element.start))
        };
        let mut waiting = Vec::new();
        for transition in self.automaton.transitions.iter_mut().filter(|it| it.marks.iter().any(is_involved)) {
            waiting.push(self.automaton.threads[transition.thread].at.is(transition.from));
            if transition.from == transition.to {
                transition.guard = FALSE;
            }
        }
        vec![Sighting { state: self.automaton.deadlock.is(1).and(Predicate::any(waiting)), closing: Vec::new() }]
    }

    fn race(&self, is_with_write: bool) -> Vec<Sighting<'p>> {
        let mut sightings = Vec::new();
        for (transition, mark, own_instance, write) in self.own_writes() {
            let rivals = self.marks().filter(|(other, mark)| {
                matches!(**mark, Mark::Accesses { instance, access, .. } if instance == own_instance
                    && other.thread != transition.thread
                    && access.is_write() == is_with_write
                    && access.place.overlap(&write.place) != Overlap::Never)
            });
            sightings.extend(rivals.map(|rival| self.together([(transition, mark), rival])));
        }
        sightings
    }

    fn rival_receives(&self, here: Span) -> Vec<Sighting<'p>> {
        let receives = self.marks().filter_map(|(transition, mark)| match mark {
            Mark::Receives { span, partner_link, operation, .. } => {
                Some(((transition, mark), *span, (partner_link, operation.partner_link, &operation.name)))
            }
            _ => None,
        });
        let mut sightings = Vec::new();
        for (own, _, address) in receives.clone().filter(|&(_, span, _)| span == here) {
            let rivals = receives.clone().filter(|&(other, span, other_address)| {
                other_address == address && (span != here || other.0.thread != own.0.thread)
            });
            sightings.extend(rivals.map(|(rival, ..)| self.together([own, rival])));
        }
        sightings
    }

    /// The states in which both transitions are enabled.
    fn together(&self, pair: [(&Transition<'p>, &Mark<'p>); 2]) -> Sighting<'p> {
        let is_enabled =
            |transition: &Transition<'p>| self.automaton.is_ready(transition).and(transition.guard.clone());
        let about_to = |mark: &Mark<'p>| {
            let (activity, span, deed) = match *mark {
                Mark::Accesses { activity, span, access, .. } => {
                    let verb = if access.is_write() { "write" } else { "read" };
                    (activity, span, format!("to {verb} {}", self.process.describe(&access.place)))
                }
                Mark::Receives { activity, span, operation, .. } => {
                    (activity, span, format!("to receive {}", operation.name))
                }
                _ => return None,
            };
            Some(Event { activity, offset: span.start, what: "ready", detail: Some(deed) })
        };
        let state = Predicate::all(pair.map(|(transition, _)| is_enabled(transition)));
        Sighting { state, closing: pair.iter().filter_map(|(_, mark)| about_to(mark)).collect() }
    }
}
