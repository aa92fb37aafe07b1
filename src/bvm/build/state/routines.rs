//! The compensation handlers that can be called.

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::frames::Frames;
use crate::bvm::predicate::{Predicate, Var};
use crate::model::{Activity, Scope};

#[derive(Default)]
pub struct Routines<'p> {
    /// Those of the scopes so far that lie directly in the current one.
    pub siblings: Vec<Rc<Routine<'p>>>,
    /// From this index on, they need not complete in the order in which they are built.
    pub unordered_from: Option<usize>,
    /// In a handler, those that it can run.
    pub callable: Option<Vec<Rc<Routine<'p>>>>,
}

pub struct Routine<'p> {
    pub activity: &'p Activity,
    pub scope: &'p Scope,
    pub installed: Var,
    /// For each sibling just before it that may complete later, nearest first, a flag that says that it did not.
    pub follows: Vec<Var>,
    pub children: Vec<Rc<Routine<'p>>>,
    pub frames: Frames,
    pub known: FixedBitSet,
}

impl<'p> Routines<'p> {
    pub fn len(&self) -> usize {
        self.siblings.len()
    }

    /// Returns what to put back after the scope.
    pub fn open_scope(&mut self) -> Self {
        let callable = self.callable.clone();
        std::mem::replace(self, Routines { callable, ..Routines::default() })
    }

    /// Returns the routines of the scope's body, which its handlers can run.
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
