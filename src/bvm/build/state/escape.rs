//! A fault or a jump that is propagating outwards.

use crate::bvm::build::tail::Tail;
use crate::bvm::predicate::Var;
use crate::model::{Activity, FaultClass};

pub struct Escape<'p> {
    pub reason: Reason,
    pub tail: Tail<'p>,
    pub deferred: Deferred<'p>,
    /// The description of the fault for the trace, used at the activity that raises it.
    pub detail: Option<String>,
}

/// The effects that apply only where the escape ends, so that formulas cannot see it wait for the parent thread.
#[derive(Clone, Default)]
pub struct Deferred<'p> {
    /// The observed activities that the fault has left. They count as running until the escape ends.
    pub unwound: Vec<&'p Activity>,
    /// The activity whose join has failed, which never ran.
    pub refused: Option<&'p Activity>,
    pub ends_isolation: bool,
}

#[derive(Clone, PartialEq)]
pub enum Reason {
    Fault(FaultClass),
    /// A jump to the start of the scope at this offset.
    Replay(usize),
    /// The completion condition of a forEach holds.
    Enough,
}

/// The faults that can have led to a handler. With several, a variable holds the index of the one that did.
#[derive(Clone)]
pub struct Caught {
    pub classes: Vec<FaultClass>,
    pub which: Option<Var>,
}

impl<'p> Escape<'p> {
    pub fn new(tail: Tail<'p>, reason: Reason) -> Self {
        Escape { reason, tail, deferred: Deferred::default(), detail: None }
    }

    /// The same escape on some other paths.
    pub fn along(&self, tail: Tail<'p>) -> Self {
        Escape {
            deferred: self.deferred.clone(),
            detail: self.detail.clone(),
            ..Escape::new(tail, self.reason.clone())
        }
    }
}

impl<'p> Deferred<'p> {
    pub fn faulted(&self) -> impl Iterator<Item = &'p Activity> {
        self.refused.iter().chain(&self.unwound).copied()
    }
}

impl PartialEq for Deferred<'_> {
    fn eq(&self, other: &Self) -> bool {
        let [mine, theirs] = [self, other].map(|it| it.faulted().map(Activity::offset));
        self.ends_isolation == other.ends_isolation && self.unwound.len() == other.unwound.len() && mine.eq(theirs)
    }
}
