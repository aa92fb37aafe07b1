//! Conversations with more moves than the rules on hangs follow.

use serde_json::Value;

use crate::common::Project;
use crate::{edit, items, json, text};

const DELIVER: &str = r#"<invoke name="Deliver" partnerLink="client" operation="deliver" inputVariable="ticket"/>"#;

/// The example, in which `Book` waits for a callback that `Issue` may not send. `Issue` has this in place of its send.
fn ferry(sends: &str) -> Project {
    let project = Project::copy_of("examples/ferry");
    std::fs::create_dir(project.path(".git")).unwrap();
    edit(&project, "Ticketing/Issue.bpel", DELIVER, sends);
    project
}

fn audit(project: &Project, arguments: &[&str]) -> Value {
    json(project, &[&["check"], arguments].concat())["files"][0].take()
}

fn misses_callback(audit: &Value) -> bool {
    items(audit, "findings").iter().any(|it| text(it, "rule") == "missing-callback")
}

fn unchecked(audit: &Value) -> Vec<&str> {
    let reasons = audit["not_checked"].as_array().into_iter().flatten();
    reasons.flat_map(|it| items(it, "rules")).filter_map(Value::as_str).collect()
}

#[test]
fn the_caller_of_a_long_conversation_is_not_checked_until_the_limit_is_raised() {
    let within = audit(&ferry(&DELIVER.repeat(99)), &["Booking"]);
    assert!(misses_callback(&within) && unchecked(&within).is_empty(), "{within}");

    let project = ferry(&DELIVER.repeat(100));
    let past = audit(&project, &["Booking"]);
    assert_eq!(unchecked(&past), ["missing-callback", "mutual-wait"]);
    assert!(!misses_callback(&past) && past["properties"]["deadlock-free"].is_null(), "{past}");
    assert!(misses_callback(&audit(&project, &["Booking", "--param", "most_moves=101"])));
}

#[test]
fn a_wide_flow_of_calls_to_one_partner_is_not_refused() {
    let branch = format!("<scope><faultHandlers><catchAll><exit/></catchAll></faultHandlers>{DELIVER}</scope>");
    let project = ferry(&format!("<flow>{}</flow>", branch.repeat(250)));
    let callee = audit(&project, &["Ticketing"]);
    assert!(unchecked(&callee).is_empty() && callee["properties"]["deadlock-free"] == true, "{callee}");
    let narrow = ferry(&format!("<flow>{}</flow>", branch.repeat(51)));
    assert_eq!(unchecked(&audit(&narrow, &["Booking"])), ["missing-callback", "mutual-wait"]);
}

#[test]
fn a_baseline_keeps_the_hang_of_a_conversation_that_is_no_longer_followed() {
    let project = ferry(DELIVER);
    for options in [&[][..], &["--param", "most_moves_in_all=1"]] {
        project.run(&[&["check", "Booking", "--write-baseline", "baseline.json"], options].concat());
        assert!(project.read("baseline.json").contains("missing-callback"), "{options:?}");
    }
    let limited = audit(&project, &["Booking", "--param", "most_moves_in_all=1"]);
    assert!(!misses_callback(&limited), "{limited}");
}

#[test]
fn a_users_rule_on_the_estate_can_say_that_it_cannot_pass() {
    let project = ferry(DELIVER);
    let rule = r#"
        #[rule(id = "own", severity = "warning", message = "calls itself")]
        relation own(call: Node);
        own(n) <-- conversation(n, n);
        #[unchecked(message = "it calls")]
        relation calls(call: Node);
        calls(n) <-- conversation(n, _);
        #[unchecked(message = "something calls")]
        relation some_call();
        some_call() <-- conversation(_, _);"#;
    project.write("own.dl", rule);
    let report = json(&project, &["check", ".", "--rules", "own.dl"]);
    let reasons = |file| Vec::from_iter(items(file, "not_checked").iter().map(|it| text(it, "reason")));
    let by_file = Vec::from_iter(items(&report, "files").iter().map(reasons));
    assert_eq!(by_file, [vec!["it calls", "something calls"], vec!["something calls"]]);
}
