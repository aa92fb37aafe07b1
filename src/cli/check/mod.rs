//! `check`: audits files and folders.

mod ahead;
mod arguments;
mod atlas;
mod auditing;
mod baselines;
mod clues;
mod command;
mod copies;
mod dependents;
mod format;
mod inputs;
mod owners;
mod printer;
mod review;
mod settings;
mod supporting;

pub use arguments::Arguments;
pub use command::run;
