//! The commands. All file discovery and printing happens here.

mod bvm;
mod check;
mod compare;
mod discovery;
mod disk;
mod experiment;
mod facts;
mod graph;
mod loading;
mod nusmv;
mod reading;
mod reference;
mod rules;
mod searching;
mod test;
mod verify;
mod why;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;
pub use disk::Disk;

use crate::report::printable;

/// Finds data-flow defects, deadlocks and dead code in BPEL processes.
///
/// The exit status is 0 for nothing to report, 1 for findings or a false formula, and 2 where an input could not be
/// analysed or a verdict is unknown.
#[derive(Parser)]
#[command(name = "bpel-audit", version)]
enum Command {
    /// Audit files and folders
    Check(check::Arguments),
    /// List the rules, or explain one
    Rules(rules::Arguments),
    /// Show the relations that rules see for a process
    Facts(facts::Arguments),
    /// Show the extended control flow graph of a process
    Graph(graph::Arguments),
    /// Show how each finding of a rule was derived
    Why(why::Arguments),
    /// Run rule files against the test processes beside them
    Test(test::Arguments),
    /// Run two rule sets on the same processes
    Compare(compare::Arguments),
    /// Model check a process
    ///
    /// With no formula it checks that there is no deadlock, that the process can always end, that each compensation
    /// that starts can finish, and that each compensation handler can run.
    ///
    /// The atoms are running(A), completed(A), skipped(A), faulted(A), compensating(S), compensated(S),
    /// compensation_starts(S), compensation_ends(S), set(V), link(L), deadlock and end. An argument is a name or @LINE.
    Verify(verify::Arguments),
    /// Show the automaton of a process
    Bvm(bvm::Arguments),
    /// Plant defects in clean processes, and score the default and the paper preset
    Experiment(experiment::Arguments),
    /// Print the reference of the rules, or of the relations
    Reference(reference::Arguments),
}

#[derive(Clone, Copy)]
enum Status {
    Clean = 0,
    Findings = 1,
    Failed = 2,
}

impl Status {
    fn of(has_failed: bool, has_findings: bool) -> Status {
        match (has_failed, has_findings) {
            (true, _) => Status::Failed,
            (false, true) => Status::Findings,
            (false, false) => Status::Clean,
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("{0}")]
    Refused(String),
    /// A diagnostic that is ready to print.
    #[error("{0}")]
    Shown(String),
}

pub fn run() -> ExitCode {
    let command = Command::parse();
    let mut out = BufWriter::new(anstream::stdout().lock());
    let result = match command {
        Command::Check(arguments) => check::run(arguments, &mut out),
        Command::Rules(arguments) => rules::run(arguments, &mut out),
        Command::Facts(arguments) => facts::run(arguments, &mut out),
        Command::Graph(arguments) => graph::run(arguments, &mut out),
        Command::Why(arguments) => why::run(arguments, &mut out),
        Command::Test(arguments) => test::run(arguments, &mut out),
        Command::Compare(arguments) => compare::run(arguments, &mut out),
        Command::Verify(arguments) => verify::run(arguments, &mut out),
        Command::Bvm(arguments) => bvm::run(arguments, &mut out),
        Command::Experiment(arguments) => experiment::run(arguments, &mut out),
        Command::Reference(arguments) => reference::run(arguments, &mut out),
    };
    let status = result.and_then(|status| Ok(out.flush().map(|()| status)?)).unwrap_or_else(|failure| {
        match failure {
            Failure::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
            Failure::Shown(diagnostic) => anstream::eprint!("{diagnostic}"),
            other => complain(&other.to_string()),
        }
        Status::Failed
    });
    ExitCode::from(status as u8)
}

fn complain(message: &str) {
    // If standard error is closed too, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "error: {}", printable(message));
}
