//! The built-in checker against itself without the reduction, and against NuSMV.

use std::path::Path;

use crate::formulas::Formulas;
use crate::{DEFAULT_CHECKS, Report, generate, random, saved, verify};

/// Two in three have every construct. The others have more links, some of them in cycles.
fn random_process(seed: u64) -> String {
    if seed.is_multiple_of(3) { random::generate::with_any_links(seed).to_bpel() } else { generate::process(seed) }
}

#[derive(Default)]
struct Tally {
    /// How many verdicts were false, and true.
    verdicts: [usize; 2],
    states: [u64; 2],
}

impl Tally {
    fn compare(&mut self, process: &str, reports: [Report; 2]) {
        for (one, other) in reports[0].results.iter().zip(&reports[1].results) {
            if let (Some(holds), Some(expected)) = (one.holds, other.holds) {
                assert_eq!(holds, expected, "{} on\n{process}", one.formula);
                self.verdicts[usize::from(holds)] += 1;
            }
        }
        self.states.iter_mut().zip(reports).for_each(|(total, report)| *total += report.states.unwrap());
    }

    fn check(&self, processes: u64) {
        println!("{processes} processes: {:?} false and true verdicts, {:?} states", self.verdicts, self.states);
        assert!(self.verdicts.iter().all(|&count| count as u64 > 4 * processes), "{:?}", self.verdicts);
    }
}

#[test]
fn the_reduction_changes_no_verdict() {
    let (mut tally, count) = (Tally::default(), random::count(60));
    for seed in 0..count {
        let process = random_process(seed);
        let (file, formulas) = (saved(&process), Formulas::about(&process, seed).some(16));
        for formulas in [&formulas[..], &[]] {
            let options = [&["--max-states", "5000"][..], &["--max-states", "5000", "--no-reduction"]];
            tally.compare(&process, options.map(|options| verify(&file, formulas, options)));
        }
    }
    tally.check(count);
    assert!(tally.states[0] < tally.states[1] * 3 / 4, "{:?}", tally.states);
}

fn compare_with_nusmv(tally: &mut Tally, path: &Path, seed: u64) {
    let process = std::fs::read_to_string(path).unwrap();
    let mut formulas = Formulas::about(&process, seed);
    let defaults = verify(path, DEFAULT_CHECKS, &[]).results.into_iter().map(|verdict| verdict.formula);
    let (ctl, [ltl, twin]) = (defaults.chain(formulas.some(12)).collect::<Vec<_>>(), formulas.twins());
    // NuSMV takes seconds for each formula on the largest process, so that gets a sample unless EVERY_FORMULA is set.
    let stride = if ctl.len() > 30 && std::env::var_os("EVERY_FORMULA").is_none() { 4 } else { 1 };
    let ctl: Vec<_> = ctl.into_iter().step_by(stride).collect();
    let reports = [verify(path, &ctl, &["--ctl", &twin]), verify(path, &ctl, &["--ltl", &ltl, "--checker", "nusmv"])];
    assert!(reports.iter().flat_map(|report| &report.results).all(|verdict| verdict.holds.is_some()), "{process}");
    tally.compare(&process, reports);
}

#[test]
#[ignore = "needs NuSMV, which .ci/run installs"]
fn nusmv_agrees_on_random_processes() {
    let (mut tally, count) = (Tally::default(), random::count(120));
    // NuSMV takes minutes on the few that nest many parallel passes.
    let is_small =
        |file: &Path| verify(file, &["AG EF end"], &["--no-reduction", "--max-states", "1500"]).states < Some(1500);
    let files = (0..).map(|seed| (saved(&random_process(seed)).into_temp_path(), seed));
    for (file, seed) in files.filter(|(file, _)| is_small(file)).take(count as usize) {
        compare_with_nusmv(&mut tally, &file, seed);
    }
    tally.check(count);
}

#[test]
#[ignore = "needs NuSMV, which .ci/run installs"]
fn nusmv_agrees_on_the_corpus() {
    let mut tally = Tally::default();
    let files = std::fs::read_dir("corpus").unwrap().map(|entry| entry.unwrap().path());
    let processes: Vec<_> = files.filter(|path| path.extension().is_some_and(|it| it == "bpel")).collect();
    processes.iter().for_each(|path| compare_with_nusmv(&mut tally, path, 1));
    tally.check(processes.len() as u64);
}
