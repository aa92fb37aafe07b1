//! The thread that is being built.

use crate::bvm::predicate::Var;

#[derive(Default)]
pub struct Lane {
    pub thread: usize,
    /// How many of the open activities belong to other threads.
    pub depth: usize,
    /// What termination does at the current place. Nothing, in a handler that is left to finish.
    pub stop: Option<Stop>,
    /// What it does at each location.
    pub stops: Vec<Option<Stop>>,
    /// What runs for each stop. That is built after the code that it interrupts.
    pub sequels: Vec<Sequel>,
    /// The transitions that lead to the sequel of a stop.
    pub stopping: Vec<(usize, Stop)>,
    pub reach: Reach,
}

/// What terminating a thread involves.
#[derive(Default)]
pub struct Reach {
    /// The thread, and those that go down with it.
    pub threads: Vec<usize>,
    /// Their faults in flight, which are dropped.
    pub flags: Vec<Var>,
    /// Those of the flags whose fault comes out of an isolated scope.
    pub isolating: Vec<Var>,
    /// Set to tell those that are left to finish a handler that they stop after it.
    pub notices: Vec<Var>,
    /// The notice of the thread itself.
    pub own_notice: Option<Var>,
}

#[derive(Clone, Copy)]
pub struct Stop(pub usize);

#[derive(Clone, Copy)]
pub enum Sequel {
    At(u32),
    SameAs(Stop),
}

impl Lane {
    pub fn destination(&self, stop: Stop) -> u32 {
        match self.sequels[stop.0] {
            Sequel::At(location) => location,
            Sequel::SameAs(outer) => self.destination(outer),
        }
    }
}
