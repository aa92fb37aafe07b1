//! The thread that is being built.

use crate::bvm::predicate::Var;

#[derive(Default)]
pub struct Lane {
    pub thread: usize,
    /// How many of the open activities belong to other threads.
    pub depth: usize,
    /// The innermost termination region at the current place. None where the thread cannot be terminated.
    pub stop: Option<Stop>,
    /// The value of `stop` at each location.
    pub stops: Vec<Option<Stop>>,
    /// By `Stop`: where its clean-up starts. The clean-up is built after the code that it interrupts.
    pub sequels: Vec<Sequel>,
    /// The transitions to redirect to a region's clean-up, once its location is known.
    pub stopping: Vec<(usize, Stop)>,
    pub reach: Reach,
}

/// The threads and variables that terminating a thread affects.
#[derive(Default)]
pub struct Reach {
    /// The thread, and the descendants that are terminated with it.
    pub threads: Vec<usize>,
    /// The flags of those threads' posted faults, which termination clears.
    pub flags: Vec<Var>,
    /// The subset of `flags` whose fault leaves an isolated scope, and so still holds the lock.
    pub isolating: Vec<Var>,
    /// Flags that tell a thread which is running a fault handler to terminate once the handler ends.
    pub notices: Vec<Var>,
    /// The thread's own flag among `notices`.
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
