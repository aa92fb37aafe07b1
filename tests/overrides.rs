//! `--override`, and the plain definitions in `rules/reference/`, which are overrides of the tuned ones.

mod common;
mod random;

use std::collections::BTreeSet;
use std::fs;

use common::{Project, audit, process, run};

/// Shows the relations that have a plain definition. A race is known by each of its ends, and by how firm it is at
/// best.
const PROBE: &str = r#"
#[rule(id = "reachability", severity = "note", message = "{1} {2}")] relation live(Node, Text, Number);
live(n, role, firm) <-- reachable(n), role(n, role), agg firm = count() in firmly_reachable(n);
#[rule(id = "unset_reads", severity = "note", message = "{1} {2}")] relation unset(Node, Path, Number);
unset(n, slot, firm) <-- may_find_unset(n, slot, a), agg firm = count() in finds_unset(n, slot, a);
#[rule(id = "used_writes", severity = "note", message = "{1}")] relation used(Node, Path);
used(n, p) <-- is_read(n, a), write(n, p, a);
#[rule(id = "wait_cycles", severity = "note", message = "{2}")] relation cycle(Node, Node, Number);
cycle(n, first, holds) <-- on_cycle(holds, n, first);
relation end(Node, Var, Text, Text, Node, Number);
end(w, v, "write", mode, fork, firm), end(n, v, mode, "write", fork, firm) <-- race(w, v, n, mode, fork, firm);
#[rule(id = "races", severity = "note", message = "{1} {2} {3} {5}")] relation racing(Node, Var, Text, Text, Node, Number);
racing(n, v, own, other, fork, best) <-- end(n, v, own, other, fork, _), agg best = max(f) in end(n, v, own, other, fork, f);
"#;

fn text_of(file: &str) -> String {
    run(["source", file]).stdout
}

#[test]
fn each_tuned_analysis_equals_its_plain_definition() {
    let sound = (0..random::count(100)).map(random::generate::process);
    let random =
        random::saved(&Vec::from_iter(sound.chain((0..random::count(60)).map(random::generate::with_any_links))));
    let probe = Project::with(&[("probe.dl", PROBE)]);
    let (rules, mut compared) = (probe.path("probe.dl"), BTreeSet::new());
    for entry in fs::read_dir("rules/reference").unwrap() {
        let plain = entry.unwrap().path();
        let name = plain.file_stem().unwrap().to_str().unwrap();
        let options =
            ["--rules", rules.to_str().unwrap(), "--select", if name.ends_with("races") { "races" } else { name }];
        for folder in [random.path().to_str().unwrap(), "tests/cases", "rules/def-use", "rules/deadlock"] {
            let overridden = audit(folder, &[&options[..], &["--override", plain.to_str().unwrap()]].concat());
            for (tuned, plain) in audit(folder, &options).iter().zip(&overridden) {
                let source = fs::read_to_string(&tuned.path).unwrap();
                assert!(plain.error.is_none() && tuned.findings == plain.findings, "{name} differs on\n{source}");
                compared.extend(tuned.findings.first().map(|_| name.to_owned()));
            }
        }
    }
    assert_eq!(compared.len(), 6);
}

#[test]
fn an_unchanged_copy_of_each_library_file_changes_no_finding() {
    let copies = Project::copy_of("rules/lib");
    let with =
        |folder, copy: &std::path::Path| audit(folder, &["--preset", "all", "--override", copy.to_str().unwrap()]);
    for folder in ["tests/cases", "rules"] {
        for (plain, copied) in audit(folder, &["--preset", "all"]).iter().zip(with(folder, &copies.path(""))) {
            assert_eq!((&plain.error, &plain.findings), (&copied.error, &copied.findings), "{}", plain.path);
        }
    }
    let (one, expected) = ("corpus/warranty-return.bpel", audit("corpus/warranty-return.bpel", &["--preset", "all"]));
    for copy in fs::read_dir(copies.path("")).unwrap() {
        assert_eq!(with(one, &copy.unwrap().path())[0].findings, expected[0].findings);
    }
}

/// The findings of a process before and after one change to a file of the library.
fn change(file: &str, old: &str, new: &str, bpel: &str, options: &[&str]) -> [Vec<String>; 2] {
    let text = text_of(&format!("lib/{file}"));
    assert!(text.contains(old), "{old}");
    let project = Project::with(&[(file, &text.replace(old, new)), ("p.bpel", bpel)]);
    [&["p.bpel"][..], &["p.bpel", "--override", file]].map(|it| project.findings(&[it, options].concat()))
}

#[test]
fn what_is_pure_and_which_faults_are_weak_is_decided_in_the_library() {
    let stamp = process(&["x"], r#"<assign><copy><from>stamp()</from><to variable="x"/></copy></assign>"#);
    let [before, after] = change("functions.dl", r#"pure("last")"#, r#"pure("stamp")"#, &stamp, &[]);
    assert_eq!((before.len(), after), (0, vec!["p.bpel:6 warning[unused-write]".to_owned()]));

    let caught = |first: &str| {
        let scope = format!("<scope><faultHandlers><catchAll><empty/></catchAll></faultHandlers>{first}</scope>");
        process(&["x"], &format!("{scope}{}", common::unset_read("Send", "x")))
    };
    let (copy, call) =
        (r#"<assign><copy><from>1</from><to variable="x"/></copy></assign>"#, r#"<invoke outputVariable="x"/>"#);
    let [before, after] = change("faults.dl", r#"weak_fault("engine"), "#, "", &caught(copy), &[]);
    assert_eq!((before.len(), after.len()), (0, 1));
    let [before, after] = change("faults.dl", r#"weak_fault("engine")"#, r#"weak_fault("invoke")"#, &caught(call), &[]);
    assert_eq!((before.len(), after.len()), (1, 0));
}

#[test]
fn the_automaton_follows_an_override_of_an_engine() {
    let project = Project::with(&[
        (
            "engines.dl",
            &text_of("engines.dl").replace(r#"sends_unset_messages() <-- profile("oracle")"#, "sends_unset_messages()"),
        ),
        ("p.bpel", &common::faulty()),
    ]);
    let completes = |more: &[&str]| project.run(&[&["verify", "p.bpel", "--ctl", "EF success"], more].concat()).status;
    assert_eq!((completes(&[]), completes(&["--override", "engines.dl"])), (1, 0));
}

#[test]
fn compare_shows_what_an_override_on_either_side_changes() {
    for (flag, side) in [("--left-override", "only_right"), ("--right-override", "only_left")] {
        let arguments =
            ["compare", "examples/override/unset_reads-quiet.bpel", flag, "examples/override", "--format", "json"];
        let report: serde_json::Value = serde_json::from_str(&run(arguments).stdout).unwrap();
        assert_eq!(report["rules"]["uninitialized-read"][side], 1, "{report}");
    }
    assert_eq!(run(["compare", "corpus"]).status, 2);
}

#[test]
fn an_override_that_cannot_work_is_refused_with_the_cause() {
    for (file, text, cause) in [
        ("unset_read.dl", text_of("lib/unset_reads.dl"), "did you mean `unset_reads.dl`?"),
        (
            "unset_reads.dl",
            text_of("lib/unset_reads.dl").replace("finds_unset", "other"),
            "must keep `pub relation finds_unset(",
        ),
        (
            "engines.dl",
            text_of("engines.dl").replace("profile(\"ode\")", "isolated(_)"),
            "can read only `profile` and `legacy`",
        ),
        ("functions.dl", text_of("functions.dl").replace("volatile", "other"), "must keep `volatile`"),
        ("slots.dl", text_of("slots.dl").replace("\"inspect\"", "\"inspekt\""), "did you mean `inspect`?"),
    ] {
        let outcome =
            Project::with(&[(file, &text), ("p.bpel", &process(&[], ""))]).run(&["check", ".", "--override", file]);
        assert!(outcome.status == 2 && outcome.stderr.contains(cause), "{file}: {}", outcome.stderr);
    }
}

#[test]
fn a_copy_of_a_library_file_among_loaded_rules_is_never_passed_over_in_silence() {
    let (copy, rule) = (text_of("subpaths.dl"), fs::read_to_string("examples/silent-catch.dl").unwrap());
    for path in ["own/lib/subpaths.dl", "own/subpaths.dl"] {
        let project = Project::with(&[(path, &copy), ("own/rule.dl", &rule), ("p.bpel", &process(&[], ""))]);
        let outcome = project.run(&["check", ".", "--rules", "own"]);
        assert!(outcome.status == 0 && outcome.stderr.contains("--override"), "{}", outcome.stderr);
    }
}

#[test]
fn the_configuration_can_name_an_override() {
    let project = Project::copy_of("examples");
    let findings = || project.findings(&["override/unset_reads-quiet.bpel", "--select", "uninitialized-read"]);
    assert_eq!(findings().len(), 1);
    project.write("bpel-audit.toml", r#"override = ["override"]"#);
    assert_eq!(findings().len(), 0);
}
