//! The commands, their formats and their exit statuses.

mod common;

use std::fs;

use common::{audit, audit_bytes, process, run};
use serde_json::{Value, json};

const CLEAN: &str = "corpus/travel-booking.bpel";
const FAULTY: &str = "corpus/invoice-matching.bpel";

#[test]
fn the_exit_status_tells_clean_from_findings_from_failure() {
    let empty = tempfile::tempdir().unwrap();
    assert_eq!(run(["check", CLEAN]).status, 0);
    assert_eq!(run(["check", CLEAN, FAULTY]).status, 1);
    assert_eq!(run(["check", "--min-severity", "error", FAULTY]).status, 0);
    assert_eq!(run(["check", FAULTY, "missing.bpel"]).status, 2);
    assert_eq!(run(["check", empty.path().to_str().unwrap()]).status, 2);
    assert_eq!(run(["check"]).status, 2);
}

#[test]
fn text_shows_the_source_the_evidence_the_fix_and_a_summary() {
    let text = run(["check", FAULTY]).stdout;
    for expected in [
        "warning[uninitialized-read]: `approver` may be read before it is written",
        "<from>$approver</from>",
        "this branch does not write it",
        "Help: write `approver` on every path",
        "Analysed 1 process: 1 warning.\n  def-use-consistent  fails\n  deadlock-free       holds\n",
    ] {
        assert!(text.contains(expected), "no {expected:?} in {text}");
    }
    assert!(!text.contains('\x1b'));
}

#[test]
fn the_summary_counts_what_is_hidden_and_not_understood() {
    let folder = tempfile::tempdir().unwrap();
    let body = r#"<extensionActivity><v:lookup xmlns:v="urn:vendor"/></extensionActivity>"#;
    fs::write(folder.path().join("a.bpel"), process(&["spare"], body)).unwrap();
    let outcome = run(["check", "--format", "short", folder.path().to_str().unwrap()]);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (0, ""));
    for expected in ["Hid 2 findings", "Did not understand 1 place", "extension activity {urn:vendor}lookup"] {
        assert!(outcome.stderr.contains(expected), "no {expected:?} in {}", outcome.stderr);
    }
}

#[test]
fn a_bad_file_is_named_with_its_place_and_cause_and_the_rest_is_analysed() {
    let folder = tempfile::tempdir().unwrap();
    let inputs = [
        ("a.bpel", "<process>\n  <sequence>\n</process>", "a.bpel:3:1: malformed XML"),
        ("b.bpel", "\n<html/>", "b.bpel:2:1: not a BPEL process: the root element is html"),
        ("c.bpel", "", "c.bpel:1:1: the file is empty"),
    ];
    inputs.iter().for_each(|(name, text, _)| fs::write(folder.path().join(name), text).unwrap());
    fs::write(folder.path().join("d.bpel"), process(&[], "<empty/>")).unwrap();

    let files = audit(folder.path(), &[]);
    let outcome = run(["check", folder.path().to_str().unwrap()]);
    for (file, (_, _, error)) in files.iter().zip(inputs) {
        assert_eq!((file.status.as_str(), &file.properties["reachable"]), ("failed", &Value::Null));
        assert!(file.error.as_ref().unwrap().contains(error) && outcome.stderr.contains(error), "{file:?}");
    }
    assert_eq!((files[3].status.as_str(), outcome.status), ("analysed", 2));
    assert!(outcome.stdout.contains("Could not analyse 3 files."));
}

#[test]
fn a_property_is_null_unless_its_whole_pack_ran_or_it_fails() {
    let properties = |options: &[&str]| audit(FAULTY, options).remove(0).properties;
    let expect = |def_use: Value, deadlock: Value, reachable: Value| json!({"def-use-consistent": def_use, "deadlock-free": deadlock, "reachable": reachable});
    assert_eq!(properties(&[]), expect(json!(false), json!(true), json!(true)));
    assert_eq!(
        properties(&["--select", "uninitialized-read,deadlock"]),
        expect(json!(false), json!(true), json!(null))
    );
    assert_eq!(properties(&["--ignore", "uninitialized-read"]), expect(json!(null), json!(true), json!(true)));
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    for (arguments, hint) in [
        (&["check", "--select", "link-cylce", CLEAN][..], "did you mean `link-cycle`?"),
        (&["rules", "unused-wirte"], "did you mean `unused-write`?"),
        (&["facts", "--relation", "egde", CLEAN], "did you mean `edge`?"),
    ] {
        let outcome = run(arguments);
        assert!(outcome.status == 2 && outcome.stderr.contains(hint), "{}", outcome.stderr);
    }
}

#[test]
fn a_cycle_is_told_step_by_step() {
    let file = audit("corpus/employee-onboarding.bpel", &["--select", "link-cycle"]).remove(0);
    let steps: Vec<_> = file.findings[0].evidence().map(|step| step.message.as_str()).collect();
    let expected = [
        "1. `CreateAccount` waits for link `badgeReady` from `PrintBadge`",
        "2. `PrintBadge` waits for link `laptopReady` from `IssueLaptop`",
        "3. `IssueLaptop` waits for `CreateAccount`",
    ];
    assert_eq!(steps, expected);
}

#[test]
fn each_way_round_a_write_is_shown() {
    let file = audit("rules/def-use/uninitialized-read.bpel", &["--select", "uninitialized-read"]).remove(0);
    for (variable, activity) in [("branch", "Choice"), ("loop", "Loop"), ("late", "Writer"), ("answer", "Call")] {
        let finding = file.findings.iter().find(|it| it.variable.as_deref() == Some(variable)).unwrap();
        assert_eq!(finding.evidence().map(|it| it.place.activity.as_deref()).collect::<Vec<_>>(), [Some(activity)]);
    }
}

#[test]
fn fingerprints_differ_and_survive_moved_lines() {
    let body = r#"<wait><for>$a</for></wait><wait><for>$b</for></wait>"#;
    let fingerprints = |body: &str| {
        let file = audit_bytes(process(&["a", "b"], body), &["--select", "uninitialized-read"]);
        file.findings.into_iter().map(|finding| finding.fingerprint).collect::<Vec<_>>()
    };
    let original = fingerprints(body);
    assert_ne!(original[0], original[1]);
    assert_eq!(fingerprints(&format!("\n\n<empty name=\"New\"/>\n{body}")), original);
}

#[test]
fn rules_are_listed_and_explained() {
    assert!(run(["rules"]).stdout.contains("deadlock\n  broken-link"));
    assert!(run(["rules", "data-cycle"]).stdout.contains("An engine does not hang here"));
}

#[test]
fn facts_are_printed_or_saved() {
    let printed = run(["facts", "--relation", "concurrent,def", CLEAN]).stdout;
    let has = |start: &str, other: &str| printed.lines().any(|line| line.starts_with(start) && line.contains(other));
    assert!(has("def(ReceiveTrip@", " trip#") && has("concurrent(ReserveFlight@", " ReserveHotel@"));
    assert!(!has("concurrent(ReserveFlight@", " ChargeCard@"));

    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run(["facts", "--out", folder.path().to_str().unwrap(), CLEAN]).status, 0);
    assert!(fs::read_to_string(folder.path().join("variable_name.facts")).unwrap().starts_with("trip#0\ttrip\n"));
}

#[test]
fn the_graph_has_accesses_links_and_fault_edges() {
    let graph: Value =
        serde_json::from_str(&run(["graph", "--format", "json", "corpus/mortgage-loan.bpel"]).stdout).unwrap();
    let find =
        |list: &str, test: &dyn Fn(&Value) -> bool| graph[list].as_array().unwrap().iter().find(|it| test(it)).unwrap();
    let send = find("nodes", &|node| node["name"] == "GetScore" && node["role"] == "start");
    assert_eq!(send["reads"], json!(["person"]));
    let fault = find("edges", &|edge| edge["from"] == send["id"] && edge["kind"] == "fault");
    assert_eq!(find("nodes", &|node| node["id"] == fault["to"])["role"], "faulted");
    assert_eq!(
        find("links", &|link| link["name"] == "clear")["transition_condition"],
        "$score.points >= 700 and $share < 0.8"
    );

    let dot = run(["graph", "--format", "dot", "corpus/mortgage-loan.bpel"]).stdout;
    assert!(dot.starts_with("digraph") && dot.contains(r#"[style=dashed, color=blue, label="scored"]"#));
}

#[test]
fn a_users_text_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("p.bpel");
    fs::write(&path, process(&[], "<exit/><empty name=\"a&quot;\\N&#10;b\u{9b}31m\u{202e}\"/>")).unwrap();
    let path = path.to_str().unwrap();
    for arguments in [&["check", path][..], &["check", "--format", "short", path], &["facts", path], &["graph", path]] {
        let output = run(arguments).stdout;
        assert!(
            output.contains("31m") && !output.contains(['\u{9b}', '\u{202e}']) && !output.contains("\nb"),
            "{output}"
        );
    }
    assert!(run(["graph", "--format", "dot", path]).stdout.contains(r#"a\"\\N\\nb"#));
}

#[test]
fn a_finding_on_a_very_long_line_is_listed_without_it() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("p.bpel"), process(&[], &format!("<exit/>{}", "<empty/>".repeat(2000)))).unwrap();
    let text = run(["check", folder.path().to_str().unwrap()]).stdout;
    assert!(text.contains("p.bpel:6:8: warning[unreachable-activity]") && text.len() < 3000, "{text}");
}
