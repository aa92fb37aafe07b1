//! Compares the rules with an interpreter that runs every interleaving of random processes.
//!
//! `PROCESSES=1000 cargo test --release --test interleavings -- --nocapture` runs the whole set and prints the figures.

#[path = "../common/mod.rs"]
mod common;
mod interpreter;
#[path = "../random/mod.rs"]
mod random;
mod threads;

use std::collections::BTreeSet;
use std::fmt::Debug;

use common::{File, Place};
use interpreter::{Observed, explore};
use random::model::{Id, Process, Var};

#[derive(Default)]
struct Ratio {
    part: usize,
    whole: usize,
}

impl Ratio {
    /// Counts how many of `whole` are in `part`.
    fn add<T: Ord>(&mut self, part: &BTreeSet<T>, whole: &BTreeSet<T>) {
        self.part += whole.intersection(part).count();
        self.whole += whole.len();
    }

    fn require(&self, percent: usize, what: &str) {
        println!("{what}: {} of {}", self.part, self.whole);
        assert!(self.whole > 0 && self.part * 100 > self.whole * percent, "{what}: not over {percent}%");
    }
}

#[derive(Default)]
struct Score {
    true_unset_reads: Ratio,
    true_races: Ratio,
    found_dead: Ratio,
    found_unused: Ratio,
    errors: Ratio,
    /// Each claim that must never be wrong, and was.
    faults: Vec<String>,
}

#[test]
fn the_rules_agree_with_every_interleaving() {
    let processes: Vec<_> = (0..random::count(250)).map(random::generate::process).collect();
    let reports = common::audit(random::saved(&processes).path(), &[]);
    assert_eq!(reports.len(), processes.len());

    let mut score = Score::default();
    for (seed, (process, report)) in processes.iter().zip(&reports).enumerate() {
        assert_eq!((&*report.status, report.not_understood.len()), ("analysed", 0), "seed {seed}: {report:?}");
        let known = score.faults.len();
        score.judge(process, report, &explore(process, false), &explore(process, true));
        if score.faults.len() > known {
            println!("seed {seed}: {:?}\n{}", &score.faults[known..], process.to_bpel());
        }
    }
    score.true_unset_reads.require(99, "reported unset reads that are true");
    score.true_races.require(99, "reported racing accesses that are true");
    score.found_dead.require(99, "dead activities that are found");
    score.found_unused.require(90, "unused writes that are found");
    score.errors.require(98, "reads that always fail and are errors");
    assert_eq!(score.faults, [""; 0]);
}

#[test]
fn the_analyses_that_users_get_agree_with_every_interleaving() {
    let processes: Vec<_> = (0..random::count(150)).map(random::generate::process).collect();
    let options = ["--rules", "tests/interleavings/frame.dl", "--select", "loaded"];
    let mut ratios = ["unset", "set", "used"].map(|rule| (rule, Ratio::default()));
    for (seed, (process, report)) in
        processes.iter().zip(common::audit(random::saved(&processes).path(), &options)).enumerate()
    {
        let (bpel, truths) = (process.to_bpel(), |it: Observed| [it.unset_reads, it.set_reads, it.used_writes]);
        let (firm, weak) = (truths(explore(process, false)), truths(explore(process, true)));
        for ((rule, ratio), (firm, weak)) in ratios.iter_mut().zip(firm.iter().zip(&weak)) {
            let missed = weak - &accesses(&bpel, &report, rule, &["note"]);
            assert!(missed.is_empty(), "seed {seed} misses {rule} {missed:?}\n{bpel}");
            ratio.add(firm, &accesses(&bpel, &report, rule, &["warning"]));
        }
    }
    ratios.iter().for_each(|(rule, ratio)| ratio.require(95, &format!("firm results of `{rule}` that happen")));
}

impl Score {
    fn judge(&mut self, process: &Process, report: &File, strong: &Observed, weak: &Observed) {
        const LOUD: &[&str] = &["error", "warning"];
        let bpel = process.to_bpel();
        let accesses = |rule: &str, severities: &[&str]| accesses(&bpel, report, rule, severities);
        let unset = accesses("uninitialized-read", LOUD);
        self.require_none("missed unset read", &strong.unset_reads - &unset);
        self.true_unset_reads.add(&strong.unset_reads, &unset);

        for (rule, truth) in [("write-write-race", &strong.write_write), ("read-write-race", &strong.read_write)] {
            let racing = accesses(rule, LOUD);
            self.require_none(&format!("missed {rule}"), truth - &racing);
            self.true_races.add(truth, &racing);
        }

        let errors = accesses("uninitialized-read", &["error"]);
        self.require_none("error on a read that can work", &errors & &weak.set_reads);
        self.errors.add(&errors, &(&strong.unset_reads - &weak.set_reads));
        for finding in report.findings.iter().filter(|it| it.severity == "error" && it.rule != "uninitialized-read") {
            let id = activity(&finding.place);
            let is_right =
                finding.rule == "join-failure" && weak.failed_joins.contains(&id) && !weak.started.contains(&id);
            self.require_none("wrong error", BTreeSet::from_iter((!is_right).then_some(&finding.message)));
        }
        let failing =
            report.of("join-failure").filter(|it| it.severity != "note").map(|it| activity(&it.place)).collect();
        self.require_none("missed join failure", &strong.failed_joins - &failing);

        let dead = called_dead(process, &bpel, report);
        self.require_none("live activity called dead", &dead & &weak.started);
        self.found_dead.add(&dead, &(&(0..process.activities.len()).collect() - &weak.started));

        let unused = accesses("unused-write", &["warning", "note"]);
        self.require_none("used write called unused", &unused & &weak.used_writes);
        self.found_unused.add(&unused, &(&weak.writes - &weak.used_writes));
    }

    fn require_none<T: Debug>(&mut self, what: &str, wrong: BTreeSet<T>) {
        self.faults.extend(wrong.into_iter().map(|it| format!("{what} {it:?}")));
    }
}

/// The activities and generated variables on which a rule fires with one of these severities.
fn accesses(bpel: &str, report: &File, rule: &str, severities: &[&str]) -> BTreeSet<(Id, Var)> {
    let mut found = BTreeSet::new();
    for finding in report.of(rule) {
        let Some(variable) = finding.variable.as_ref().and_then(|name| name.strip_prefix('v')) else { continue };
        let places = finding.places().filter(|(_, severity)| severities.contains(severity));
        found.extend(places.map(|(place, _)| (reader_or_writer(bpel, place), variable.parse().unwrap())));
    }
    found
}

/// The activities that are reported as dead, with all that they and the dead handlers contain.
fn called_dead(process: &Process, bpel: &str, report: &File) -> BTreeSet<Id> {
    let mut outermost: Vec<_> =
        report.of("unreachable-activity").flat_map(|it| it.places()).map(|(it, _)| activity(it)).collect();
    for finding in report.of("dead-catch").chain(report.of("dead-compensation")) {
        outermost.push(number_after(r#"name="a"#, bpel, &finding.place));
    }
    outermost.into_iter().flat_map(|id| id..process.activities[id].end).collect()
}

fn reader_or_writer(bpel: &str, place: &Place) -> Id {
    if text_at(bpel, place).starts_with("<transitionCondition") {
        number_after("> ", bpel, place) - 1
    } else {
        activity(place)
    }
}

fn text_at<'a>(bpel: &'a str, place: &Place) -> &'a str {
    &bpel.lines().nth(place.line - 1).unwrap()[place.column - 1..]
}

fn number_after(marker: &str, bpel: &str, place: &Place) -> usize {
    let (_, rest) = text_at(bpel, place).split_once(marker).unwrap();
    rest.split(|character: char| !character.is_ascii_digit()).next().unwrap().parse().unwrap()
}

fn activity(place: &Place) -> Id {
    place.activity.as_ref().unwrap()[1..].parse().unwrap()
}
