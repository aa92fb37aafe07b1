//! The last lines of a run: the verdict on each property, and what was counted, hidden or not understood.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use serde::Serialize;

use super::left_out::{LeftOut, write_left_out};
use super::wording::{and_more, counted, printable};
use super::worst::Worst;
use crate::audit::{Audit, FileKind, Outcome, PROPERTIES, References, Severity, Withheld};
use crate::sorting::Arrange;

/// The most entries to print in each list of gaps.
const MAX_GAPS: usize = 8;
/// If more rules than this were not checked, only their number is printed.
const MAX_RULES: usize = 40;

#[derive(Default)]
pub struct Totals {
    pub analysed: usize,
    mediators: usize,
    projects: usize,
    references: References,
    pub failed: usize,
    /// How many analysed processes are identical to one that is shown.
    copies: usize,
    worst: Worst,
    left_out: Vec<LeftOut>,
    /// How many processes were audited for each engine.
    profiles: BTreeMap<&'static str, usize>,
    shown: BTreeMap<Severity, usize>,
    withheld: Withheld,
    outcomes: BTreeMap<Outcome, usize>,
    /// For each property, in how many processes it holds and fails.
    verdicts: [(usize, usize); 3],
    guessed: Gaps,
    missing_imports: Gaps,
    /// For each missing import, the `--import-map` argument that would resolve it.
    mappings: BTreeMap<String, String>,
    lost_precision: Gaps,
    undefined_variables: usize,
    /// For each reason that rules were not checked: the number of processes affected, and those rules.
    not_checked: BTreeMap<String, (usize, BTreeSet<String>)>,
}

/// By the description of a gap in the analysis: how often it occurs, and where it first does.
type Gaps = BTreeMap<String, (usize, String)>;

/// The coverage figures and verdicts of a run.
#[derive(Serialize)]
pub struct Figures {
    analysed: usize,
    failed: usize,
    addresses: References,
    guessed: usize,
    missing_imports: usize,
    undefined_variables: usize,
    verdicts: [(&'static str, String); 3],
}

fn total(gaps: &Gaps) -> usize {
    gaps.values().map(|(count, _)| count).sum()
}

impl Totals {
    pub fn new(left_out: Vec<LeftOut>) -> Self {
        Totals { left_out, ..Totals::default() }
    }

    pub fn add(&mut self, path: &str, audit: &Audit) {
        let processes = 1 + audit.copies;
        *match audit.sort {
            FileKind::Process => &mut self.analysed,
            FileKind::Mediator => &mut self.mediators,
            FileKind::Descriptor => &mut self.projects,
        } += processes;
        self.references.total += audit.coverage.references.map_or(0, |it| it.total);
        self.references.found += audit.coverage.references.map_or(0, |it| it.found);
        self.copies += audit.copies;
        audit.findings.iter().for_each(|finding| self.worst.add(path, finding));
        audit
            .coverage
            .profile
            .iter()
            .filter(|_| audit.sort == FileKind::Process)
            .for_each(|profile| *self.profiles.entry(profile).or_default() += processes);
        self.withheld.hidden.extend_from_slice(&audit.withheld.hidden);
        self.withheld.suppressed += audit.withheld.suppressed;
        self.withheld.baselined += audit.withheld.baselined;
        audit.findings.iter().for_each(|finding| *self.shown.entry(finding.severity).or_default() += 1);
        let confirmations = audit.findings.iter().filter_map(|finding| finding.confirmation.as_ref());
        confirmations.for_each(|confirmation| *self.outcomes.entry(confirmation.outcome).or_default() += 1);
        for ((holds, fails), verdict) in self.verdicts.iter_mut().zip(audit.properties) {
            *holds += processes * usize::from(verdict == Some(true));
            *fails += processes * usize::from(verdict == Some(false));
        }
        self.undefined_variables += audit.coverage.undefined_variables.len();
        for stopped in &audit.coverage.not_checked {
            let (count, rules) = self.not_checked.entry(stopped.reason.clone()).or_default();
            *count += processes;
            rules.extend(stopped.rules.iter().cloned());
        }
        if let Some(lost) = &audit.coverage.lost_precision {
            self.lost_precision.insert(path.to_owned(), (1, format!("from line {}", lost.line)));
        }
        for gap in &audit.coverage.not_understood {
            self.mappings.extend(gap.mapping.clone().map(|mapping| (gap.what.clone(), mapping)));
            let gaps = if gap.is_import { &mut self.missing_imports } else { &mut self.guessed };
            gaps.entry(gap.what.clone()).or_insert_with(|| (0, format!("{path}:{}", gap.line))).0 += 1;
        }
    }

    pub fn has_findings(&self) -> bool {
        !self.shown.is_empty()
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.analysed + self.mediators > 0 {
            writeln!(out, "{}", self.headline())?;
        }
        for (property, verdict) in self.figures().verdicts.into_iter().filter(|_| self.analysed > 0) {
            writeln!(out, "  {property:<20}{verdict}")?;
        }
        self.write_remarks(out)?;
        self.worst.write(out)
    }

    pub fn headline(&self) -> String {
        let shown = self.shown.iter().rev().map(|(severity, &count)| counted(count, &severity.to_string()));
        let shown =
            if self.shown.is_empty() { "nothing to report".to_owned() } else { Vec::from_iter(shown).join(", ") };
        let counts = [(self.analysed, "process"), (self.mediators, "mediator")].into_iter().filter(|it| it.0 > 0);
        match Vec::from_iter(counts.map(|(count, noun)| counted(count, noun))) {
            files if files.is_empty() => "Analysed no process.".to_owned(),
            files => format!("Analysed {}: {shown}.", files.join(" and ")),
        }
    }

    pub fn figures(&self) -> Figures {
        Figures {
            analysed: self.analysed + self.mediators + self.projects,
            failed: self.failed,
            addresses: self.references,
            guessed: total(&self.guessed),
            missing_imports: total(&self.missing_imports),
            undefined_variables: self.undefined_variables,
            verdicts: std::array::from_fn(|it| (PROPERTIES[it].name, self.verdict(self.verdicts[it]))),
        }
    }

    /// What was assumed, left out, hidden or not understood.
    pub fn write_remarks(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.analysed > 0 {
            writeln!(out, "{}", self.profiles_in_use())?;
        }
        if let References { total: total @ 1.., found } = self.references {
            let rest = if found < total { "; `inventory` lists the others" } else { "" };
            writeln!(
                out,
                "Followed {found} of {} in {}{rest}.",
                counted(total, "address"),
                counted(self.projects, "project")
            )?;
        }
        if self.copies > 0 {
            let copies = counted(self.copies, "identical process");
            writeln!(out, "Folded {copies} into the first of their kind; --format json lists each.")?;
        }
        write_left_out(out, &self.left_out)?;
        if !self.outcomes.is_empty() {
            let outcomes: Vec<_> = self.outcomes.iter().map(|(outcome, count)| format!("{count} {outcome}")).collect();
            writeln!(out, "Against the automaton: {}.", outcomes.join(", "))?;
        }
        for (count, verb, rest) in [
            (self.withheld.suppressed, "Suppressed", " by comments"),
            (self.withheld.baselined, "Accepted", " by the baseline"),
            (self.withheld.hidden.len(), "Hid", "; --min-severity note shows all"),
        ] {
            if count > 0 {
                writeln!(out, "{verb} {}{rest}.", counted(count, "finding"))?;
            }
        }
        if !self.guessed.is_empty() {
            writeln!(out, "Did not understand {}, and guessed there:", counted(total(&self.guessed), "place"))?;
            self.write_gaps(out, &self.guessed)?;
        }
        if !self.missing_imports.is_empty() {
            let imports = counted(total(&self.missing_imports), "import");
            writeln!(out, "Could not read {imports}:")?;
            self.write_gaps(out, &self.missing_imports)?;
        }
        if !self.lost_precision.is_empty() {
            let processes = counted(self.lost_precision.len(), "process");
            writeln!(out, "Dropped precision in {processes}, where too many conditions and links matter at once:")?;
            self.write_gaps(out, &self.lost_precision)?;
        }
        if self.undefined_variables > 0 {
            let variables = counted(self.undefined_variables, "variable");
            writeln!(out, "Found no definition for {variables}, whose parts and paths went unchecked.")?;
        }
        for (reason, (processes, rules)) in &self.not_checked {
            let (count, processes) = (counted(rules.len(), "rule"), counted(*processes, "process"));
            writeln!(out, "{count} not checked in {processes}: {}.", printable(reason))?;
            if rules.len() <= MAX_RULES {
                writeln!(out, "  {}", Vec::from_iter(rules.iter().cloned()).join(", "))?;
            }
        }
        if self.failed > 0 {
            writeln!(out, "Could not analyse {}.", counted(self.failed, "file"))?;
        }
        Ok(())
    }

    fn write_gaps(&self, out: &mut dyn Write, gaps: &Gaps) -> io::Result<()> {
        let (mut gaps, mut offered): (Vec<_>, _) = (gaps.iter().collect(), BTreeSet::new());
        gaps.arrange_by_key(|(_, (count, _))| std::cmp::Reverse(count));
        for (what, (count, first)) in gaps.iter().take(MAX_GAPS) {
            writeln!(out, "  {} ({})", printable(what), and_more(first, *count))?;
            if let Some(mapping) = self.mappings.get(*what).filter(|mapping| offered.insert(*mapping)) {
                writeln!(out, "    to say where it is: --import-map '{}'", printable(mapping).replace('\'', r"'\''"))?;
            }
        }
        if gaps.len() > MAX_GAPS {
            writeln!(out, "  and {}, which --format json lists", counted(gaps.len() - MAX_GAPS, "other"))?;
        }
        Ok(())
    }

    fn profiles_in_use(&self) -> String {
        match &Vec::from_iter(&self.profiles)[..] {
            [(only, _)] => format!("Profile: {only}."),
            several => {
                let shares: Vec<_> = several.iter().map(|(profile, count)| format!("{profile} for {count}")).collect();
                format!("Profiles: {}.", shares.join(", "))
            }
        }
    }

    fn verdict(&self, (holds, fails): (usize, usize)) -> String {
        match (holds, fails) {
            (0, 0) => "not checked".to_owned(),
            (_, 0) if holds < self.analysed => {
                format!("holds in {holds} of {}, and is not checked in the rest", self.analysed)
            }
            (_, 0) if self.failed > 0 => "holds in what was analysed".to_owned(),
            (_, 0) => "holds".to_owned(),
            _ if self.analysed == 1 => "fails".to_owned(),
            _ => format!("fails in {fails} of {}", self.analysed),
        }
    }
}
