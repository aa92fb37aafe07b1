//! What a baseline accepts, and what writing one keeps.

mod common;

use std::fs;

use common::{Project, faulty, process, unset_read};

const WRITE: [&str; 2] = ["--write-baseline", "baseline.json"];
const READ: [&str; 2] = ["--baseline", "baseline.json"];

/// What the command says of the file.
fn write(project: &Project, words: &[&str]) -> String {
    project.run(&[&["check"], words, &WRITE].concat()).stderr
}

fn new_findings(project: &Project, words: &[&str]) -> Vec<String> {
    project.findings(&[words, &READ].concat())
}

/// What users have stored must keep its meaning, so the files in `tests/stored` never change.
#[test]
fn a_baseline_of_version_1_is_read_and_its_entries_survive_a_rewrite() {
    let stored = fs::read_to_string("tests/stored/baseline-1.json").unwrap();
    let project = Project::with(&[("a.bpel", &faulty()), ("baseline.json", &stored)]);
    assert_eq!(new_findings(&project, &[".", "--min-severity", "note"]), [""; 0]);
    assert!(write(&project, &["."]).contains("0 added, 2 kept, 0 dropped"));
    assert_eq!(project.read("baseline.json").replace(",\n        \"process\": \"P\"", ""), stored);
}

#[test]
fn a_stored_project_stays_accepted_as_it_is_and_after_a_renaming() {
    let project = Project::with(&[]);
    for name in ["Order.bpel", "baseline.json", "bpel-audit.toml", "house.dl"] {
        project.write(name, &fs::read_to_string(format!("tests/stored/project-1/{name}")).unwrap());
    }
    // One entry accepts a request that two ways leave unanswered, and each of those is a finding.
    let entries = project.read("baseline.json").matches("\"rule\"").count() + 1;
    let outcome = project.run(&["check", "."]);
    assert!(
        outcome.status == 0 && outcome.stdout.contains(&format!("Accepted {entries} findings")),
        "{}",
        outcome.stdout
    );
    project.write("Sale.bpel", &project.read("Order.bpel").replace("\"Order\"", "\"Sale\""));
    fs::remove_file(project.path("Order.bpel")).unwrap();
    assert_eq!(project.findings(&["."]), [""; 0]);
}

#[test]
fn writing_keeps_the_processes_and_rules_that_were_not_in_the_run() {
    let project = Project::with(&[("a.bpel", &faulty()), ("old/b.bpel", &faulty())]);
    assert!(write(&project, &["."]).contains("Wrote 4 findings to baseline.json: 4 added, 0 kept, 0 dropped."));
    let whole = project.read("baseline.json");
    for words in [
        &["a.bpel"][..],
        &["old"],
        &[".", "--select", "unused-write"],
        &[".", "--preset", "paper", "--ignore", "paper-def-use"],
    ] {
        assert!(write(&project, words).contains("0 added, 4 kept, 0 dropped"), "{words:?}");
        assert_eq!(project.read("baseline.json"), whole, "{words:?}");
    }
    common::run_in(&project.path("old"), ["check", ".", "--write-baseline", "../baseline.json"]);
    assert_eq!(project.read("baseline.json"), whole);
}

#[test]
fn writing_drops_what_is_fixed_and_what_is_gone() {
    let project = Project::with(&[("a.bpel", &faulty()), ("b.bpel", &faulty()), ("c.bpel", &faulty())]);
    write(&project, &["."]);
    fs::remove_file(project.path("b.bpel")).unwrap();
    project.write("a.bpel", &process(&["tip"], &unset_read("Tip", "tip")));
    assert!(write(&project, &["a.bpel"]).contains("1 added, 3 kept, 3 dropped"));
    let written = project.read("baseline.json");
    assert!(written.contains("c.bpel") && !written.contains("b.bpel"));
}

#[test]
fn nothing_is_written_after_a_bad_argument() {
    let project = Project::with(&[("a.bpel", &faulty()), ("empty/notes.txt", "notes")]);
    write(&project, &["."]);
    let before = project.read("baseline.json");
    project.write("b.bpel", &faulty());
    for bad in ["typo", "empty", "empty/notes.txt"] {
        for file in ["baseline.json", "new.json"] {
            assert_eq!(project.run(&["check", "b.bpel", bad, "--write-baseline", file]).status, 2);
        }
        assert_eq!((project.read("baseline.json"), project.path("new.json").exists()), (before.clone(), false));
    }
}

#[test]
fn a_renamed_process_stays_accepted_but_a_copy_of_it_or_a_stranger_is_new() {
    let renamed = faulty().replace(r#"name="P""#, r#"name="Q""#);
    for (path, text) in [("b.bpel", &faulty()), ("a.bpel", &renamed), ("new/q.bpel", &renamed)] {
        let project = Project::with(&[("a.bpel", &faulty())]);
        write(&project, &["."]);
        fs::remove_file(project.path("a.bpel")).unwrap();
        project.write(path, text);
        project.write("z-copy.bpel", text);
        project.write("0-stranger.bpel", &process(&["tip"], &unset_read("Tip", "tip")));
        let files: Vec<_> = new_findings(&project, &["."]).iter().map(|it| it[2..3].to_owned()).collect();
        assert_eq!(files, ["0", "z"], "{path}");
        assert!(write(&project, &[path]).contains("0 added, 2 kept, 0 dropped"), "{path}");
    }
}

#[test]
fn each_further_way_to_miss_a_reply_is_new() {
    let reply = r#"<reply partnerLink="client" operation="start" variable="start"/>"#;
    let leave = |test: u32| format!("<if><condition>$start = {test}</condition><exit/></if>\n");
    let swallow = format!(
        "<scope>\n<faultHandlers><catchAll><empty/></catchAll></faultHandlers><sequence><invoke/>{reply}</sequence></scope>"
    );
    let in_a_loop = format!("<while><condition>$start > 5</condition>{reply}</while>");
    for (body, expected) in [
        (format!("<empty/>\n{}{reply}", leave(1)), None),
        (format!("{}{}{reply}", leave(1), leave(2)), Some(7)),
        (format!("{}{swallow}", leave(1)), Some(8)),
        (format!("{}{in_a_loop}", leave(1)), Some(5)),
    ] {
        let project = Project::with(&[("a.bpel", &process(&[], &(leave(1) + reply)))]);
        write(&project, &["."]);
        project.write("a.bpel", &process(&[], &body));
        let expected = expected.map(|line| format!("./a.bpel:{line} warning[missing-reply]"));
        assert_eq!(new_findings(&project, &[".", "--select", "missing-reply"]), Vec::from_iter(expected.clone()));
        let confirmed = project.run(&["check", ".", "--select", "missing-reply", "--confirm", READ[0], READ[1]]).stdout;
        assert_eq!(confirmed.contains("confirmed by a run"), expected.is_some());
        assert!(!confirmed.contains(":6: <exit> left"), "{confirmed}");
    }
}

#[test]
fn another_unset_part_at_an_accepted_read_is_new() {
    let sending = |part: &str| {
        let fill = |part: &str| format!("<assign><copy><from>1</from><to>$order.{part}</to></copy></assign>");
        let body = part.split(' ').map(fill).collect::<String>() + &unset_read("Send", "order");
        process(&["order"], &body).replace(r#""order" type="xsd:int""#, r#""order" messageType="p:order""#)
    };
    let wsdl = r#"<definitions targetNamespace="urn:p"><message name="order">
        <part name="id"/><part name="sum"/><part name="tax"/></message></definitions>"#;
    let project = Project::with(&[("a.bpel", &sending("id sum")), ("a.wsdl", wsdl)]);
    write(&project, &["."]);
    project.write("a.bpel", &sending("id"));
    let outcome = project.run(&["check", ".", "--format", "short", READ[0], READ[1]]);
    assert!(outcome.status == 1 && outcome.stdout.contains("`order.sum` is read before"), "{}", outcome.stdout);
}

#[test]
fn a_merged_finding_hides_no_new_place_and_keeps_both_rules() {
    let flow = |sources: usize| {
        let source = |name| format!("<empty name=\"S{name}\"><sources><source linkName=\"l\"/></sources></empty>\n");
        let target = r#"<empty><targets><target linkName="l"/></targets></empty>"#;
        process(
            &[],
            &format!(
                "<flow><links><link name=\"l\"/></links>{target}{}</flow>",
                (0..sources).map(source).collect::<String>()
            ),
        )
    };
    let (project, both) = (Project::with(&[("a.bpel", &flow(2))]), [".", "--select", "broken-link,sa00066"]);
    write(&project, &both);
    write(&project, &[".", "--select", "broken-link"]);
    assert_eq!(new_findings(&project, &[".", "--select", "sa00066"]), [""; 0]);
    write(&project, &[".", "--select", "sa00066"]);
    project.write("a.bpel", &flow(3));
    assert_eq!(new_findings(&project, &both), ["./a.bpel:8 error[broken-link, sa00066]"]);
}

#[test]
fn a_closed_pipe_does_not_keep_the_baseline_from_being_written() {
    let files: Vec<_> = (0..200).map(|number| (format!("{number}.bpel"), "<process")).collect();
    let project = Project::with(&[("z.bpel", &faulty())]);
    files.iter().for_each(|(path, text)| project.write(path, text));
    let (_, writer) = std::io::pipe().map(|(reader, writer)| (drop(reader), writer)).unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_bpel-audit"));
    command.args(["check", ".", "--format", "github"]).args(WRITE).current_dir(project.path("")).stdout(writer);
    command.output().unwrap();
    assert!(project.read("baseline.json").contains("z.bpel"));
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

#[test]
fn a_finding_that_has_become_more_severe_is_new() {
    let stored = fs::read_to_string("tests/stored/baseline-1.json").unwrap().replace("error", "warning");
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
fn a_merged_finding_is_accepted_or_suppressed_under_either_rule() {
    let cycle = fs::read_to_string("rules/standard/sa00072.bpel").unwrap();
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
