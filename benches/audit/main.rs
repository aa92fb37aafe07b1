//! The whole audit and each stage, beside parsing alone and the paper's algorithms. It measures `corpus/` or the folder
//! in `BPEL_FOLDER`, generated estates and generated shapes, and ends with a table of the least times and the peak
//! memory.
//!
//! An argument chooses among them, as in `cargo bench --bench audit -- estate-1000/`.

#[path = "../../tests/paper/algorithms.rs"]
mod algorithms;
#[path = "../common/mod.rs"]
mod common;
mod estates;
#[allow(dead_code, reason = "only the tests name nodes")]
#[path = "../../tests/paper/graph.rs"]
mod graph;
mod paper;
mod shapes;

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use common::{BINARY, Usage};
use criterion::{Criterion, SamplingMode};

const STAGES: [&str; 6] = ["read", "lower", "facts", "rules", "findings", "estate"];
/// The extensions of the files that `xmllint` is given.
const XML: &str = "bpel sbpel mplan wsdl xsd xml xsl xslt dvm jca componentType edl task decs proxy pipeline bix";
/// The kinds of file that a commit can change, each with the extensions or names of its files.
const CHANGED: [(&str, &str); 4] =
    [("process", "bpel"), ("map", "xsl xslt xq xqy dvm"), ("definition", "xsd wsdl"), ("descriptor", "composite.xml")];
const MAX_CHANGED_FILES: usize = 150;
/// So many paths fit in one command line.
const FILES_PER_COMMAND: usize = 2_000;

struct Bench {
    criterion: Criterion,
    table: Vec<String>,
}

fn main() {
    common::relay_if_asked();
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(1));
    let criterion = criterion.measurement_time(Duration::from_millis(500)).configure_from_args();
    let (mut bench, scratch) = (Bench { criterion, table: Vec::new() }, tempfile::tempdir().expect("a scratch folder"));
    bench.folder(&PathBuf::from(env::var_os("BPEL_FOLDER").unwrap_or("corpus".into())));
    bench.audit("fibre-provisioning/start-to-exit", Path::new("corpus/fibre-provisioning.bpel"), &[], |used| {
        used.elapsed
    });
    for size in estates::SIZES {
        let folder = LazyCell::new(|| {
            let folder = scratch.path().join(format!("estate-{size}"));
            estates::write(&folder, size).map(|()| folder).expect("room in the scratch folder")
        });
        bench.measure(&format!("estate-{size}/audit"), || cost(&check(&folder, &[])));
        bench.xmllint(&format!("estate-{size}"), || &folder);
    }
    let project = scratch.path().join("shapes");
    fs::create_dir(&project).expect("room in the scratch folder");
    fs::write(project.join("composite.xml"), shapes::COMPOSITE).expect("room in the scratch folder");
    for (name, shape, size) in shapes::SHAPES {
        for size in
            BTreeSet::from_iter([size, 10 * size, 2000].into_iter().chain((name == "sequence").then_some(100_000)))
        {
            let (subject, path) = (format!("{name}-{size}"), project.join("shape.bpel"));
            fs::write(&path, shapes::process(shape(size))).expect("room in the scratch folder");
            bench.whole(&subject, &path);
            if size == 2000 {
                bench.parts(&subject, &path);
            }
        }
    }
    bench.criterion.final_summary();
    bench.table.iter().for_each(|line| println!("{line}"));
}

impl Bench {
    fn folder(&mut self, folder: &Path) {
        self.xmllint("folder", || folder);
        self.whole("folder", folder);
        self.parts("folder", folder);
        self.audit("folder/standard", folder, &["--preset", "standard"], |used| used.cpu);
        for jobs in ["1", "2"] {
            self.audit(&format!("folder/start-to-exit-{jobs}-jobs"), folder, &["--jobs", jobs], |used| used.elapsed);
        }
        CHANGED.into_iter().for_each(|(kind, endings)| self.one_file(kind, &files(folder, endings)));
    }

    /// From start to exit, the median and the slowest of an even sample of these files.
    fn one_file(&mut self, kind: &str, files: &[PathBuf]) {
        if files.is_empty() {
            return;
        }
        let by_time = LazyCell::new(|| {
            let mut sample = Vec::from_iter(files.iter().step_by(files.len().div_ceil(MAX_CHANGED_FILES)));
            sample.sort_by_cached_key(|file| check(file, &[]).elapsed.min(check(file, &[]).elapsed));
            sample
        });
        for (name, percentile) in [("median", 50), ("slowest", 100)] {
            self.measure(&format!("folder/one-{kind}-{name}"), || {
                (check(by_time[(by_time.len() - 1) * percentile / 100], &[]).elapsed, None)
            });
        }
        // A shared file stands for all its users, so its time means little without their number.
        if let Some(slowest) = LazyCell::get(&by_time).and_then(|it| it.last()) {
            self.table.push(format!("  {}: {}", slowest.display(), summary_of(slowest)));
        }
    }

    /// Left out where `xmllint` is not installed.
    fn xmllint<'a>(&mut self, subject: &str, folder: impl FnOnce() -> &'a Path) {
        if common::run(Command::new("xmllint").arg("--version")).is_none() {
            return;
        }
        let files = LazyCell::new(|| files(folder(), XML));
        self.measure(&format!("{subject}/xmllint"), || {
            let parse = |some| common::run(Command::new("xmllint").arg("--noout").args(some));
            let runs: Vec<_> = files.chunks(FILES_PER_COMMAND).filter_map(parse).collect();
            (runs.iter().map(|it| it.cpu).sum(), runs.iter().map(|it| it.megabytes).max())
        });
    }

    fn whole(&mut self, subject: &str, path: &Path) {
        self.audit(&format!("{subject}/audit"), path, &[], |used| used.cpu);
        let texts = LazyCell::new(|| Vec::from_iter(files(path, XML).iter().flat_map(fs::read_to_string)));
        self.measure(&format!("{subject}/roxmltree"), || {
            let texts = &*texts;
            timed(|| texts.iter().flat_map(|it| roxmltree::Document::parse(it)).count())
        });
    }

    fn parts(&mut self, subject: &str, path: &Path) {
        for stage in STAGES {
            self.audit(&format!("{subject}/{stage}"), path, &["--timings", "--jobs", "1"], |used| {
                time_of(stage, &used.stderr)
            });
        }
        let graphs = LazyCell::new(|| Vec::from_iter(files(path, "bpel").iter().filter_map(|it| paper::graph(it))));
        self.measure(&format!("{subject}/paper"), || {
            let fresh = graphs.clone();
            timed(|| fresh.iter().map(paper::run_to_completion).sum::<usize>())
        });
    }

    fn audit(&mut self, name: &str, path: &Path, options: &[&str], time: impl Fn(&Usage) -> Duration) {
        self.measure(name, || {
            let used = check(path, options);
            (time(&used), Some(used.megabytes).filter(|_| !options.contains(&"--timings")))
        });
    }

    /// `once` returns its time, and its memory if it knows that.
    fn measure(&mut self, name: &str, mut once: impl FnMut() -> (Duration, Option<u64>)) {
        let (mut samples, (subject, part)) = (Vec::new(), name.split_once('/').expect("a subject and a part"));
        let mut sample = || *samples.push_mut(once());
        self.criterion
            .benchmark_group(subject)
            .sampling_mode(SamplingMode::Flat)
            .bench_function(part, |bencher| bencher.iter_custom(|times| (0..times).map(|_| sample().0).sum()));
        if let Some(least) = samples.iter().map(|(time, _)| time).min() {
            let peak = samples.iter().filter_map(|(_, megabytes)| *megabytes).max().map(|it| format!("{it:>6} MB"));
            self.table.push(format!("{name:<36}{:>10.1} ms{}", least.as_secs_f64() * 1000.0, peak.unwrap_or_default()));
        }
    }
}

fn check(path: &Path, options: &[&str]) -> Usage {
    common::run(Command::new(BINARY).arg("check").arg(path).args(options)).expect("cargo has built it")
}

/// The line that says how many processes were audited.
fn summary_of(path: &Path) -> String {
    let output = Command::new(BINARY).arg("check").arg(path).output().expect("cargo has built it");
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    text.lines().rfind(|line| line.starts_with("Analysed")).unwrap_or_default().to_owned()
}

fn cost(used: &Usage) -> (Duration, Option<u64>) {
    (used.cpu, Some(used.megabytes))
}

fn timed<T>(work: impl FnOnce() -> T) -> (Duration, Option<u64>) {
    let started = Instant::now();
    black_box(work());
    (started.elapsed(), None)
}

/// From what `--timings` prints.
fn time_of(stage: &str, timings: &str) -> Duration {
    let milliseconds = |line: &str| line.strip_suffix(" ms")?.rsplit(' ').next()?.parse::<f64>().ok();
    Duration::from_secs_f64(
        timings.lines().filter(|it| it.starts_with(stage)).filter_map(milliseconds).sum::<f64>() / 1000.0,
    )
}

/// `endings` has extensions or whole names, with spaces between them.
fn files(path: &Path, endings: &str) -> Vec<PathBuf> {
    let is_wanted = |file: &PathBuf| {
        let has = |ending| file.ends_with(ending) || file.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
        file.is_file() && endings.split(' ').any(has)
    };
    let entries = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().flatten();
    entries.map(walkdir::DirEntry::into_path).filter(is_wanted).collect()
}
