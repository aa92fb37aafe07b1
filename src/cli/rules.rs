//! `rules`: lists the rules, or explains one.

use std::io::Write;

use super::{Failure, Status};
use crate::audit::RULES;
use crate::datalog::compiler::suggestion;

#[derive(clap::Args)]
pub struct Arguments {
    /// The rule to explain
    id: Option<String>,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let Some(id) = arguments.id else {
        for pack in RULES.chunk_by(|one, other| one.pack == other.pack) {
            writeln!(out, "{}", pack[0].pack)?;
            pack.iter().try_for_each(|rule| writeln!(out, "  {rule:<24}{:<9}{}", rule.severity, rule.summary()))?;
        }
        return Ok(Status::Clean);
    };
    let Some(rule) = RULES.iter().find(|rule| rule.id == id) else {
        let hint = suggestion(&id, RULES.iter().map(|rule| rule.id));
        return Err(Failure::Refused(format!("there is no rule `{id}`{hint}")));
    };
    write!(out, "{rule} (pack {}, up to {})\n\n{}", rule.pack, rule.severity, rule.docs)?;
    Ok(Status::Clean)
}
