//! Processes large enough for the analyses to take another way, which must lead to the same findings.

mod common;

use common::{Project, audit_bytes, process};

fn loud(variables: &[&str], body: &str) -> Vec<String> {
    let file = audit_bytes(process(variables, body), &["--select", "def-use"]);
    let findings = file.findings.iter().filter(|it| it.severity != "note");
    findings.map(|it| format!("{} {} {}", it.severity, it.rule, it.place.activity.as_deref().unwrap())).collect()
}

fn write(name: &str, variable: &str) -> String {
    format!(r#"<invoke name="{name}" outputVariable="{variable}"/>"#)
}

fn read(name: &str, variable: &str) -> String {
    format!(r#"<invoke name="{name}" inputVariable="{variable}"/>"#)
}

#[test]
fn values_go_in_and_out_of_loops_at_any_depth() {
    for depth in [2, 9, 30] {
        let open = "<while><condition>p:more()</condition><sequence>".repeat(depth);
        let (first, close) = (read("Early", "inner"), "</sequence></while>".repeat(depth));
        let core = read("Deep", "outer") + &write("Set", "inner") + &read("Never", "unset");
        let last = write("Late", "outer");
        let body = format!(
            "<while><condition>p:more()</condition><sequence>{first}{open}{core}{close}{last}</sequence></while>"
        );
        let expected =
            ["warning uninitialized-read Early", "warning uninitialized-read Deep", "error uninitialized-read Never"];
        assert_eq!(loud(&["inner", "outer", "unset"], &body), expected, "{depth}");
    }
}

#[test]
fn catches_that_share_their_compensation_still_run_the_handlers_and_go_on() {
    for size in [3, 50] {
        let catch = |name: usize, rest: String| {
            format!(r#"<catch faultName="p:f{name}"><sequence><compensate/>{rest}</sequence></catch>"#)
        };
        let plain: String = (0..size).map(|it| catch(it, String::new())).collect();
        let last = catch(size, read("After", "undone") + &read("Never", "unset"));
        let step =
            format!("<scope><compensationHandler>{}</compensationHandler><invoke/></scope>", write("Undo", "undone"));
        let steps = step.repeat(size);
        let body =
            format!("<scope><faultHandlers>{plain}{last}</faultHandlers><sequence>{steps}<invoke/></sequence></scope>");
        let found = loud(&["undone", "unset"], &body);
        assert_eq!(found, ["warning uninitialized-read After", "error uninitialized-read Never"], "{size}");
        assert_eq!(audit_bytes(process(&["undone", "unset"], &body), &[]).lost_precision.is_some(), size == 50);
    }
}

#[test]
fn each_of_many_faults_can_get_to_each_of_many_catches() {
    let catches: String =
        (0..50).map(|it| format!(r#"<catch faultName="p:f{it}"><empty name="C{it}"/></catch>"#)).collect();
    let calls: String = (0..50).map(|it| format!(r#"<invoke name="I{it}"/>"#)).collect();
    let body = format!("<scope><faultHandlers>{catches}</faultHandlers><sequence>{calls}</sequence></scope>");
    let project = Project::with(&[("a.bpel", &process(&[], &body))]);
    let status = |formula: &str| project.run(&["verify", "a.bpel", "--ctl", formula]).status;
    assert_eq!(status("EF (faulted(I49) & completed(C0)) & EF (faulted(I0) & completed(C49)) & AG EF end"), 0);
    assert_eq!(status("EF (completed(I49) & completed(C0))"), 1);
}

#[test]
fn the_relations_that_no_built_in_rule_lists_are_there_when_asked_for() {
    let reply = r#"<reply partnerLink="client" operation="start" variable="start"/>"#;
    let body = format!("<if><condition>$start</condition>{reply}<else><empty/></else></if>");
    let project = Project::with(&[("a.bpel", &process(&[], &body))]);
    for relation in ["bypass", "may_give"] {
        let outcome = project.run(&["facts", "a.bpel", "--relation", relation]);
        assert!(outcome.status == 0 && outcome.stdout.lines().any(|it| it.contains("start")), "{}", outcome.stdout);
    }
}

#[test]
fn a_wrong_message_is_found_among_thousands_of_its_type() {
    let names = Vec::from_iter((0..3200).map(|it| format!("v{it}")));
    let calls: String = names.iter().map(|it| write("Call", it)).collect();
    let fill = r#"<assign><copy><from variable="v0"/><to variable="v1"/></copy></assign>"#;
    let text = process(&Vec::from_iter(names.iter().map(String::as_str)), &(calls + fill + &read("Send", "v2")));
    let file = audit_bytes(text.replace(r#"type="xsd:int""#, r#"messageType="p:m""#), &["--select", "wrong-variable"]);
    assert_eq!(Vec::from_iter(file.findings.iter().map(|it| it.place.activity.as_deref())), [Some("Send")]);
}
