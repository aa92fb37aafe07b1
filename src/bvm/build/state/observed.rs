//! The atoms that formulas ask about.

use rustc_hash::FxHashSet;

use crate::bvm::automaton::{Aspect, Atom};

#[derive(Default)]
pub struct Observed {
    pub atoms: FxHashSet<Atom>,
    /// Also keep the status of every activity, handler, variable and link.
    pub everything: bool,
}

impl Observed {
    pub fn names(&self, aspects: &[Aspect], subject: usize) -> bool {
        aspects.iter().any(|&aspect| self.atoms.contains(&Atom::Of(aspect, subject)))
    }
}
