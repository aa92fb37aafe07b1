//! `why`: shows how each finding of a rule was derived.

use std::io::{self, Write};
use std::path::PathBuf;

use super::loading::Loading;
use super::reading::Reading;
use super::status::{Failure, Status};
use super::surveying::Surveying;
use crate::audit::explanation::Explainer;
use crate::audit::{self, Analysis, BackEnd, Finding, Subject};
use crate::report::derivation::Printer;
use crate::report::{printable, short};

#[derive(clap::Args)]
pub struct Arguments {
    /// The process, or for a rule on the estate also a folder or a descriptor
    #[arg(value_name = "PATH")]
    file: PathBuf,
    /// The rule
    id: String,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(Arguments { file, id, loading, reading }: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let (config, name) = (&reading.config(&file)?, file.display().to_string());
    let rules = &loading.rules(config)?.choosing(|rule| rule.id == id);
    let (text, status) = if rules.find(&id).map_err(Failure::Refused)?.is_for_estate {
        let surveying = Surveying {
            paths: std::slice::from_ref(&file),
            reading: &reading,
            config,
            rules,
            back_end: BackEnd::Explaining,
        };
        surveying.run(&|_| Ok(()), |analysis, _, given| {
            let own = analysis.findings().into_iter().filter(|(_, owners)| owners.iter().any(|it| given.contains(*it)));
            derivations(analysis, &name, own.map(|(finding, _)| finding).collect())
        })?
    } else {
        let text = reading.inspect(&file, rules, |graph| {
            let chosen = || rules.chosen_for(graph.process);
            let mut analysis = Analysis::of_files(graph, rules, chosen().map(|rule| rule.file), &[]);
            analysis.derive(BackEnd::Explaining, |_| {})?;
            Ok(derivations(&analysis, &name, audit::findings(&analysis, chosen())))
        });
        (text?, Status::Clean)
    };
    let text = text?;
    if text.is_empty() {
        writeln!(out, "{id} has no finding in {}.", printable(&name))?;
    }
    out.write_all(&text)?;
    Ok(Status::of(matches!(status, Status::Failed), !text.is_empty()))
}

fn derivations(subject: &dyn Subject, path: &str, findings: Vec<Finding>) -> io::Result<Vec<u8>> {
    let (mut text, mut explainer) = (Vec::new(), Explainer::new(subject));
    for finding in findings {
        short::write_finding(&mut text, path, &finding, 0)?;
        Printer { subject }.write(&mut text, &explainer.explain(finding.claim.0, &finding.claim.1), "")?;
        writeln!(text)?;
    }
    Ok(text)
}
