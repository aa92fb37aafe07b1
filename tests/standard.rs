//! What the pack `standard` adds to an audit, beyond the tests beside its rules.

mod common;

use std::fs;

use common::{audit, audit_bytes, process, run};

const STANDARD: &[&str] = &["--preset", "standard"];

#[test]
fn it_has_a_rule_for_each_number_of_the_standard() {
    let listed = run(["rules"]).stdout;
    assert!((1..=95).all(|number| listed.contains(&format!("sa{number:05} ")) == (number != 49)));
}

#[test]
fn no_rule_fires_on_the_quiet_process_of_another() {
    let files = audit("rules/standard", STANDARD);
    let quiet: Vec<_> = files.iter().filter(|file| file.path.ends_with("-quiet.bpel")).collect();
    let rules = fs::read_dir("rules/standard").unwrap().flatten().filter(|it| it.path().extension().unwrap() == "dl");
    assert_eq!(quiet.len(), rules.count());
    for file in quiet {
        assert!(file.findings.iter().all(|finding| finding.severity == "note"), "{file:?}");
    }
}

#[test]
fn a_finding_in_a_wsdl_points_into_that_file() {
    let place = &audit("rules/standard/sa00002.bpel", STANDARD)[0].findings[0].place;
    let (path, line) = (place.path.as_deref().unwrap(), place.line);
    assert!(fs::read_to_string(path).unwrap().lines().nth(line - 1).unwrap().contains("<operation"));
    for format in ["text", "short"] {
        let printed = run(["check", "--preset", "standard", "--format", format, "rules/standard/sa00002.bpel"]).stdout;
        assert!(printed.contains(&format!("sa00002.wsdl:{line}:")), "{printed}");
    }
}

#[test]
fn a_rule_whose_import_is_missing_neither_passes_nor_fails() {
    let file = audit_bytes(fs::read("rules/standard/sa00048.bpel").unwrap(), STANDARD);
    assert_eq!(file.findings, []);
    let is_stopped = |id: &str| file.not_checked[0].rules.iter().any(|rule| rule == id);
    assert!(is_stopped("sa00048") && is_stopped("sa00010") && !is_stopped("sa00015"));
    assert!(audit("rules/standard/sa00048-quiet.bpel", STANDARD)[0].not_checked.is_empty());
}

#[test]
fn it_says_once_that_it_does_not_apply_to_older_processes() {
    let folder = tempfile::tempdir().unwrap();
    let older = r#"<process xmlns="http://schemas.xmlsoap.org/ws/2003/03/business-process"><compensate/></process>"#;
    ["a.bpel", "b.bpel"].into_iter().for_each(|name| fs::write(folder.path().join(name), older).unwrap());
    let outcome = run(["check", "--preset", "standard", folder.path().to_str().unwrap()]);
    assert_eq!((outcome.status, outcome.stdout.matches("do not apply to BPEL4WS 1.1").count()), (0, 1));
    assert!(outcome.stdout.contains("not checked in 2 processes"), "{}", outcome.stdout);
}

#[test]
fn an_extension_is_no_violation_under_its_own_profile() {
    let oracle = r#"<x:exec xmlns:x="http://schemas.oracle.com/bpel/extension" language="java">log();</x:exec>"#;
    let ode = r#"<assign><copy insertMissingToData="yes"><from>1</from><to variable="start"/></copy></assign>"#;
    for (profile, body) in [("oracle", oracle), ("ode", ode)] {
        let count = |profile| {
            audit_bytes(process(&[], body), &["--select", "schema-violation", "--profile", profile]).findings.len()
        };
        assert_eq!((count(profile), count("standard")), (0, 1), "{profile}");
    }
}

#[test]
fn a_defect_that_two_packs_find_is_reported_once_with_both_ids() {
    for (own, restating, path) in [
        ("link-cycle", "sa00072", "rules/deadlock/link-cycle.bpel"),
        ("broken-link", "sa00066", "rules/standard/sa00066.bpel"),
        ("broken-link", "sa00070", "rules/standard/sa00070.bpel"),
    ] {
        let (apart, together) = (audit(path, &[]).remove(0), audit(path, &["--preset", "all"]).remove(0));
        assert_eq!((together.of(own).count(), together.of(restating).count()), (apart.of(own).count(), 0));
        assert!(together.of(own).count() > 1 && together.of(own).all(|finding| finding.also == [restating]));
    }
}

/// `BETSY_INVALID=DIR cargo test --test standard -- --ignored`, where each file's name starts with the rule it breaks.
#[test]
#[ignore = "needs betsy's processes"]
fn betsys_invalid_processes_get_the_rule_in_their_name() {
    let files = audit(std::env::var("BETSY_INVALID").unwrap(), STANDARD);
    let is_missed = |file: &&common::File| file.findings.iter().all(|it| !file.path.to_lowercase().contains(&it.rule));
    assert_eq!(files.iter().filter(is_missed).map(|file| &file.path).collect::<Vec<_>>(), [] as [&String; 0]);
}
