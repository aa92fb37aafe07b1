//! The event handlers of one scope.

use crate::bvm::predicate::Var;
use crate::model::EventHandler;

#[derive(Clone, Copy)]
pub struct Listeners<'p> {
    pub handlers: &'p [EventHandler],
    pub phase: Var,
}
