//! The tests whose outcomes are remembered.

use rustc_hash::FxHashMap;

use crate::bvm::automaton::{Instance, Mark, Transition};
use crate::bvm::predicate::Var;
use crate::model::{Overlap, Place};

#[derive(Default)]
pub struct Tests<'p> {
    /// The variable that holds each test's outcome, by the test's key and the copies of the variables that it reads.
    pub shared: FxHashMap<(&'p str, Vec<Option<Instance>>), Var>,
    /// The tests whose outcome holds only among the conditions that one activity evaluates together.
    pub local: FxHashMap<&'p str, Var>,
    pub readers: FxHashMap<Instance, Vec<(&'p Place, Var)>>,
}

impl Tests<'_> {
    /// The kill set of the transition: the tests whose variables it writes or creates.
    pub fn forgotten_by(&self, transition: &Transition<'_>) -> Vec<Var> {
        let mut forgotten = Vec::new();
        for mark in transition.marks() {
            let (instance, written) = match mark {
                Mark::Creates(instance) => (instance, None),
                Mark::Accesses { instance, access, .. } if access.is_write() => (instance, Some(&access.place)),
                _ => continue,
            };
            for (read, test) in self.readers.get(instance).into_iter().flatten() {
                if written.is_none_or(|written| written.overlap_in_one_value(read) != Overlap::Never) {
                    forgotten.push(*test);
                }
            }
        }
        forgotten
    }
}
