//! `test`: runs rule files against the test processes beside them.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::disk;
use super::loading::load_rules;
use super::reading::Reading;
use super::status::{Failure, Status, complain};
use crate::audit::expectations::{expectations, mentions, mismatches};
use crate::audit::{Auditor, Rule, RuleSet};
use crate::report::{counted, printable};
use crate::syntax::InputError;

#[derive(clap::Args)]
pub struct Arguments {
    /// Rule files, or folders to search for *.dl
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail for a rule that has no process on which it fires, or none on which it stays quiet
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    reading: Reading,
}

/// How the tests of one rule went.
#[derive(Default)]
struct Tally {
    firing: usize,
    quiet: usize,
    problems: Vec<String>,
    is_incomplete: bool,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let config = arguments.reading.config(&arguments.paths[0])?;
    let (auditor, mut rules) = (arguments.reading.auditor(&config, &arguments.paths), load_rules(&arguments.paths)?);
    let (mut passed, mut failed, mut is_incomplete) = (0, 0, false);
    for rule in rules.all.clone().iter().filter(|rule| rule.is_loaded) {
        rules = rules.choosing(|other| other.id == rule.id);
        let mut tally = Tally::default();
        for path in disk::beside(Path::new(&rules.program.units[rule.unit].path), "bpel") {
            if let Err(error) = tally.add(&auditor, &rules, rule, &path) {
                complain(&error.about(&path.display().to_string()));
                tally.is_incomplete = true;
            }
        }
        if tally.firing + tally.quiet == 0 {
            tally.problems.push(format!("no test: put a process named {rule}*.bpel beside the rule"));
        } else if arguments.strict && tally.firing.min(tally.quiet) == 0 {
            tally.problems.push("it needs one process on which it fires, and one on which it stays quiet".to_owned());
        }
        let is_ok = tally.problems.is_empty() && !tally.is_incomplete;
        writeln!(
            out,
            "{} {rule} (fires on {}, quiet on {})",
            if is_ok { "ok    " } else { "FAILED" },
            tally.firing,
            tally.quiet
        )?;
        tally.problems.iter().try_for_each(|problem| writeln!(out, "  {}", printable(problem)))?;
        *if is_ok { &mut passed } else { &mut failed } += 1;
        is_incomplete |= tally.is_incomplete;
    }
    writeln!(out, "{} passed, {failed} failed.", counted(passed, "rule"))?;
    Ok(Status::of(is_incomplete, failed > 0))
}

impl Tally {
    /// Runs a process, if its name or one of its comments makes it a test of this rule.
    fn add(&mut self, auditor: &Auditor, rules: &RuleSet, rule: &Rule, path: &Path) -> Result<(), InputError> {
        let is_named = is_named_after(path, rule, rules);
        let xml = auditor.read(path);
        if !is_named && !xml.as_ref().is_ok_and(|xml| mentions(&xml.source, &rule.id)) {
            return Ok(());
        }
        let audit = auditor.audit(path, &xml?, rules)?;
        let expected = expectations(&audit);
        *if audit.findings.is_empty() { &mut self.quiet } else { &mut self.firing } += 1;
        self.problems.extend(mismatches(&rule.id, rules, &path.display().to_string(), &audit, &expected));
        Ok(())
    }
}

/// A process belongs to the longest id, or name of a rule file, that its own name starts with.
fn is_named_after(process: &Path, rule: &Rule, rules: &RuleSet) -> bool {
    let name = process.file_name().unwrap_or_default().to_string_lossy();
    let fit = |rule: &Rule| {
        let stem = Path::new(&rules.program.units[rule.unit].path).file_stem().unwrap_or_default().to_string_lossy();
        [&*stem, &rule.id].into_iter().filter(|prefix| name.starts_with(prefix)).map(str::len).max()
    };
    fit(rule).is_some() && rules.all.iter().filter(|other| other.is_loaded).all(|other| fit(other) <= fit(rule))
}
