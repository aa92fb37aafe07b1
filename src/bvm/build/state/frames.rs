//! The environment: the copies of variables and channels that are in scope.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::bvm::automaton::Instance;
use crate::bvm::predicate::Var;
use crate::model::{ChannelId, VarId};

#[derive(Default)]
pub struct Data<'p> {
    pub frames: Frames,
    pub units: FxHashMap<Instance, Units<'p>>,
    pub instances: usize,
}

/// One frame for each enclosing construct that can declare variables or channels, the innermost last.
pub type Frames = Vec<Rc<FxHashMap<Declared, Instance>>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Declared {
    Variable(VarId),
    Channel(ChannelId),
}

/// The is-set flags of one copy of a variable. `whole` is set once any part is.
pub struct Units<'p> {
    pub variable: VarId,
    pub whole: Var,
    pub parts: Vec<(&'p str, Var)>,
}

impl Data<'_> {
    pub fn new_instance(&mut self) -> Instance {
        self.instances += 1;
        Instance(self.instances)
    }

    pub fn find(&self, declared: Declared) -> Option<Instance> {
        self.frames.iter().rev().find_map(|frame| frame.get(&declared).copied())
    }

    /// The variable that `variable` stands for, which in a subprocess may be one of the caller's.
    pub fn declaration_of(&self, variable: VarId) -> VarId {
        self.units(variable).map_or(variable, |units| units.variable)
    }

    pub fn units(&self, variable: VarId) -> Option<&Units<'_>> {
        self.units.get(&self.find(Declared::Variable(variable))?)
    }
}

impl Units<'_> {
    pub fn parts_where(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Var> {
        self.parts.iter().filter(|(name, _)| is_wanted(name)).map(|&(_, var)| var).collect()
    }
}
