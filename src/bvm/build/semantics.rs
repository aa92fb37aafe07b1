//! What a run may do.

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
