//! `test`: runs rule files against the test processes beside them.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::config::Config;
use super::loading::{Overriding, RuleText, read, with_some_rule};
use super::reading::Reading;
use super::status::{Failure, Status, complain};
use super::{discovery, disk};
use crate::audit::expectations::{expectations, mentions, mismatches};
use crate::audit::{Audit, Auditor, Rule, RuleSet};
use crate::report::{counted, printable};
use crate::sorting::Arrange;
use crate::syntax::InputError;

#[derive(clap::Args)]
pub struct Arguments {
    /// Rule files and overrides, or folders to search for *.dl
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail for a rule that has no process on which it fires, or none on which it stays quiet
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    overriding: Overriding,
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

/// Rules that are loaded together.
struct Suite {
    rules: RuleSet,
    /// The rules to test, by index, each with the rule file or override that its test processes lie beside.
    subjects: Vec<(usize, String)>,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let config = arguments.reading.config(&arguments.paths[0])?;
    let auditor = arguments.reading.auditor(&config, &arguments.paths);
    let (mut passed, mut failed, mut is_incomplete) = (0, 0, false);
    for Suite { mut rules, subjects } in suites(&arguments)? {
        for (rule, home) in subjects {
            let rule = rules.all[rule].clone();
            rules = rules.choosing(|other| other.id == rule.id);
            let tally = Tally::of(&auditor, &rules, &rule, Path::new(&home), arguments.strict);
            let is_ok = tally.problems.is_empty() && !tally.is_incomplete;
            let (verdict, Tally { firing, quiet, .. }) = (if is_ok { "ok    " } else { "FAILED" }, &tally);
            let with = if rule.is_loaded { String::new() } else { format!(" with {}", printable(&home)) };
            writeln!(out, "{verdict} {rule} (fires on {firing}, quiet on {quiet}){with}")?;
            tally.problems.iter().try_for_each(|problem| writeln!(out, "  {}", printable(problem)))?;
            *if is_ok { &mut passed } else { &mut failed } += 1;
            is_incomplete |= tally.is_incomplete;
        }
    }
    writeln!(out, "{} passed, {failed} failed.", counted(passed, "rule"))?;
    Ok(Status::of(is_incomplete, failed > 0))
}

/// One suite for all rule files, and one for each override, which tests the built-in rules that its processes expect.
fn suites(arguments: &Arguments) -> Result<Vec<Suite>, Failure> {
    let (overrides, mut files): (Vec<_>, Vec<_>) = read(&arguments.paths)?.into_iter().partition(RuleText::is_override);
    let (mut suites, config) = (Vec::new(), Config::default());
    if !files.is_empty() {
        let libraries = arguments.paths.iter().filter_map(|path| library_for(path));
        files.extend(read(&Vec::from_iter(libraries))?);
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(disk::identity(Path::new(&file.path))));
        let rules = with_some_rule(arguments.overriding.load(&files, &config)?, &arguments.paths)?;
        let is_named = |path: &str| arguments.paths.iter().any(|named| Path::new(path).starts_with(named));
        let loaded = rules.all.iter().enumerate().filter(|(_, rule)| rule.is_loaded);
        let homes = loaded.map(|(index, rule)| (index, rules.program.files[rule.file].path.clone()));
        suites.push(Suite { subjects: homes.filter(|(_, home)| is_named(home)).collect(), rules });
    }
    for RuleText { path, .. } in overrides {
        let mut overriding = arguments.overriding.clone();
        overriding.overrides.push(path.clone().into());
        let (rules, beside) = (overriding.load(&[], &config)?, disk::beside(Path::new(&path), "bpel"));
        let own =
            beside.iter().filter(|it| starts_like(it, Path::new(&path))).filter_map(|it| disk::read_text(it).ok());
        let texts: Vec<_> = own.collect();
        let expected = (0..rules.all.len()).filter(|&it| texts.iter().any(|text| mentions(text, &rules.all[it].id)));
        let subjects: Vec<_> = expected.map(|rule| (rule, path.clone())).collect();
        if subjects.is_empty() {
            let fix = "put a process beside it whose name starts with the override's, and that expects a built-in rule";
            return Err(Failure::Refused(format!("{path}: there is no test of this override; {fix}")));
        }
        suites.push(Suite { rules, subjects });
    }
    Ok(suites)
}

/// The folder `lib` beside a rule file, which loading the file's own folder would bring in.
fn library_for(path: &Path) -> Option<PathBuf> {
    Some(path.with_file_name("lib"))
        .filter(|folder| path.is_file() && !disk::beside(&folder.join("any"), "dl").is_empty())
}

fn starts_like(process: &Path, file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    process.file_name().unwrap_or_default().to_string_lossy().starts_with(&*stem)
}

impl Tally {
    fn of(auditor: &Auditor, rules: &RuleSet, rule: &Rule, home: &Path, is_strict: bool) -> Self {
        let mut tally = Tally::default();
        let entries =
            std::fs::read_dir(disk::folder_of(home)).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut folders = Vec::from_iter(entries.filter(|it| it.is_dir() && is_named_after(it, rule, rules)));
        folders.arrange();
        for path in disk::beside(home, "bpel")
            .into_iter()
            .chain(folders)
            .filter(|path| rule.is_loaded || starts_like(path, home))
        {
            if let Err(error) = tally.add(auditor, rules, rule, &path) {
                complain(&error.about(&path.display().to_string()));
                tally.is_incomplete = true;
            }
        }
        if tally.firing + tally.quiet == 0 {
            tally.problems.push(format!("no test: put a process named {rule}*.bpel beside the rule"));
        } else if is_strict && tally.firing.min(tally.quiet) == 0 {
            tally.problems.push("it needs one process on which it fires, and one on which it stays quiet".to_owned());
        }
        tally
    }

    /// Runs a process, if its name or one of its comments makes it a test of this rule.
    fn add(&mut self, auditor: &Auditor, rules: &RuleSet, rule: &Rule, path: &Path) -> Result<(), InputError> {
        if path.is_dir() {
            return self.add_estate(auditor, rules, rule, path);
        }
        let is_named = !rule.is_loaded || is_named_after(path, rule, rules);
        let xml = auditor.read(path);
        if !is_named && !xml.as_ref().is_ok_and(|xml| mentions(&xml.source, &rule.id)) {
            return Ok(());
        }
        self.judge(rules, rule, &[(path.to_owned(), auditor.audit(path, &xml?, rules)?)]);
        Ok(())
    }

    /// A folder is one test, of all its processes and descriptors together.
    fn add_estate(&mut self, auditor: &Auditor, rules: &RuleSet, rule: &Rule, folder: &Path) -> Result<(), InputError> {
        let (mut audits, mut summaries) = (Vec::new(), Vec::new());
        for (path, problem) in discovery::estate(&[folder.to_owned()], false).files {
            let audit = || auditor.audit_alone(&path, &problem.map_or_else(|| auditor.read(&path), Err)?, rules, None);
            let outcome = auditor.audit_descriptor(&path).map_or_else(audit, |audit| Ok((audit?, None)));
            let (audit, summary) =
                outcome.map_err(|error| InputError::new(error.about(&path.display().to_string())))?;
            summaries.extend(summary);
            audits.push((path, audit));
        }
        auditor.audit_together(audits.iter_mut().map(|(_, audit)| audit).collect(), summaries, rules, |_, _| ())?;
        // Check each file only through its own audit, and not again as another file's import.
        let paths: HashSet<_> = audits.iter().map(|(_, audit)| audit.path.clone()).collect();
        for (_, audit) in &mut audits {
            audit.imports.retain(|file| !paths.contains(&file.path));
            audit.findings.retain(|it| it.place.file.as_ref().is_none_or(|file| !paths.contains(&file.path)));
        }
        self.judge(rules, rule, &audits);
        Ok(())
    }

    fn judge(&mut self, rules: &RuleSet, rule: &Rule, audits: &[(PathBuf, Audit)]) {
        *if audits.iter().all(|(_, it)| it.findings.is_empty()) { &mut self.quiet } else { &mut self.firing } += 1;
        for (path, audit) in audits {
            self.problems.extend(mismatches(&rule.id, rules, &path.display().to_string(), audit, &expectations(audit)));
        }
    }
}

/// Whether the process is a test of the rule: the longest rule id or rule file name that prefixes its name wins.
fn is_named_after(process: &Path, rule: &Rule, rules: &RuleSet) -> bool {
    let name = process.file_name().unwrap_or_default().to_string_lossy();
    let fit = |rule: &Rule| {
        let stem = Path::new(&rules.program.files[rule.file].path).file_stem().unwrap_or_default().to_string_lossy();
        [&*stem, &rule.id].into_iter().filter(|prefix| name.starts_with(prefix)).map(str::len).max()
    };
    fit(rule).is_some() && rules.all.iter().filter(|other| other.is_loaded).all(|other| fit(other) <= fit(rule))
}
