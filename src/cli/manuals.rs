//! `completions` and `man`: what shells and manual readers need, from the same definitions as `--help`.

use std::io::Write;

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::Roff;

use super::status::{Failure, Status};

pub fn completions(mut command: Command, shell: Shell, out: &mut dyn Write) -> Result<Status, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "bpel-audit", &mut script);
    out.write_all(&script)?;
    Ok(Status::Clean)
}

/// One page, with a section for each command.
pub fn man(command: Command, out: &mut dyn Write) -> Result<Status, Failure> {
    let mut root = command.disable_help_subcommand(true);
    root.build();
    let page = Man::new(root.clone());
    for section in
        [Man::render_title, Man::render_name_section, Man::render_synopsis_section, Man::render_description_section]
    {
        section(&page, out)?;
    }
    for command in root.get_subcommands() {
        let (page, mut text) = (Man::new(command.clone()), Vec::new());
        Roff::new().control("SH", [command.get_name().to_uppercase().as_str()]).to_writer(out)?;
        for section in [Man::render_synopsis_section, Man::render_description_section, Man::render_options_section] {
            section(&page, &mut text)?;
        }
        out.write_all(String::from_utf8_lossy(&text).replace("\n.SH ", "\n.SS ").as_bytes())?;
    }
    Ok(Status::Clean)
}
