//! Comments, baselines and secrets, for the findings on an estate.

use crate::common::Project;
use crate::{edit, garden, service};

const CUT: &str = "<wire><source.uri>ep</source.uri><target.uri>A/client</target.uri></wire>";

fn broken() -> Project {
    let project = Project::with(&[]);
    service(&project, ".", "A", &["B"]);
    edit(&project, "A/composite.xml", CUT, "");
    edit(&project, "A/composite.xml", "<source.uri>A/B", "<source.uri>A/C");
    project
}

fn found(project: &Project, more: &[&str]) -> Vec<String> {
    project.findings(&[more, &["--select", "estate", "--min-severity", "warning"]].concat())
}

#[test]
fn findings_are_reported_only_for_what_was_given() {
    let (project, in_process, in_descriptor) =
        (broken(), "A/A.bpel:4 error[missing-wire]", "A/composite.xml:3 warning[missing-wire]");
    assert_eq!(found(&project, &["A/A.bpel"]), [in_process]);
    assert_eq!(found(&project, &["A"]), [in_process, in_descriptor]);
    assert_eq!(found(&project, &["A/composite.xml"]), [in_process, in_descriptor]);
}

#[test]
fn a_comment_suppresses_one_in_a_process_or_in_a_descriptor() {
    let project = broken();
    edit(&project, "A/A.bpel", "<invoke", "<!-- bpel-audit: ignore missing-wire --><invoke");
    edit(&project, "A/composite.xml", "<service", "<!-- bpel-audit: ignore estate --><service");
    let outcome = project.run(&["check", "A", "--select", "estate", "--min-severity", "note"]);
    assert!(outcome.status == 0 && outcome.stdout.contains("Suppressed 2 findings"), "{}", outcome.stdout);
}

#[test]
fn a_baseline_accepts_them_when_lines_move_and_not_a_new_one() {
    let project = broken();
    assert_eq!(project.run(&["check", ".", "--write-baseline", "accepted.json"]).status, 0);
    edit(&project, "A/A.bpel", "<invoke", "\n<empty/>\n<invoke");
    edit(&project, "A/composite.xml", "<service", "<service name=\"new\"/>\n<service");
    assert_eq!(found(&project, &[".", "--baseline", "accepted.json"]), ["./A/composite.xml:3 warning[missing-wire]"]);
    assert!(project.run(&["check", ".", "--baseline", "accepted.json"]).stdout.contains("service `new`"));
}

#[test]
fn a_password_in_any_descriptor_is_found_and_in_no_output() {
    let (project, secret) = (garden(), "Tr0ub4dor");
    let property = format!(r#"<property name="oracle.webservices.auth.password">{secret}</property>"#);
    edit(&project, "OrderProcess/SOA/composite.xml", "<callback>", &format!("{property}<callback>"));
    edit(
        &project,
        "OrderProcess/SOA/composite.xml",
        "http://bus.example.com",
        &format!("http://me:{secret}@dev.example.com"),
    );
    edit(
        &project,
        "CreditCheck/AccountDb_db.jca",
        "</interaction-spec>",
        &format!(r#"<property name="Password" value="{secret}"/></interaction-spec>"#),
    );
    let plan = format!(
        r#"<SOAConfigPlan><composite name="*"><property name="db.pwd"><replace>{secret}</replace></property></composite></SOAConfigPlan>"#
    );
    project.write("StockService/qa.xml", &plan);
    assert_eq!(project.findings(&[".", "--select", "hard-coded-secret"]).len(), 4);
    let checks = ["text", "json", "sarif", "github", "html"]
        .map(|it| vec!["check", ".", "--min-severity", "note", "--format", it]);
    let others = [
        vec!["facts", "."],
        vec!["why", ".", "hard-coded-secret"],
        vec!["inventory", "."],
        vec!["graph", ".", "--focus", "OrderProcess"],
    ];
    for arguments in checks.into_iter().chain(others) {
        let outcome = project.run(&arguments);
        assert!(outcome.status < 2 && !(outcome.stdout + &outcome.stderr).contains(secret), "{arguments:?}");
    }
}
