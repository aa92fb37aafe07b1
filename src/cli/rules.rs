//! `rules`: lists the rules, or explains one.

use std::io::Write;
use std::path::Path;

use super::config::{self, Config};
use super::loading::Loading;
use super::status::{Failure, Status};
use crate::report::printable;

#[derive(clap::Args)]
pub struct Arguments {
    /// The rule to explain
    id: Option<String>,
    #[command(flatten)]
    loading: Loading,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let rules = arguments.loading.rules(&Config::load(config::find(Path::new(".")).as_deref())?)?;
    let Some(id) = arguments.id else {
        for pack in rules.all.chunk_by(|one, other| one.pack == other.pack) {
            writeln!(out, "{}", pack[0].pack)?;
            pack.iter().try_for_each(|rule| {
                writeln!(out, "  {rule:<23} {:<9}{}", rule.severity, printable(&rule.summary()))
            })?;
        }
        return Ok(Status::Clean);
    };
    let rule =
        rules.known().find(|rule| rule.id == id).map_or_else(|| rules.find(&id), Ok).map_err(Failure::Refused)?;
    writeln!(out, "{rule} (pack {}, up to {})\n", rule.pack, rule.severity)?;
    rule.docs.lines().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
    rule.consequence.iter().try_for_each(|it| writeln!(out, "\nConsequence: {}.", it.clause()))?;
    Ok(Status::Clean)
}
