//! Translates a process to an automaton. Code that control plainly cannot reach is left out.

mod activities;
mod builder;
mod calls;
mod choices;
mod compensation;
mod conditions;
mod data;
mod escapes;
mod events;
mod forks;
mod isolation;
mod lanes;
mod links;
mod loops;
mod observers;
mod scopes;
mod semantics;
mod state;
mod survey;
mod tail;

pub use builder::build;
pub use semantics::Guessing;
pub use semantics::Semantics;
pub use state::observed::Observed;
