//! Translates a process to an automaton. Code that control plainly cannot reach is left out.

mod activities;
mod calls;
mod choices;
mod compensation;
mod conditions;
mod data;
mod escapes;
mod events;
mod forks;
mod isolation;
mod lanes;
mod links;
mod loops;
mod observers;
mod scopes;
mod survey;
mod tail;

use rustc_hash::FxHashMap;

use self::compensation::Routines;
use self::conditions::Tests;
use self::data::Data;
use self::escapes::{Caught, Escape};
use self::events::Listeners;
use self::lanes::Lane;
pub use self::observers::Observed;
use self::survey::Survey;
use self::tail::Tail;
use super::automaton::{Aspect, Automaton, Event, Instance, Kind, Mark};
use super::predicate::Var;
use super::unknowns::Unknowns;
use crate::bpel::{Activity, LinkId, LinkSources, Process};
use crate::limits;

/// Copies of loops and handlers multiply with nesting, so a small file can ask for a huge automaton.
pub const MAX_SIZE: usize = 4_000_000;
const BYTES_PER_UNIT: usize = 200;
/// Calls can nest activities far deeper than the file does, and each takes a level of the stack.
const MAX_DEPTH: usize = 1500;

/// What a run may do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Semantics {
    /// How many instances of one event handler, parallel pass or compensable scope there can be.
    pub bound: u32,
    pub allows_weak: bool,
    pub survives_unset_reads: bool,
    pub survives_unset_links: bool,
    /// Event handlers may stop listening, so that they do not hide that all else is stuck.
    pub lets_events_cease: bool,
    pub guessing: Guessing,
}

/// What becomes of code that is not understood.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Guessing {
    /// As in the rules: it completes, writes the variables that it names, and runs what is in it in any order.
    Freely,
    /// The same, but nothing is known of a run from where it meets code that orders activities.
    AboutData,
    /// What is left may also fault, or write nothing.
    Warily,
}

impl Semantics {
    pub fn of_engine(bound: u32, guessing: Guessing) -> Self {
        Semantics {
            bound,
            allows_weak: false,
            survives_unset_reads: false,
            survives_unset_links: false,
            lets_events_cease: false,
            guessing,
        }
    }
}

struct Builder<'p, 'a> {
    process: &'p Process,
    semantics: Semantics,
    observed: &'a Observed,
    survey: Survey<'p>,
    unknowns: Unknowns,
    sources: LinkSources<'p>,
    automaton: Automaton<'p>,
    size: usize,

    tail: Tail<'p>,
    lane: Lane,
    /// The activities around the current place, innermost last.
    open: Vec<&'p Activity>,
    escapes: Vec<Escape<'p>>,
    caught: Option<Caught>,
    routines: Routines<'p>,
    /// Event handlers that wait for the start activity inside their scope.
    late_listeners: Vec<Listeners<'p>>,
    before_start: bool,
    is_isolated: bool,

    data: Data<'p>,
    tests: Tests<'p>,
    links: Vec<Option<Var>>,
    held_links: Vec<LinkId>,
    /// Set while an isolated scope runs.
    isolation: Var,
    statuses: FxHashMap<(Aspect, usize), Var>,
    /// What goes back to 0 when an instance is created, which is known only once its inside has been built.
    resets: FxHashMap<Instance, Vec<Var>>,
}

/// None past `MAX_SIZE`.
pub fn build<'p>(process: &'p Process, semantics: Semantics, observed: &Observed) -> Option<Automaton<'p>> {
    let mut automaton = Automaton {
        variables: Vec::new(),
        threads: Vec::new(),
        transitions: Vec::new(),
        deadlock: Var(0),
        success: Var(0),
        orderly_links: Vec::new(),
        meanings: FxHashMap::default(),
    };
    automaton.deadlock = automaton.add_variable(Kind::Status, "deadlock".to_owned(), 2);
    automaton.success = automaton.add_variable(Kind::Status, "success".to_owned(), 2);
    let isolation = automaton.add_variable(Kind::Control, "isolation".to_owned(), 2);
    let mut builder = Builder {
        process,
        semantics,
        observed,
        survey: Survey::new(process, semantics.allows_weak),
        unknowns: Unknowns::new(process),
        sources: LinkSources::new(process),
        automaton,
        size: 0,
        tail: Tail::default(),
        lane: Lane::default(),
        open: Vec::new(),
        escapes: Vec::new(),
        caught: None,
        routines: Routines::default(),
        late_listeners: Vec::new(),
        before_start: false,
        is_isolated: false,
        data: Data::default(),
        tests: Tests::default(),
        links: vec![None; process.links.len()],
        held_links: Vec::new(),
        isolation,
        statuses: FxHashMap::default(),
        resets: FxHashMap::default(),
    };
    let whole = move || {
        builder.thread("process", None, |builder| {
            builder.activity(&process.root);
            let unhandled = std::mem::take(&mut builder.escapes);
            builder.swallow(unhandled);
        });
        builder.finish()
    };
    limits::caught::<_, TooLarge>(whole).ok()
}

struct TooLarge;

impl<'p> Builder<'p, '_> {
    /// Gives up the whole build past a limit, since closing deeply nested constructs costs more than opening them.
    fn grow(&mut self, units: usize) {
        self.size += units;
        if self.size > MAX_SIZE || self.open.len() > MAX_DEPTH {
            limits::stop(TooLarge);
        }
        limits::await_turn_for(self.size * BYTES_PER_UNIT);
    }

    fn variable(&mut self, kind: Kind, name: String, size: u32) -> Var {
        self.grow(1);
        self.automaton.add_variable(kind, name, size)
    }

    fn enumeration(&mut self, kind: Kind, name: String, values: &'static [&'static str]) -> Var {
        let var = self.variable(kind, name, values.len() as u32);
        self.automaton.variables[var.0].values = values;
        var
    }

    fn current(&self) -> &'p Activity {
        self.open.last().copied().unwrap_or(&self.process.root)
    }

    fn tell(&mut self, what: &'static str, detail: Option<String>) {
        self.tell_at(self.current().offset(), what, detail);
    }

    fn tell_at(&mut self, offset: usize, what: &'static str, detail: Option<String>) {
        self.tail.tell(Event { activity: self.current(), offset, what, detail });
    }

    fn finish(mut self) -> Automaton<'p> {
        let Automaton { threads, transitions, .. } = &mut self.automaton;
        let flags = transitions.iter().filter_map(|transition| transition.takes);
        let ended: Vec<_> = threads.iter().map(|thread| thread.at).chain(flags).collect();
        for transition in transitions {
            let mut reset = self.tests.forgotten_by(transition);
            for mark in transition.marks() {
                if let Mark::Creates(instance) = mark {
                    reset.extend(self.resets.get(instance).into_iter().flatten());
                }
            }
            reset.extend(ended.iter().filter(|_| transition.exits));
            self.size += reset.len();
            if self.size > MAX_SIZE {
                limits::stop(TooLarge);
            }
            transition.reset(reset);
        }
        self.automaton
    }
}

/// Its name, or else its element.
fn title(activity: &Activity) -> &str {
    activity.name.as_deref().unwrap_or(&activity.element)
}
