//! The options that decide which runs the automaton has.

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

/// How code that is not understood is modelled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Guessing {
    /// As in the rules: the code completes, writes the variables that it names, and runs its activities in any order.
    Freely,
    /// Like `Freely`, but a run is unknown from the point where it reaches such code that affects control flow.
    AboutData,
    /// Like `AboutData`, but the code that affects only data may also fault, or write nothing.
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
