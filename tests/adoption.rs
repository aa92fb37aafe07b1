//! Configuration, suppressions and baselines, in a project of their own.

mod common;

use common::{Project, process};

/// An activity that reads a variable which nothing writes.
fn unset_read(name: &str, variable: &str) -> String {
    format!(r#"<invoke name="{name}" partnerLink="bank" operation="pay" inputVariable="{variable}"/>"#)
}

fn faulty() -> String {
    process(&["price"], &unset_read("Pay", "price"))
}

#[test]
fn the_nearest_configuration_applies_and_flags_win() {
    let project = Project::with(&[
        ("bpel-audit.toml", "\u{feff}[severity]\r\nuninitialized-read = \"warning\"\r\n"),
        ("new/deep/a.bpel", &faulty()),
        ("old/bpel-audit.toml", "ignore = [\"def-use\"]"),
        ("old/b.bpel", &faulty()),
    ]);
    assert_eq!(project.findings(&["."]), ["./new/deep/a.bpel:6 warning[uninitialized-read]"]);
    assert_eq!(
        project.findings(&["old", "--select", "uninitialized-read"]),
        ["old/b.bpel:6 error[uninitialized-read]"]
    );
    assert_eq!(project.findings(&["new", "--no-config"]), ["new/deep/a.bpel:6 error[uninitialized-read]"]);
    assert_eq!(project.run(&["check", "new", "--config", "old/bpel-audit.toml"]).status, 0);
}

#[test]
fn rule_folders_profiles_and_mappings_are_relative_to_the_configuration() {
    let config = "rules = [\"house\"]\nselect = [\"mapped\"]\nprofile = \"ode\"\n[import-map]\n\"oramds:/\" = \"mds\"";
    let rule = r#"#[rule(id = "mapped", severity = "error", message = "found")] relation found(Element);
        found(e) <-- profile("ode"), xml_loads(e, _);"#;
    let importing = faulty().replace("<variables>", r#"<import location="oramds:/a.xsd"/><variables>"#);
    let files = [
        ("p/bpel-audit.toml", config),
        ("p/house/r.dl", rule),
        ("p/mds/a.xsd", "<schema/>"),
        ("p/src/a.bpel", &importing),
    ];
    let project = Project::with(&files);
    assert_eq!(project.findings(&["p/src"]), ["p/src/a.bpel:3 error[mapped]"]);
    assert_eq!(project.findings(&["p/src", "--profile", "oracle"]), [""; 0]);
}

#[test]
fn a_mistake_in_the_configuration_is_an_error_with_a_suggestion() {
    for (config, expected) in [
        ("\nexclud = []", "bpel-audit.toml:2:1: unknown key `exclud`; did you mean `exclude`?"),
        ("preset = \"standart\"", "did you mean `standard`?"),
        ("[severity]\nunused-writes = \"note\"", "did you mean `unused-write`?"),
        ("select = 3", "bpel-audit.toml:1:10:"),
        ("rules = [\"nowhere\"]", "nowhere"),
        ("baseline = \"nowhere.json\"", "nowhere.json"),
    ] {
        let outcome = Project::with(&[("bpel-audit.toml", config), ("a.bpel", &faulty())]).run(&["check", "."]);
        assert!(outcome.status == 2 && outcome.stderr.contains(expected), "{}", outcome.stderr);
    }
}

#[test]
fn walks_leave_out_what_is_excluded_or_ignored_but_a_named_file_counts() {
    let (config, text) = (("bpel-audit.toml", "exclude = [\"generated/\"]"), faulty());
    let files =
        [config, (".gitignore", "out/"), ("generated/a.bpel", &text), ("out/b.bpel", &text), ("src/c.bpel", &text)];
    let project = Project::with(&files);
    assert_eq!(project.findings(&["."]), ["./src/c.bpel:6 error[uninitialized-read]"]);
    assert_eq!(project.findings(&["generated/a.bpel", "out/b.bpel"]).len(), 2);
    assert_eq!(project.run(&["check", "generated/a.bpel", "--force-exclude"]).status, 0);
    assert_eq!(project.run(&["check", "generated"]).status, 2);
}

#[test]
fn a_comment_suppresses_its_rules_in_the_next_element_and_is_counted() {
    let body = format!(
        "<!-- bpel-audit: ignore unused-write, uninitialized-read set by the engine --><sequence>{}</sequence>\n{}",
        unset_read("Pay", "price"),
        unset_read("Tip", "tip")
    );
    let project = Project::with(&[("a.bpel", &process(&["price", "tip"], &body))]);
    assert_eq!(project.findings(&["a.bpel"]), ["a.bpel:7 error[uninitialized-read]"]);
    assert!(project.run(&["check", "a.bpel"]).stdout.contains("Suppressed 1 finding by comments."));
}

#[test]
fn a_comment_that_suppresses_nothing_is_a_note_if_its_rule_ran() {
    for (comment, expected) in [
        ("ignore link-cycle", Some("`link-cycle` has no finding")),
        ("ignore link-cycel", Some("did you mean `link-cycle`?")),
        ("disable link-cycle", Some("not of the form")),
        ("ignore sa00072", None),
    ] {
        let file = common::audit_bytes(process(&[], &format!("<!-- bpel-audit: {comment} --><empty/>")), &[]);
        let note = file.of("unused-suppression").next();
        assert_eq!(
            note.map(|it| (&*it.severity, it.message.contains(expected.unwrap()))),
            expected.map(|_| ("note", true))
        );
    }
}

#[test]
fn a_baseline_survives_reformatting_insertions_and_another_checkout() {
    let old = Project::with(&[("src/a.bpel", &faulty())]);
    assert_eq!(old.run(&["check", "src", "--write-baseline", "baseline.json"]).status, 0);
    let changed = process(&["other", "price"], &format!("<empty name=\"New\"/>\n\n{}", unset_read("Pay", "price")))
        .replace(r#"partnerLink="bank" operation="pay""#, "\r\n\toperation='pay'  partnerLink='bank'");
    for path in ["src/a.bpel", "src/moved/a.bpel"] {
        let new = Project::with(&[(path, &changed), ("baseline.json", &old.read("baseline.json"))]);
        let outcome = new.run(&["check", new.path("src").to_str().unwrap(), "--baseline", "baseline.json"]);
        assert!(outcome.status == 0 && outcome.stdout.contains("Accepted 1 finding"), "{}", outcome.stdout);
    }
}

#[test]
fn a_baseline_does_not_accept_a_namesake_or_a_copy() {
    let branch = |operation: &str| {
        format!(r#"<if><condition>false()</condition><invoke name="Pay" operation="{operation}"/></if>"#)
    };
    let project = Project::with(&[("a.bpel", &process(&[], &branch("old")))]);
    project.run(&["check", ".", "--write-baseline", "baseline.json"]);
    project.write("copy/a.bpel", &project.read("a.bpel"));
    project.write("a.bpel", &process(&[], &[branch("new"), branch("old")].join("\n")));
    let expected = ["./a.bpel:6 warning[unreachable-activity]", "./copy/a.bpel:6 warning[unreachable-activity]"];
    assert_eq!(project.findings(&[".", "--baseline", "baseline.json"]), expected);
    assert_eq!(project.findings(&["copy", "--baseline", "baseline.json"]).len(), 1);
}

/// What users have stored must keep its meaning, so this text never changes.
#[test]
fn a_baseline_of_version_1_is_read_and_written_alike() {
    let stored = std::fs::read_to_string("tests/stored/baseline-1.json").unwrap();
    let project = Project::with(&[("a.bpel", &faulty()), ("stored.json", &stored)]);
    assert_eq!(project.run(&["check", ".", "--baseline", "stored.json", "--min-severity", "note"]).status, 0);
    project.run(&["check", ".", "--write-baseline", "new.json"]);
    assert_eq!(project.read("new.json"), stored);
}

#[test]
fn a_finding_that_has_become_more_severe_is_new() {
    let stored = std::fs::read_to_string("tests/stored/baseline-1.json").unwrap().replace("error", "warning");
    let project = Project::with(&[("a.bpel", &faulty()), ("stored.json", &stored)]);
    assert_eq!(project.findings(&[".", "--baseline", "stored.json"]).len(), 1);
}

#[test]
fn only_a_baseline_is_replaced_and_a_broken_process_keeps_its_entries() {
    let project = Project::with(&[("a.bpel", &faulty()), ("later.json", r#"{"version": 2}"#)]);
    assert_eq!(
        (project.run(&["check", ".", "--write-baseline", "a.bpel"]).status, project.read("a.bpel")),
        (2, faulty())
    );
    assert!(project.run(&["check", ".", "--baseline", "later.json"]).stderr.contains("version 2"));
    project.run(&["check", ".", "--write-baseline", "baseline.json"]);
    let before = project.read("baseline.json");
    project.write("a.bpel", "<process");
    assert_eq!(project.run(&["check", ".", "--write-baseline", "baseline.json"]).status, 2);
    assert_eq!(project.read("baseline.json"), before);
}

#[test]
fn a_new_place_of_an_accepted_defect_is_new_but_another_order_is_not() {
    let flow = |names: &[&str]| {
        let write =
            |name| format!(r#"<assign name="{name}"><copy><from>1</from><to variable="start"/></copy></assign>"#);
        process(&[], &format!("<flow>{}</flow>", names.iter().map(write).collect::<Vec<_>>().join("\n")))
    };
    let project = Project::with(&[("a.bpel", &flow(&["A", "B"]))]);
    project.run(&["check", ".", "--write-baseline", "baseline.json"]);
    for (names, expected) in [(&["B", "A"][..], &[][..]), (&["A", "B", "C"], &["./a.bpel:8 warning[write-write-race]"])]
    {
        project.write("a.bpel", &flow(names));
        assert_eq!(project.findings(&[".", "--baseline", "baseline.json", "--select", "write-write-race"]), expected);
    }
}

#[test]
fn a_suppression_takes_the_repeats_of_its_defect_but_not_another_part() {
    let read = |part| format!(r#"<assign><copy><from>$order.{part}</from><to variable="start"/></copy></assign>"#);
    let body = ["<!-- bpel-audit: ignore uninitialized-read -->".to_owned() + &read("id"), read("id"), read("sum")];
    let text =
        process(&["order"], &body.join("\n")).replace(r#""order" type="xsd:int""#, r#""order" messageType="p:order""#);
    let wsdl = r#"<definitions targetNamespace="urn:p"><message name="order"><part name="id"/><part name="sum"/></message></definitions>"#;
    let project = Project::with(&[("a.bpel", &text), ("a.wsdl", wsdl)]);
    assert_eq!(project.findings(&[".", "--select", "uninitialized-read"]), ["./a.bpel:8 error[uninitialized-read]"]);
}

#[test]
fn a_merged_finding_is_accepted_or_suppressed_under_either_rule() {
    let cycle = std::fs::read_to_string("rules/standard/sa00072.bpel").unwrap();
    let (project, both) = (Project::with(&[("a.bpel", &cycle)]), "link-cycle,sa00072");
    for (written, checked) in [("sa00072", both), (both, "sa00072")] {
        project.run(&["check", ".", "--select", written, "--write-baseline", "baseline.json"]);
        assert_eq!(project.run(&["check", ".", "--select", checked, "--baseline", "baseline.json"]).status, 0);
    }
    for name in ["standard", "SA00072"] {
        project.write("a.bpel", &cycle.replacen("<process", &format!("<!-- bpel-audit: ignore {name} --><process"), 1));
        assert_eq!(project.run(&["check", ".", "--select", both]).status, 0);
    }
}

#[test]
fn an_excluded_folder_cannot_bring_itself_back() {
    let (config, text) = (("bpel-audit.toml", "exclude = [\"./made\"]"), faulty());
    let project =
        Project::with(&[config, ("made/bpel-audit.toml", "broken"), ("made/a.bpel", &text), ("b.bpel", &text)]);
    assert_eq!(project.findings(&["."]), ["./b.bpel:6 error[uninitialized-read]"]);
}
