//! The commands. All file discovery and printing happens here.

mod bvm;
mod check;
mod choosing;
mod compare;
mod config;
mod discovery;
mod disk;
mod experiment;
mod facts;
mod graph;
mod impact;
mod inventory;
mod lineage;
mod loading;
mod manuals;
mod nusmv;
mod output;
mod reading;
mod reference;
mod rules;
mod searching;
mod source;
mod status;
mod surveying;
mod test;
mod threshold;
mod tracked;
mod verify;
mod why;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use status::{Failure, Status, complain};

const EXAMPLES: &str = "\
Examples:
  bpel-audit check src                       Audit every process in a folder
  bpel-audit rules uninitialized-read        Explain a rule
  bpel-audit graph order.bpel > order.svg    Draw a process, with its findings
  bpel-audit verify order.bpel               Model check it";

/// Finds data-flow defects, deadlocks and dead code in BPEL processes.
///
/// The exit status is 0 for nothing to report, 1 for findings or a false formula, and 2 where an input could not be
/// analysed or a verdict is unknown.
#[derive(Parser)]
#[command(name = "bpel-audit", version, after_help = EXAMPLES)]
enum Command {
    /// Audit files and folders
    Check(check::Arguments),
    /// List the rules, or explain one
    Rules(rules::Arguments),
    /// Show the relations that rules see for a process or an estate
    Facts(facts::Arguments),
    /// Draw a process, or who calls whom in an estate
    Graph(graph::Arguments),
    /// Show where the value of a field comes from, or where it goes
    Lineage(lineage::Arguments),
    /// Show what depends on a field, a file, a service, a table, a procedure or a queue
    Impact(impact::Arguments),
    /// List an estate's composites, processes, operations and resources
    Inventory(inventory::Arguments),
    /// Show how each finding of a rule was derived
    Why(why::Arguments),
    /// Run rule files against the test processes beside them
    Test(test::Arguments),
    /// Run two rule sets on the same processes
    Compare(compare::Arguments),
    /// Model check a process
    ///
    /// With no formula it checks that there is no deadlock, that the process can always end, that some run completes,
    /// that each compensation that starts can finish, and that each compensation handler can run.
    ///
    /// The atoms are running(A), completed(A), skipped(A), faulted(A), compensating(S), compensated(S),
    /// compensation_starts(S), compensation_ends(S), set(V), link(L), deadlock, end and success. An argument is a name
    /// or @LINE.
    Verify(verify::Arguments),
    /// Show the automaton of a process
    Bvm(bvm::Arguments),
    /// Plant defects in clean processes, and score the default and the paper preset
    Experiment(experiment::Arguments),
    /// Print the reference of the rules, the relations or the functions
    Reference(reference::Arguments),
    /// List the built-in rule files, or print one to start an override from
    Source(source::Arguments),
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

/// Runs the command line of this program.
pub fn run() -> ExitCode {
    let command = Command::parse();
    let mut out = output::open();
    let result = match command {
        Command::Check(arguments) => check::run(arguments, &mut out),
        Command::Rules(arguments) => rules::run(arguments, &mut out),
        Command::Facts(arguments) => facts::run(arguments, &mut out),
        Command::Graph(arguments) => graph::run(arguments, &mut out),
        Command::Lineage(arguments) => lineage::run(arguments, &mut out),
        Command::Impact(arguments) => impact::run(arguments, &mut out),
        Command::Inventory(arguments) => inventory::run(arguments, &mut out),
        Command::Why(arguments) => why::run(arguments, &mut out),
        Command::Test(arguments) => test::run(arguments, &mut out),
        Command::Compare(arguments) => compare::run(arguments, &mut out),
        Command::Verify(arguments) => verify::run(arguments, &mut out),
        Command::Bvm(arguments) => bvm::run(arguments, &mut out),
        Command::Experiment(arguments) => experiment::run(arguments, &mut out),
        Command::Reference(arguments) => reference::run(arguments, &mut out),
        Command::Source(arguments) => source::run(arguments, &mut out),
        Command::Completions { shell } => manuals::completions(Command::command(), shell, &mut out),
        Command::Man => manuals::man(Command::command(), &mut out),
    };
    let status = result.and_then(|status| Ok(out.flush().map(|()| status)?)).unwrap_or_else(|failure| {
        match failure {
            Failure::Shown(diagnostic) => anstream::eprint!("{diagnostic}"),
            other => complain(&other.to_string()),
        }
        Status::Failed
    });
    ExitCode::from(status as u8)
}
