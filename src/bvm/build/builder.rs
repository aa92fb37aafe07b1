//! The builder, and the limits on what it builds.

use rustc_hash::FxHashMap;

use super::semantics::Semantics;
use super::state::escape::{Caught, Escape};
use super::state::frames::Data;
use super::state::lane::Lane;
use super::state::listeners::Listeners;
use super::state::observed::Observed;
use super::state::outcomes::Tests;
use super::state::routines::Routines;
use super::survey::Survey;
use super::tail::Tail;
use crate::bvm::automaton::{Aspect, Automaton, Event, Instance, Kind, Mark};
use crate::bvm::predicate::Var;
use crate::bvm::unknowns::Unknowns;
use crate::limits;
use crate::model::{Activity, LinkId, LinkSources, Process};

/// Copies of loops and handlers multiply with nesting, so a small file can ask for a huge automaton.
pub const MAX_SIZE: usize = 4_000_000;
const BYTES_PER_UNIT: usize = 200;
/// Calls can nest activities far deeper than the file does, and each takes a level of the stack.
const MAX_DEPTH: usize = 1500;

pub(super) struct Builder<'p, 'a> {
    pub(super) process: &'p Process,
    pub(super) semantics: Semantics,
    pub(super) observed: &'a Observed,
    pub(super) survey: Survey<'p>,
    pub(super) unknowns: Unknowns,
    pub(super) sources: LinkSources<'p>,
    pub(super) automaton: Automaton<'p>,
    pub(super) size: usize,

    pub(super) tail: Tail<'p>,
    pub(super) lane: Lane,
    /// The activities around the current place, innermost last.
    pub(super) open: Vec<&'p Activity>,
    pub(super) escapes: Vec<Escape<'p>>,
    pub(super) caught: Option<Caught>,
    pub(super) routines: Routines<'p>,
    /// Event handlers that wait for the start activity inside their scope.
    pub(super) late_listeners: Vec<Listeners<'p>>,
    pub(super) before_start: bool,
    pub(super) is_isolated: bool,

    pub(super) data: Data<'p>,
    pub(super) tests: Tests<'p>,
    pub(super) links: Vec<Option<Var>>,
    pub(super) held_links: Vec<LinkId>,
    /// Set while an isolated scope runs.
    pub(super) isolation: Var,
    pub(super) statuses: FxHashMap<(Aspect, usize), Var>,
    /// The variables to reset when each instance is created. They are known only once its body has been built.
    pub(super) resets: FxHashMap<Instance, Vec<Var>>,
}

/// Translates the process to an automaton. None if that would pass `MAX_SIZE` or `MAX_DEPTH`.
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
    /// Counts `units` towards the size. Past a limit it unwinds the whole build, since finishing deeply nested
    /// constructs costs more than starting them.
    pub(super) fn grow(&mut self, units: usize) {
        self.size += units;
        if self.size > MAX_SIZE || self.open.len() > MAX_DEPTH {
            limits::stop(TooLarge);
        }
        limits::await_turn_for(self.size * BYTES_PER_UNIT);
    }

    pub(super) fn variable(&mut self, kind: Kind, name: String, size: u32) -> Var {
        self.grow(1);
        self.automaton.add_variable(kind, name, size)
    }

    pub(super) fn enumeration(&mut self, kind: Kind, name: String, values: &'static [&'static str]) -> Var {
        let var = self.variable(kind, name, values.len() as u32);
        self.automaton.variables[var.0].values = values;
        var
    }

    pub(super) fn current(&self) -> &'p Activity {
        self.open.last().copied().unwrap_or(&self.process.root)
    }

    pub(super) fn tell(&mut self, what: &'static str, detail: Option<String>) {
        self.tell_at(self.current().offset(), what, detail);
    }

    pub(super) fn tell_at(&mut self, offset: usize, what: &'static str, detail: Option<String>) {
        self.tail.tell(Event { activity: self.current(), offset, what, detail });
    }

    pub(super) fn finish(mut self) -> Automaton<'p> {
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

/// The name of the activity, or else of its element.
pub(super) fn title(activity: &Activity) -> &str {
    activity.name.as_deref().unwrap_or(&activity.element)
}
