//! Reads the elements of a process into the model.
//!
//! Real files mix the syntax of 1.1 and 2.0 and ignore the schema's order, so every form is accepted wherever it
//! has one meaning.

mod activities;
mod assign;
mod conversations;
mod dialects;
mod expressions;
mod extensions;
mod faults;
mod for_each;
mod guesses;
mod links;
mod maps;
mod mediator;
mod messages;
mod reader;
mod scopes;
mod timers;
mod unread;
mod values;
mod variables;
mod whole;

pub use whole::{read_definitions, read_process};
