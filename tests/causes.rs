//! One finding at the place to edit, the findings to look at first, and identical processes.

mod common;

use common::{Project, faulty, process};

const REPLY: &str = r#"<reply partnerLink="client" operation="start" variable="start"/>"#;

/// A call whose handler does this, on lines of their own from the sixth.
fn guarded(handler: &str) -> String {
    format!("<scope><faultHandlers>\n<catchAll>\n{handler}</catchAll></faultHandlers><invoke/></scope>\n")
}

#[test]
fn a_reply_without_an_exit_is_one_finding_that_a_comment_there_or_on_its_symptoms_suppresses() {
    let comment = "<!-- bpel-audit: ignore missing-request -->";
    let with = |first: &str, later: &str| {
        let rest = guarded(&format!("<sequence>{REPLY}<exit/></sequence>")) + REPLY;
        process(&[], &format!("{}{later}<sequence>{rest}</sequence>", guarded(&format!("{first}{REPLY}"))))
    };
    let file = common::audit_bytes(with("", ""), &["--select", "missing-request"]);
    let [finding] = &Vec::from_iter(file.findings.iter().filter(|it| it.severity != "note"))[..] else {
        panic!("{file:?}")
    };
    assert_eq!(Vec::from_iter(finding.places().map(|(place, _)| place.line)), [8, 11, 12]);
    for text in [with(comment, ""), with("", comment)] {
        assert_eq!(Project::with(&[("p.bpel", &text)]).findings(&[".", "--select", "missing-request"]), [""; 0]);
    }
}

#[test]
fn the_evidence_for_a_dead_activity_is_the_test_that_is_repeated() {
    let file = &common::audit("tests/engines/ora-repeated-skip.bpel", &["--select", "unreachable-activity"])[0];
    let text = std::fs::read_to_string(&file.path).unwrap();
    let first = 1 + text.lines().position(|line| line.contains("<bpelx:skipCondition>")).unwrap();
    assert_eq!(Vec::from_iter(file.findings[0].evidence().map(|it| it.place.line)), [first]);
}

#[test]
fn the_summary_ends_with_the_worst_consequences_whatever_their_severity() {
    let unused = r#"<assign><copy><from>$start</from><to variable="x"/></copy></assign>"#;
    let leaves = format!("<if><condition>$start = 1</condition><exit/></if>{REPLY}");
    let files = [("a.bpel", process(&["x"], unused)), ("b.bpel", faulty()), ("c.bpel", process(&[], &leaves))];
    let project = Project::with(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    let output = project.run(&["check", "."]).stdout;
    let worst = output.split_once("Look at these first:\n").unwrap().1.lines();
    let expected = [
        "missing-reply: a caller or the instance hangs)",
        "uninitialized-read: the instance faults)",
        "unused-write: code has no effect)",
    ];
    assert_eq!(Vec::from_iter(worst.map(|line| line.rsplit_once('(').unwrap().1)), expected);
}

#[test]
fn each_built_in_rule_states_its_consequence() {
    let reference = common::run(["reference", "rules"]).stdout;
    assert_eq!(reference.matches("\n### ").count(), reference.matches(" Consequence: ").count());
}

#[test]
fn identical_processes_are_shown_once_to_people_and_each_to_programs() {
    let text = faulty();
    let project = Project::with(&[("a/p.bpel", &text), ("b/p.bpel", &text), ("c/q.bpel", &text)]);
    let short = project.run(&["check", ".", "--format", "short"]);
    assert!(short.stdout.lines().count() == 1 && short.stdout.ends_with("(also in 2 identical processes)\n"));
    assert!(short.stderr.starts_with("Analysed 3 processes: 1 error.") && short.stderr.contains("fails in 3 of 3"));
    assert!(project.run(&["check", ".", "--format", "html"]).stdout.contains(r#""copies":2"#));
    assert_eq!(project.run(&["check", ".", "--format", "github"]).stdout.lines().count(), 3);
    assert!(common::audit(project.path(""), &[]).iter().all(|file| file.of("uninitialized-read").count() == 1));

    project.run(&["check", "a", "--write-baseline", "baseline.json"]);
    assert_eq!(project.findings(&[".", "--baseline", "baseline.json"]), ["./b/p.bpel:6 error[uninitialized-read]"]);
}

#[test]
fn one_text_with_other_definitions_is_no_copy() {
    let text = std::fs::read_to_string("rules/values/invalid-value-quiet.bpel").unwrap();
    let wsdl = std::fs::read_to_string("rules/service.wsdl").unwrap();
    let other = wsdl.replace(r#"value="OK""#, r#"value="NO""#);
    let project = Project::with(&[
        ("a/x/p.bpel", &text),
        ("a/service.wsdl", &wsdl),
        ("b/x/p.bpel", &text),
        ("b/service.wsdl", &other),
    ]);
    let found = project.findings(&[".", "--select", "invalid-value"]);
    assert!(found.len() == 1 && found[0].starts_with("./b/"), "{found:?}");
}

#[test]
fn the_fault_that_leaves_a_variable_unset_is_not_one_that_an_inner_handler_absorbs() {
    let write = r#"<assign><copy><from>1</from><to variable="x"/></copy></assign>"#;
    let line_of_fault = |inner_handler: &str| {
        let body = format!("<sequence>{}<invoke/>{write}<invoke/></sequence>", guarded(inner_handler));
        let handler = r#"<faultHandlers><catchAll><invoke inputVariable="x"/></catchAll></faultHandlers>"#;
        let text = process(&["x"], &format!("<scope>{handler}{body}</scope>"));
        let file = common::audit_bytes(text, &["--select", "uninitialized-read"]);
        let finding = file.of("uninitialized-read").next().unwrap();
        finding.related.iter().find(|it| it.message.starts_with("a fault here")).unwrap().place.line
    };
    assert_eq!(line_of_fault(write), 9);
    assert!(line_of_fault("<rethrow/>") < 9);
}

#[test]
fn a_loop_that_only_a_throw_ends_is_not_blamed_on_a_setting() {
    let body = r#"<assign><copy><from>1</from><to>$x</to></copy></assign>
        <while><condition>$x = 1</condition><if><condition>$start</condition><throw faultName="p:f"/></if></while>"#;
    let file = common::audit_bytes(common::process(&["x"], body), &[]);
    let messages = Vec::from_iter(file.of("constant-condition").map(|it| &it.message));
    assert_eq!(messages, ["only an exit or a fault ends this loop, since no value that `x` can have here does"]);
}
