//! The compensation handlers that can be called.

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::frames::Frames;
use crate::bvm::predicate::{Predicate, Var};
use crate::model::{Activity, Scope};

#[derive(Default)]
pub struct Routines<'p> {
    /// The handlers of the child scopes built so far in the current scope.
    pub siblings: Vec<Rc<Routine<'p>>>,
    /// The `siblings` from this index on need not complete in the order in which they are built.
    pub unordered_from: Option<usize>,
    /// Inside a handler: the compensation handlers that it can call.
    pub callable: Option<Vec<Rc<Routine<'p>>>>,
}

pub struct Routine<'p> {
    pub activity: &'p Activity,
    pub scope: &'p Scope,
    pub installed: Var,
    /// For each earlier sibling that may complete after this scope, nearest first: a flag that is set if it completed
    /// before.
    pub follows: Vec<Var>,
    pub children: Vec<Rc<Routine<'p>>>,
    pub frames: Frames,
    pub known: FixedBitSet,
}

impl<'p> Routines<'p> {
    pub fn len(&self) -> usize {
        self.siblings.len()
    }

    /// Starts an empty list of siblings for a new scope. Returns the state to restore after the scope.
    pub fn open_scope(&mut self) -> Self {
        let callable = self.callable.clone();
        std::mem::replace(self, Routines { callable, ..Routines::default() })
    }

    /// Makes the compensation handlers of the scope's body callable from its own handlers, and returns them.
    pub fn open_handlers(&mut self) -> Vec<Rc<Routine<'p>>> {
        self.callable.insert(std::mem::take(&mut self.siblings)).clone()
    }

    pub fn has_any_to_run(&self) -> Predicate {
        Predicate::any(self.callable.iter().flatten().map(|routine| routine.installed.is(1)))
    }
}

impl Routine<'_> {
    pub fn variables(&self) -> impl Iterator<Item = Var> {
        self.follows.iter().copied().chain([self.installed])
    }
}
