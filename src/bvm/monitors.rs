//! Turns the claim of a finding into a reachability question, adding monitor variables where it depends on history.

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Event, Instance, Kind, Mark, Transition};
use super::predicate::{FALSE, Predicate, TRUE, Var};
use crate::audit::{Claim, Finding, Place};
use crate::model::{Access, Action, Activity, Certainty, Overlap, Process};
use crate::syntax::Span;

/// The values of the monitor variable of a channel.
const CLOSED: u32 = 0;
const OPEN: u32 = 1;
const OPEN_FROM_HERE: u32 = 2;

pub struct Watch<'p> {
    pub sightings: Vec<Sighting<'p>>,
    pub hits: Vec<Hit<'p>>,
}

/// A set of states that witnesses the event. `closing` has the entries that end its trace, each with its thread.
pub struct Sighting<'p> {
    pub state: Predicate,
    pub closing: Vec<(usize, Event<'p>)>,
    /// The (thread, location) pairs that must hold at once, so the scheduler must be able to switch there.
    pub pauses: Vec<(usize, u32)>,
}

impl Sighting<'_> {
    fn of(state: Predicate) -> Self {
        Sighting { state, closing: Vec::new(), pauses: Vec::new() }
    }
}

/// An occurrence of the monitored event within a transition.
pub struct Hit<'p> {
    pub transition: usize,
    /// The condition for the event, on the transition's source state.
    pub when: Predicate,
    /// How many of the transition's trace entries come before `event`.
    pub events_before: usize,
    pub event: Option<Event<'p>>,
}

/// If a mark can be the monitored event: the condition on its transition's source state, and the entry for the trace.
type Struck<'p> = Option<(Predicate, Option<Event<'p>>)>;

struct Monitor<'a, 'p> {
    automaton: &'a mut Automaton<'p>,
    process: &'p Process,
    finding: &'a Finding,
    /// Set when the event has happened.
    hit: Var,
    hits: Vec<Hit<'p>>,
}

/// Instruments the automaton for the claim, and returns the states in which the claimed event has happened.
pub fn watch<'p>(automaton: &mut Automaton<'p>, process: &'p Process, finding: &Finding, claim: Claim) -> Watch<'p> {
    let hit = automaton.add_variable(Kind::Status, "hit".to_owned(), 2);
    let (span, element) = (finding.claimed_at.span, finding.claimed_at.element.start());
    let mut monitor = Monitor { automaton, process, finding, hit, hits: Vec::new() };
    let mut sightings = vec![Sighting::of(hit.is(1))];
    match claim {
        Claim::NeverRuns => {
            monitor.instrument(|_, mark| matches!(mark, Mark::Enters(at) if *at == element).then_some((TRUE, None)));
        }
        Claim::JoinFailure => monitor.instrument(|_, mark| match *mark {
            Mark::Joins { activity, fails: true } if activity.offset() == element => {
                Some((TRUE, event(activity, element, "faulted", "joinFailure".to_owned())))
            }
            _ => None,
        }),
        Claim::UnsetRead => monitor.instrument(|_, mark| {
            let (Mark::Accesses { activity, finds_unset, .. }, (_, read)) = (mark, own_access(process, finding, mark)?)
            else {
                return None;
            };
            let detail = format!("{}, which is unset", process.describe(&read.place));
            Some((finds_unset.clone(), event(activity, span.start(), "read", detail)))
        }),
        Claim::NeverRead => monitor.read_of_the_write(),
        Claim::MissingReply | Claim::MissingRequest | Claim::ConflictingRequest | Claim::CorrelationViolation => {
            monitor.conversation(claim, span);
        }
        Claim::Deadlock => sightings = monitor.deadlock(),
        Claim::ReadRace | Claim::WriteRace => sightings = monitor.race(claim == Claim::WriteRace),
        Claim::RivalReceives => sightings = monitor.rival_receives(span),
    }
    Watch { sightings, hits: monitor.hits }
}

fn event<'p>(activity: &'p Activity, offset: usize, what: &'static str, detail: String) -> Option<Event<'p>> {
    Some(Event { activity, offset, what, detail: Some(detail) })
}

/// The states of a channel in which `action` causes the claimed violation, and the fault that it then raises.
fn breach(claim: Claim, action: Action, state: Var) -> Option<(Predicate, &'static str)> {
    Some(match (claim, action) {
        (Claim::MissingRequest, Action::Close) => (state.is(CLOSED), "missingRequest, as no request is open"),
        (Claim::ConflictingRequest, Action::Open) => (!state.is(CLOSED), "conflictingRequest, as a request is open"),
        (Claim::CorrelationViolation, Action::Match) => {
            (state.is(CLOSED), "correlationViolation, as the set is not initiated")
        }
        (Claim::CorrelationViolation, Action::Initiate) => {
            (!state.is(CLOSED), "correlationViolation, as the set is already initiated")
        }
        _ => return None,
    })
}

/// The mark's access, if it is to the finding's variable at the finding's place.
fn own_access<'p>(process: &Process, finding: &Finding, mark: &Mark<'p>) -> Option<(Instance, &'p Access)> {
    let Mark::Accesses { span, instance, access, .. } = *mark else { return None };
    let name = &process.variable(access.place.variable).name;
    let is_own = span == finding.claimed_at.span && finding.variable.as_ref().is_none_or(|it| it == name);
    is_own.then_some((instance, access))
}

impl<'p> Monitor<'_, 'p> {
    fn marks(&self) -> impl Iterator<Item = (&Transition<'p>, &Mark<'p>)> + Clone {
        self.automaton.transitions.iter().flat_map(|transition| transition.marks().map(move |it| (transition, it)))
    }

    /// Calls `extend` for each mark of each transition, in order, and sets `hit` where it reports the event.
    fn instrument(&mut self, extend: impl Fn(&mut Transition<'p>, &Mark<'p>) -> Struck<'p>) {
        for (index, transition) in self.automaton.transitions.iter_mut().enumerate() {
            for (mark, told) in std::mem::take(&mut transition.marks) {
                if let Some((when, event)) = extend(transition, &mark).filter(|(when, _)| *when != FALSE) {
                    transition.assign_at_once(when.clone(), self.hit, 1);
                    let events_before = if event.is_some() { told } else { transition.events.len().min(told + 1) };
                    self.hits.push(Hit { transition: index, when, events_before, event });
                }
                transition.marks.push((mark, told));
            }
        }
    }

    /// The place that the run must go through, if the finding is reported at a cause or a repeat of the claimed defect.
    fn narrowed_to(&self) -> Option<&Place> {
        Some(&self.finding.place).filter(|place| **place != self.finding.claimed_at)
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
        let process = self.process;
        self.instrument(|transition, mark| {
            match *mark {
                Mark::Creates(instance) => transition.reset(holds_it.get(&instance).copied()),
                Mark::Accesses { activity, span, instance, access, .. } => {
                    let holds_it = *holds_it.get(&instance)?;
                    if std::ptr::eq(access, write) {
                        transition.assign(holds_it, 1);
                    } else if !access.is_write() && access.place.overlap_in_one_value(&write.place) != Overlap::Never {
                        let told = event(activity, span.start(), "read", process.describe(&access.place));
                        return Some((transition.precondition(&holds_it.is(1)), told));
                    } else if access.is_write()
                        && access.certainty == Certainty::Sure
                        && access.place.replaces(&write.place)
                    {
                        transition.assign(holds_it, 0);
                    }
                }
                _ => {}
            }
            None
        });
    }

    fn conversation(&mut self, claim: Claim, here: Span) {
        let is_relevant =
            |action| matches!(action, Action::Open | Action::Close) != (claim == Claim::CorrelationViolation);
        let own = self.marks().filter_map(|(_, mark)| match *mark {
            Mark::Signals { span, instance, action, .. } if span == here && is_relevant(action) => Some(instance),
            _ => None,
        });
        let states = self.watchers(own.collect(), 3);
        let way = self.narrowed_to().map(|place| place.element.start());
        let is_shown = |offset| self.finding.related.iter().any(|it| it.place.element.start() == offset);
        let is_about_the_end = way.is_none()
            && self.marks().any(|(_, it)| matches!(it, Mark::Closes(scope, _) if is_shown(scope.offset())));
        let ignores_second_initiation = self.process.assumptions.ignores_second_initiation;
        let went_that_way = self.automaton.add_variable(Kind::Status, String::new(), 2);
        let request = format!("the request of line {} unanswered", self.process.source.line_of(here.start()));
        let left_open = |transition: &Transition<'p>, activity: &'p Activity, open: Predicate| {
            let when = transition.precondition(&open.and(way.map_or(TRUE, |_| went_that_way.is(1))));
            (claim == Claim::MissingReply).then(|| (when, event(activity, activity.offset(), "left", request.clone())))
        };
        self.instrument(|transition, mark| {
            match *mark {
                Mark::Enters(offset) if way == Some(offset) => transition.assign(went_that_way, 1),
                Mark::Creates(instance) => transition.reset(states.get(&instance).copied()),
                Mark::Closes(scope, instance) => {
                    return left_open(transition, scope, states.get(&instance)?.is(OPEN_FROM_HERE));
                }
                Mark::Exits(exit) if !is_about_the_end => {
                    return left_open(
                        transition,
                        exit,
                        Predicate::any(states.values().map(|it| it.is(OPEN_FROM_HERE))),
                    );
                }
                Mark::Signals { activity, span, instance, action } => {
                    let state = *states.get(&instance)?;
                    let is_ignored = action == Action::Initiate && ignores_second_initiation;
                    let broken = breach(claim, action, state).filter(|_| span == here && !is_ignored);
                    let struck = broken.map(|(when, fault)| {
                        (transition.precondition(&when), event(activity, span.start(), "faulted", fault.to_owned()))
                    });
                    match action {
                        Action::Close => transition.assign(state, CLOSED),
                        Action::Open if span == here => transition.assign(state, OPEN_FROM_HERE),
                        Action::Open | Action::Initiate | Action::Join => {
                            transition.assign_if(&state.is(CLOSED), state, OPEN)
                        }
                        Action::Match | Action::Reset => {}
                    }
                    return struck;
                }
                _ => {}
            }
            None
        });
    }

    /// Looks for a deadlock in one of the finding's waits. Only other waits may assume an unset link, so that they do
    /// not hide it.
    fn deadlock(&mut self) -> Vec<Sighting<'p>> {
        let places = || self.finding.related.iter().map(|it| &it.place).chain([&self.finding.place]);
        let is_involved = |mark: &Mark<'_>| {
            let Mark::Awaits(activity) = mark else { return false };
            let end = if activity.kind == "scope" { activity.extent.end } else { activity.offset() + 1 };
            places().any(|place| (activity.offset()..end).contains(&place.element.start()))
        };
        let mut waiting = Vec::new();
        for transition in self.automaton.transitions.iter_mut().filter(|it| it.marks().any(is_involved)) {
            waiting.push(self.automaton.threads[transition.thread].at.is(transition.from));
            if transition.from == transition.to {
                transition.guard = FALSE;
            }
        }
        vec![Sighting::of(self.automaton.deadlock.is(1).and(Predicate::any(waiting)))]
    }

    fn race(&self, is_with_write: bool) -> Vec<Sighting<'p>> {
        let mut sightings = Vec::new();
        for (transition, mark, own_instance, write) in self.own_writes() {
            let rivals = self.marks().filter(|(other, mark)| {
                matches!(**mark, Mark::Accesses { span, instance, access, .. } if instance == own_instance
                    && self.narrowed_to().is_none_or(|place| place.span == span)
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
            Some(Event { activity, offset: span.start(), what: "ready", detail: Some(deed) })
        };
        let state = Predicate::all(pair.map(|(transition, _)| is_enabled(transition)));
        let closing = pair.iter().filter_map(|(it, mark)| Some((it.thread, about_to(mark)?))).collect();
        Sighting { state, closing, pauses: pair.iter().map(|(it, _)| (it.thread, it.from)).collect() }
    }
}
