//! Configuration, what is left out, and suppressions, in a project of their own.

mod common;

use std::process::Command;

use common::{Project, faulty, process, unset_read};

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
    assert_eq!(["generated/a.bpel", "out/b.bpel"].map(|file| project.findings(&[file]).len()), [1, 1]);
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
        ("ignore unused-suppression", Some("only `--ignore`")),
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
fn the_note_on_idle_comments_is_explained_ignored_and_raised_like_any_rule() {
    let project = Project::with(&[("a.bpel", &process(&[], "<!-- bpel-audit: ignore link-cycle --><empty/>"))]);
    assert!(project.run(&["rules", "unused-suppression"]).stdout.contains("suppresses nothing"));
    project.write("bpel-audit.toml", "[severity]\nunused-suppression = \"error\"");
    let raised = project.run(&["check", "a.bpel"]);
    assert!(raised.status == 1 && raised.stdout.contains("error[unused-suppression]"), "{}", raised.stderr);
    assert_eq!(project.run(&["check", "a.bpel", "--ignore", "unused-suppression"]).status, 0);
}

#[test]
fn an_excluded_folder_cannot_bring_itself_back() {
    let (config, text) = (("bpel-audit.toml", "exclude = [\"./made\"]"), faulty());
    let project =
        Project::with(&[config, ("made/bpel-audit.toml", "broken"), ("made/a.bpel", &text), ("b.bpel", &text)]);
    assert_eq!(project.findings(&["."]), ["./b.bpel:6 error[uninitialized-read]"]);
}

#[test]
fn a_comment_covers_only_what_lies_in_its_element() {
    let ignore = "<!-- bpel-audit: ignore uninitialized-read -->";
    let [pay, tip] = ["Pay", "Tip"].map(|name| unset_read(name, "price"));
    let choice = |outer, first, second| {
        process(
            &["price"],
            &format!("{outer}<if><condition>$start</condition>{first}{pay}\n<else>{second}{tip}</else></if>"),
        )
    };
    for (text, expected) in [
        (choice("", ignore, ""), &["a.bpel:7 error[uninitialized-read]"][..]),
        (choice("", "", ignore), &["a.bpel:6 error[uninitialized-read]"]),
        (choice("", ignore, ignore), &[]),
        (choice(ignore, "", ""), &[]),
    ] {
        let project = Project::with(&[("a.bpel", &text)]);
        assert_eq!(project.findings(&["a.bpel"]), expected);
        assert!(project.run(&["check", "a.bpel"]).stdout.contains("Suppressed 1 finding"));
    }
}

#[test]
fn the_summary_says_what_was_left_out_and_why() {
    let (config, text) = (("bpel-audit.toml", "exclude = [\"made/\"]"), faulty());
    let files = ["made/a.bpel", "out/b.bpel", "out/c.bpel", "d.bpel"].map(|path| (path, text.as_str()));
    let project = Project::with(&[&files[..], &[config, (".gitignore", "out/")]].concat());
    let summary = project.run(&["check", "."]).stdout;
    assert!(summary.contains("Left out 2 files that a .gitignore matches (./out/b.bpel and 1 more)."), "{summary}");
    assert!(summary.contains("Left out 1 file that `exclude` in the configuration matches (./made/a.bpel)."));
    let json: serde_json::Value =
        serde_json::from_str(&project.run(&["check", ".", "--format", "json"]).stdout).unwrap();
    assert_eq!(json["left_out"][2], serde_json::json!({"path": "./made/a.bpel", "reason": "exclude"}));
    assert!(project.run(&["check", ".", "--format", "sarif"]).stdout.contains("left out, as a file that a .gitignore"));
    assert!(project.run(&["check", "made/a.bpel", "--force-exclude"]).stdout.contains("Left out 1 file"));
    assert!(
        project.run(&["compare", ".", "--left", "default", "--right", "paper"]).stderr.contains("Left out 2 files")
    );
}

#[test]
fn a_process_that_git_tracks_is_audited_whatever_gitignore_says() {
    let project =
        Project::with(&[(".gitignore", "out/"), ("out/added.bpel", &faulty()), ("out/stray.bpel", &faulty())]);
    for words in [&["init", "--quiet"][..], &["add", "--force", "out/added.bpel"]] {
        let mut git = Command::new("git");
        git.args(words).current_dir(project.path("")).env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
        // The tool needs Git only in a checkout, and so does this test.
        let Ok(status) = git.status() else { return };
        assert!(status.success());
    }
    assert_eq!(project.findings(&["."]), ["./out/added.bpel:6 error[uninitialized-read]"]);
    assert!(project.run(&["check", "."]).stdout.contains("Left out 1 file"));
}

#[test]
fn the_summary_names_the_profiles() {
    let for_oracle = faulty().replace("xmlns:p=", r#"xmlns:bpelx="http://schemas.oracle.com/bpel/extension" xmlns:p="#);
    let project = Project::with(&[("a.bpel", &faulty()), ("b.bpel", &faulty()), ("c.bpel", &for_oracle)]);
    assert!(project.run(&["check", "."]).stdout.contains("\nProfiles: oracle for 1, standard for 2.\n"));
    assert!(project.run(&["check", "c.bpel"]).stdout.contains("\nProfile: oracle.\n"));
}
