//! Runs each rule on the processes beside it, in both back ends, and the default preset on `corpus/`.

mod common;
mod random;

use std::collections::BTreeSet;
use std::fs;

use common::{audit, run};

/// Loading a pack as a user would also shows that it needs nothing that users cannot see.
#[test]
fn each_rule_has_tests_that_fire_and_that_stay_quiet_and_passes_them() {
    let folders = fs::read_dir("rules").unwrap().map(|entry| entry.unwrap().path());
    let packs = folders
        .filter(|path| path.is_dir() && !["lib", "reference", "schema"].iter().any(|it| path.ends_with(it)))
        .map(|path| path.display().to_string());
    let outcome = run(["test".to_owned(), "--strict".to_owned(), "examples".to_owned()].into_iter().chain(packs));
    assert_eq!(outcome.status, 0, "{}{}", outcome.stdout, outcome.stderr);
    for id in run(["rules"]).stdout.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next()) {
        assert!(outcome.stdout.contains(&format!(" {id} (")), "{id} was not tested");
    }
}

#[test]
fn the_interpreter_and_ascent_give_the_same_findings() {
    let sound = (0..random::count(100)).map(random::generate::process);
    let random =
        random::saved(&sound.chain((0..random::count(100)).map(random::generate::with_any_links)).collect::<Vec<_>>());
    for folder in ["corpus", "rules", "tests/cases", "tests/engines", random.path().to_str().unwrap()] {
        let (compiled, interpreted) =
            (audit(folder, &["--preset", "all"]), audit(folder, &["--preset", "all", "--interpret"]));
        assert!(compiled.iter().any(|file| !file.findings.is_empty()));
        for (compiled, interpreted) in compiled.iter().zip(&interpreted) {
            assert_eq!((&compiled.error, &compiled.findings), (&None, &interpreted.findings), "{}", compiled.path);
        }
    }
}

#[test]
fn the_corpus_has_just_the_defects_that_its_comments_name() {
    for file in audit("corpus", &[]) {
        let text = fs::read_to_string(&file.path).unwrap();
        let named = |(at, marker): (usize, &str)| {
            let rest = &text[at + marker.len()..];
            (rest.split(' ').next().unwrap(), rest.split("name=\"").nth(1).unwrap().split('"').next())
        };
        let expected: BTreeSet<_> = text.match_indices("<!-- expect: ").map(named).collect();
        let loud = file.findings.iter().filter(|finding| finding.severity != "note");
        let found: BTreeSet<_> =
            loud.map(|finding| (finding.rule.as_str(), finding.place.activity.as_deref())).collect();
        assert_eq!((found, file.not_understood.len()), (expected, 0), "{}", file.path);
    }
}
