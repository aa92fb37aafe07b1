//! The automaton: threads that move by guarded transitions over finite variables.

use rustc_hash::FxHashMap;

use super::predicate::{FALSE, Predicate, TRUE, Var};
use crate::model::{Access, Action, Activity, Operation};
use crate::syntax::Span;

/// The location of a thread that has not started, or has ended.
pub const IDLE: u32 = 0;
pub const FIRST: u32 = 1;

/// In the initial state, thread 0 is at `FIRST` and all other variables are 0.
#[derive(Clone)]
pub struct Automaton<'p> {
    pub variables: Vec<Variable>,
    /// The threads in preorder, so the descendants of each follow it contiguously.
    pub threads: Vec<Thread<'p>>,
    pub transitions: Vec<Transition<'p>>,
    /// Set by the step that a state takes when no transition is enabled and the process has not ended.
    pub deadlock: Var,
    /// Set when the process completes, or comes to an exit outside its fault handlers.
    pub success: Var,
    /// The links with one source and one target, in a place where the standard allows them.
    pub orderly_links: Vec<Var>,
    /// Each atom of a formula is the disjunction of its predicates here.
    pub meanings: FxHashMap<Atom, Vec<Predicate>>,
}

#[derive(Clone)]
pub struct Variable {
    pub kind: Kind,
    pub name: String,
    pub size: u32,
    /// What each value is called, unless they are numbers or truth values.
    pub values: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// The program counter of the thread with this index.
    Location(usize),
    /// Faults in flight, termination, event handlers and isolation.
    Control,
    Data,
    Link,
    Condition,
    /// Which scopes are completed children of their parent, and in which order.
    Parentage,
    /// An observer variable, which only formulas read.
    Status,
}

/// The process, a branch of a flow, or an instance of an event handler or of a parallel pass.
#[derive(Clone)]
pub struct Thread<'p> {
    pub at: Var,
    pub parent: Option<usize>,
    /// The thread was started inside a handler that termination waits for, so only its parent can terminate it.
    pub is_shielded: bool,
    /// The label of the instance that the thread is or lies in, such as `pass 2`.
    pub instance: Option<String>,
    pub locations: Vec<Location<'p>>,
}

#[derive(Clone)]
pub struct Location<'p> {
    /// The innermost activity of this thread that is running here.
    pub activity: Option<&'p Activity>,
    /// Where the thread goes from here when it is terminated.
    pub on_stop: u32,
}

/// A guarded command. The guard and the condition of each assignment are evaluated in the source state.
#[derive(Clone)]
pub struct Transition<'p> {
    pub thread: usize,
    pub from: u32,
    pub to: u32,
    pub guard: Predicate,
    /// If several assignments to one variable apply, the last wins.
    pub assignments: Vec<Assignment>,
    pub events: Vec<Event<'p>>,
    /// Each mark, with the number of `events` that precede it.
    pub marks: Vec<(Mark<'p>, usize)>,
    pub bound: Bound,
    /// A fault that leaves a thread `posts` a flag. A transition of the parent `takes` it, and terminates the siblings.
    pub posts: Option<Var>,
    pub takes: Option<Var>,
    pub exits: bool,
    /// The transition is enabled only in states where no ordinary transition is.
    pub is_last_resort: bool,
}

#[derive(Clone)]
pub struct Assignment {
    pub var: Var,
    pub when: Predicate,
    pub value: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    Within,
    /// The transition starts the last instance that the bound allows, so a real process could do more from here.
    Reached,
    /// The transition stands in for instances past the bound, so it may be spurious.
    Exceeded,
    /// The transition stands for code that is not understood, after which anything may happen.
    Unknown,
}

/// An entry of the trace that users see.
#[derive(Clone)]
pub struct Event<'p> {
    pub activity: &'p Activity,
    pub offset: usize,
    pub what: &'static str,
    pub detail: Option<String>,
}

/// One copy of a variable, a channel or a scope.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Instance(pub usize);

/// What a transition does in terms of the source, in order.
#[derive(Clone)]
pub enum Mark<'p> {
    /// The transition starts the activity, branch or handler at this offset.
    Enters(usize),
    /// The transition ends an activity's wait for links or for isolation.
    Awaits(&'p Activity),
    Joins {
        activity: &'p Activity,
        fails: bool,
    },
    Creates(Instance),
    Accesses {
        activity: &'p Activity,
        span: Span,
        instance: Instance,
        access: &'p Access,
        finds_unset: Predicate,
    },
    Signals {
        activity: &'p Activity,
        span: Span,
        instance: Instance,
        action: Action,
    },
    Receives {
        activity: &'p Activity,
        span: Span,
        partner_link: Option<Instance>,
        operation: &'p Operation,
    },
    /// The scope of the channel completes.
    Closes(&'p Activity, Instance),
    Exits(&'p Activity),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Atom {
    End,
    Success,
    Deadlock,
    /// An aspect of a subject, which is the offset of an activity or the index of a variable or a link.
    Of(Aspect, usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Aspect {
    Running,
    Completed,
    Skipped,
    Faulted,
    Compensating,
    Compensated,
    CompensationStarts,
    CompensationEnds,
    Set,
    Link,
}

impl Aspect {
    pub const ALL: [Aspect; 10] = {
        use Aspect::*;
        [
            Running,
            Completed,
            Skipped,
            Faulted,
            Compensating,
            Compensated,
            CompensationStarts,
            CompensationEnds,
            Set,
            Link,
        ]
    };

    pub fn name(self) -> &'static str {
        match self {
            Aspect::Running => "running",
            Aspect::Completed => "completed",
            Aspect::Skipped => "skipped",
            Aspect::Faulted => "faulted",
            Aspect::Compensating => "compensating",
            Aspect::Compensated => "compensated",
            Aspect::CompensationStarts => "compensation_starts",
            Aspect::CompensationEnds => "compensation_ends",
            Aspect::Set => "set",
            Aspect::Link => "link",
        }
    }
}

impl Automaton<'_> {
    pub fn meaning(&self, atom: Atom) -> Predicate {
        match atom {
            Atom::End => self.threads[0].at.is(IDLE),
            Atom::Success => self.success.is(1),
            Atom::Deadlock => self.deadlock.is(1),
            Atom::Of(..) => self.meanings.get(&atom).map_or(FALSE, |ways| Predicate::any(ways.iter().cloned())),
        }
    }

    pub fn add_variable(&mut self, kind: Kind, name: String, size: u32) -> Var {
        self.variables.push(Variable { kind, name, size, values: &[] });
        Var(self.variables.len() - 1)
    }

    pub fn initial_value(&self, var: Var) -> u32 {
        if var == self.threads[0].at { FIRST } else { 0 }
    }

    /// The predicate that the transition's thread is at its source location.
    pub fn is_ready(&self, transition: &Transition<'_>) -> Predicate {
        self.threads[transition.thread].at.is(transition.from)
    }

    /// The cone of influence: for each variable, whether it can affect a guard, a location or an `observed` predicate.
    pub fn cone<'a>(&'a self, observed: impl IntoIterator<Item = &'a Predicate>) -> Vec<bool> {
        let mut inputs = vec![Vec::new(); self.variables.len()];
        for assignment in self.transitions.iter().flat_map(|transition| &transition.assignments) {
            inputs[assignment.var.0].extend(assignment.when.variables());
        }
        let guards = self.transitions.iter().map(|transition| &transition.guard);
        let mut pending: Vec<_> = guards.chain(observed).flat_map(Predicate::variables).collect();
        pending.extend(self.threads.iter().map(|thread| thread.at));
        let mut is_needed = vec![false; self.variables.len()];
        while let Some(var) = pending.pop() {
            is_needed[var.0] = true;
            pending.append(&mut inputs[var.0]);
        }
        is_needed
    }
}

impl<'p> Transition<'p> {
    pub fn leaving(thread: usize, from: u32) -> Self {
        Transition {
            thread,
            from,
            to: IDLE,
            guard: TRUE,
            assignments: Vec::new(),
            events: Vec::new(),
            marks: Vec::new(),
            bound: Bound::Within,
            posts: None,
            takes: None,
            exits: false,
            is_last_resort: false,
        }
    }

    /// An estimate of the transition's memory, in the units of the builder's `MAX_SIZE`.
    pub fn size(&self) -> usize {
        4 + self.assignments.len() + 2 * (self.events.len() + self.marks.len()) + self.guard.variables().len()
    }

    pub fn mark(&mut self, mark: Mark<'p>) {
        self.marks.push((mark, self.events.len()));
    }

    pub fn marks(&self) -> impl Iterator<Item = &Mark<'p>> + Clone {
        self.marks.iter().map(|(mark, _)| mark)
    }

    /// The weakest precondition of `predicate` under the transition's assignments so far.
    pub fn precondition(&self, predicate: &Predicate) -> Predicate {
        predicate.replacing_leaves(&|var, least, most| {
            let assignments = self.assignments.iter().filter(|assignment| assignment.var == var);
            assignments.fold(Predicate::Within(var, least, most), |earlier, Assignment { when, value, .. }| {
                if (least..=most).contains(value) { when.clone().or(earlier) } else { (!when.clone()).and(earlier) }
            })
        })
    }

    /// Strengthens the guard, so that `predicate` holds after the assignments so far.
    pub fn assume(&mut self, predicate: &Predicate) {
        let required = self.precondition(predicate);
        self.guard = std::mem::replace(&mut self.guard, TRUE).and(required);
    }

    /// Appends an assignment that applies if `when` holds after the assignments so far.
    pub fn assign_if(&mut self, when: &Predicate, var: Var, value: u32) {
        let when = self.precondition(when);
        if when == TRUE {
            self.assignments.retain(|earlier| earlier.var != var);
        }
        if when != FALSE {
            self.assignments.push(Assignment { var, when, value });
        }
    }

    pub fn assign(&mut self, var: Var, value: u32) {
        self.assign_if(&TRUE, var, value);
    }

    /// Appends an assignment that applies if `when` holds in the source state, whatever has been assigned since.
    pub fn assign_at_once(&mut self, when: Predicate, var: Var, value: u32) {
        self.assignments.push(Assignment { var, when, value });
    }

    /// Appends an assignment of 0 to each of the variables.
    pub fn reset(&mut self, variables: impl IntoIterator<Item = Var>) {
        self.assignments.extend(variables.into_iter().map(|var| Assignment { var, when: TRUE, value: 0 }));
    }
}
