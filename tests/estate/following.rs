//! `lineage` and taint across processes.

use crate::common::Project;
use crate::{composite, garden, wire};

const TAINT: &str = r#"use taint as t;
t.source(n) <-- name(n, "Secret");
t.sink(n) <-- name(n, "Log");
t.hands(s, from, r, to, call, forwards, passage) <-- hands_over(s, from, r, to, call, forwards, passage);
#[rule(id = "leak", severity = "warning", message = "a secret is logged")]
relation leak(sink: Node, path: Key);
leak(n, path) <-- t.flows(n, _, _, path);"#;

/// `A` and `B` both call `Echo`, which answers with what it gets. Each then logs the answer, on line 6.
fn echo() -> Project {
    let process = |name: &str, body: &str| {
        format!(
            r#"<process name="{name}" targetNamespace="urn:p" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable" xmlns:p="urn:p">
<variables><variable name="in" element="p:note"/><variable name="out" element="p:note"/></variables><sequence>
{body}</sequence></process>"#
        )
    };
    let caller = |name: &str, start: &str| {
        let body = format!(
            r#"<receive name="{start}" partnerLink="client" operation="go" variable="in" createInstance="yes"/>
<invoke partnerLink="echo" operation="say" inputVariable="in" outputVariable="out"/>

<invoke name="Log" partnerLink="log" operation="write" inputVariable="out"/>"#
        );
        process(name, &body)
    };
    let echo = r#"<receive partnerLink="client" operation="say" variable="in" createInstance="yes"/>
<assign><copy><from>$in/p:text</from><to>$out/p:said</to></copy></assign>
<reply partnerLink="client" operation="say" variable="out"/>"#;
    Project::with(&[
        ("A.bpel", &caller("A", "Secret")),
        ("B.bpel", &caller("B", "Plain")),
        ("Echo.bpel", &process("Echo", echo)),
        (
            "composite.xml",
            &composite("C", &["A", "B", "Echo"], &(wire("A/echo", "Echo/client") + &wire("B/echo", "Echo/client"))),
        ),
        ("leak.dl", TAINT),
    ])
}

fn steps(project: &Project, arguments: &[&str]) -> Vec<String> {
    let outcome = project.run(&[&["lineage"], arguments].concat());
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    outcome.stdout.lines().skip(1).map(|line| line[..line.rfind(" (").unwrap()].trim().to_owned()).collect()
}

#[test]
fn taint_comes_back_from_a_shared_service_only_to_the_caller_that_sent_it() {
    let project = echo();
    assert_eq!(project.findings(&[".", "--rules", "leak.dl", "--select", "leak"]), ["./A.bpel:6 warning[leak]"]);
    assert!(
        project
            .run(&["check", "A.bpel", "--rules", "leak.dl", "--select", "leak"])
            .stdout
            .contains("from `in/text` to `out/said`")
    );
}

#[test]
fn lineage_comes_back_only_by_its_own_call_and_goes_up_to_every_caller() {
    let project = echo();
    assert_eq!(
        steps(&project, &["A.bpel", "in/text", "--forward"]),
        [
            "in/text is sent to echo.say",
            "Echo:in/text is received from client.say",
            "Echo:in/text is passed on to Echo:out/said",
            "Echo:out/said is sent to client.say",
            "out/said is received from echo.say",
            "out/said is sent to log.write",
        ]
    );
    let sources = steps(&project, &["Echo.bpel", "out/said"]);
    assert!(
        ["A", "B"].iter().all(|it| sources.contains(&format!("{it}:in/text is received from client.go"))),
        "{sources:#?}"
    );
}

#[test]
fn lineage_goes_through_service_bus_down_to_a_table_and_up_to_a_folder() {
    let (project, file) = (garden(), "OrderProcess/SOA/BPEL/FulfilOrder.bpel");
    let down = steps(&project, &[file, "inputVariable.payload/account", "--forward"]);
    assert!(
        down.iter().any(|it| it.starts_with("CheckCredit:") && it.ends_with("on table:TRADE_ACCOUNTS")),
        "{down:#?}"
    );
    let up = steps(&project, &[file, "inputVariable.payload/account"]);
    assert!(up.last().unwrap().ends_with("on folder:/srv/garden/shops/orders"), "{up:#?}");
}

#[test]
fn one_file_has_the_same_findings_whether_its_callees_are_read_meanwhile_or_afterwards() {
    let project = Project::copy_of("examples/ferry");
    std::fs::create_dir(project.path(".git")).unwrap();
    for file in ["Booking/Book.bpel", "Booking/composite.xml"] {
        let [afterwards, meanwhile] = ["1", "2"].map(|jobs| project.run(&["check", file, "--jobs", jobs]));
        assert!(meanwhile.stdout.contains("`Issue` can end without the callback"), "{}", meanwhile.stderr);
        assert_eq!((afterwards.stdout, afterwards.stderr), (meanwhile.stdout, meanwhile.stderr));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_single_process_in_a_pipe_is_read_once() {
    let project = Project::with(&[("a.bpel", &crate::common::faulty())]);
    let script = "cat a.bpel | \"$0\" check /dev/stdin --jobs 2";
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", script, env!("CARGO_BIN_EXE_bpel-audit")]).current_dir(project.path("")).output();
    assert_eq!(output.unwrap().status.code(), Some(1));
}
