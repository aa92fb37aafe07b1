//! `why`: shows how each finding of a rule was derived.

use std::io::{self, Write};
use std::path::PathBuf;

use super::loading::Loading;
use super::reading::Reading;
use super::status::{Failure, Status};
use crate::audit::explanation::explain;
use crate::audit::{self, Analysis, Engine};
use crate::report::derivation::Printer;
use crate::report::{printable, short};

#[derive(clap::Args)]
pub struct Arguments {
    /// The process
    file: PathBuf,
    /// The rule
    id: String,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(Arguments { file, id, loading, reading }: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let rules = loading.rules(&reading.config(&file)?)?.choosing(|rule| rule.id == id);
    rules.find(&id).map_err(Failure::Refused)?;
    let name = file.display().to_string();
    let text = reading.inspect(&file, &rules, |graph| {
        let mut analysis = Analysis::new(graph, &rules);
        analysis.derive(Engine::Explaining, |_| {})?;
        let mut text = Vec::new();
        let written = audit::findings(&analysis).iter().try_for_each(|finding| -> io::Result<()> {
            short::write_finding(&mut text, &name, finding, 0)?;
            Printer { analysis: &analysis }.write(
                &mut text,
                &explain(&analysis, finding.claim.0, &finding.claim.1),
                "",
            )?;
            writeln!(text)
        });
        Ok(written.map(|()| text))
    })??;
    if text.is_empty() {
        writeln!(out, "{id} has no finding in {}.", printable(&name))?;
        return Ok(Status::Clean);
    }
    out.write_all(&text)?;
    Ok(Status::Findings)
}
