//! `reference`: prints the documentation of every rule, relation or function.

use std::io::Write;

use super::loading::Loading;
use super::status::{Failure, Status};
use crate::report::reference;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_enum)]
    topic: Topic,
    #[command(flatten)]
    loading: Loading,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Topic {
    /// What each rule finds, and how to fix it
    Rules,
    /// What a rule file can use
    Relations,
    /// What an expression of a rule can use
    Functions,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let rules = arguments.loading.relations(&super::config::Config::default())?;
    match arguments.topic {
        Topic::Rules => reference::write_rules(out, &rules)?,
        Topic::Relations => reference::write_relations(out, &rules)?,
        Topic::Functions => reference::write_functions(out)?,
    }
    Ok(Status::Clean)
}
