//! Functions, parameters and templates, as a rule writer uses them.

mod common;

use common::{Project, process};

/// The tuples of `answer` on a process with the activities `Start` and `Pay`.
fn answers(rules: &str, options: &[&str]) -> Vec<String> {
    let project = Project::with(&[("r.dl", rules), ("p.bpel", &common::faulty())]);
    let outcome = project.run(&[&["facts", "p.bpel", "--rules", "r.dl", "--relation", "answer"], options].concat());
    assert_eq!(outcome.status, 0, "{rules}\n{}", outcome.stderr);
    outcome.stdout.lines().map(|line| line["answer(".len()..line.len() - ");".len()].to_owned()).collect()
}

fn values(kind: &str, cases: &[(&str, Option<&str>)]) {
    let clauses = cases.iter().enumerate().map(|(at, (expression, _))| format!("answer({at}, {expression});\n"));
    let expected = cases.iter().enumerate().filter_map(|(at, (_, value))| Some(format!("{at}, {}", (*value)?)));
    let rules = format!("relation answer(Number, {kind});\n{}", String::from_iter(clauses));
    assert_eq!(answers(&rules, &[]), Vec::from_iter(expected));
}

#[test]
fn arithmetic_is_signed_and_has_no_value_where_it_is_undefined() {
    values(
        "Number",
        &[
            ("2 - 5", Some("-3")),
            ("1 + 2 * -3", Some("-5")),
            ("-(1 + 2)", Some("-3")),
            ("-7 / 2", Some("-3")),
            ("-7 % 2", Some("-1")),
            ("4294967295 + 1", Some("4294967296")),
            ("9223372036854775807 * 2", Some("9223372036854775807")),
            ("1 / 0", None),
            ("1 % 0 + 1", None),
            ("number(\" -12 \")", Some("-12")),
            ("number(\"1.5\")", None),
            ("length(\"née\")", Some("3")),
        ],
    );
    let extremes = "relation n(Number); n(3), n(-20), n(5000000000), n(-1); relation answer(Number, Number);
        answer(least, most) <-- agg least = min(x) in n(x), agg most = max(x) in n(x), if least < 0 && most > 3;";
    assert_eq!(answers(extremes, &[]), ["-20, 5000000000"]);
}

#[test]
fn text_functions_give_what_their_reference_says() {
    values(
        "Text",
        &[
            (r#"concat("a", text(-1), upper("é"))"#, Some(r#""a-1É""#)),
            (r#"lower(trim("  ÀB "))"#, Some(r#""àb""#)),
            (r#"capture("v12.3", r"v(\d+)")"#, Some(r#""12""#)),
            (r#"capture("v12.3", r"\d+\.\d")"#, Some(r#""12.3""#)),
            (r#"capture("none", r"\d")"#, None),
            (r#"concat("a", capture("", "x"))"#, None),
            (r#"replace("a-b-c", "-(.)", "[${1}]")"#, Some(r#""a[b][c]""#)),
        ],
    );
    for (test, names) in [
        (r#"starts_with(t, "St")"#, &["Start"][..]),
        (r#"ends_with(t, "y")"#, &["Pay"]),
        (r#"contains(t, "a")"#, &["Pay", "Start"]),
        (r#"matches(t, "(?i)^p.Y$")"#, &["Pay"]),
        (r#"t in ["P", "Pay"]"#, &["P", "Pay"]),
        ("number(t) != 1", &[]),
    ] {
        let found = answers(&format!("relation answer(Text); answer(t) <-- name(_, t), if {test};"), &[]);
        assert_eq!(found, Vec::from_iter(names.iter().map(|it| format!("{it:?}"))), "{test}");
    }
}

#[test]
fn alternatives_nest_and_keys_tell_types_apart() {
    let nested = r#"relation answer(Text);
        answer(t) <-- name(n, t), (creates_instance(n) | uses(n, _), (if t == "Pay" | if t == "P"));"#;
    assert_eq!(answers(nested, &[]), [r#""Pay""#, r#""Start""#]);
    let keys = r#"relation k(Key); k(key(n, 0)), k(key(0, 0)), k(key(0, 0)) <-- activity(n, "process"), role(n, "start");
        relation answer(Number); answer(c) <-- agg c = count() in k(_);"#;
    assert_eq!(answers(keys, &[]), ["2"]);
}

const LIMIT: &str = r#"param most: Number = 3; param pattern: Text = "^.";
#[rule(id = "long", severity = "warning", message = "`{activity}` has over {most} letters")] relation long(activity: Node);
long(n) <-- role(n, "start"), name(n, t), if length(t) > most && matches(t, pattern);"#;

#[test]
fn a_parameter_is_set_by_a_flag_or_else_by_the_configuration() {
    let project = Project::with(&[("r.dl", LIMIT), ("p.bpel", &common::faulty())]);
    let check = |more: &[&str]| {
        project.run(&[&["check", ".", "--rules", "r.dl", "--select", "long", "--format", "short"], more].concat())
    };
    assert!(check(&[]).stdout.ends_with("`Start` has over 3 letters\n"));
    project.write("bpel-audit.toml", "[param]\nmost = 2");
    assert_eq!(check(&[]).stdout.lines().count(), 2);
    assert_eq!(check(&["--param", "most=-1"]).stdout.lines().count(), 3);
    assert_eq!(check(&["--param", "r.pattern=^P"]).stdout.lines().count(), 1);
    for (setting, cause) in
        [("mots=1", "did you mean `most`?"), ("most=many", "a whole number"), ("pattern=(", "unclosed group")]
    {
        let outcome = check(&["--param", setting]);
        assert!(outcome.status == 2 && outcome.stderr.contains(cause), "{}", outcome.stderr);
    }
}

#[test]
fn a_text_that_grows_without_end_is_stopped() {
    let rules = r#"relation t(Text); t("a"); t(concat(x, x)) <-- t(x);
        #[rule(id = "r", severity = "note", message = "")] relation r(Node); r(n) <-- name(n, x), t(x);"#;
    let outcome =
        Project::with(&[("r.dl", rules), ("p.bpel", &common::faulty())]).run(&["check", ".", "--rules", "r.dl"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("r.dl needs more than the limit"), "{}", outcome.stderr);
}

#[test]
fn each_direction_answers_for_every_node_unless_it_is_asked_for_some() {
    let run = |template: &str, generator: &str, result: &str| {
        let rules = format!(
            r#"use {template}<Text> as a; a.generates(n, "x") <-- name(n, "{generator}"), role(n, "start");
            relation answer(Text); answer(t) <-- {result}, role(n, "start"), name(n, t);"#
        );
        answers(&rules, &[]).join(" ").replace('"', "")
    };
    assert_eq!(run("forward_may", "Start", "a.holds(n, _, _)"), "Pay");
    assert_eq!(run("forward_must", "Start", "a.holds(n, _)"), "Pay");
    assert_eq!(run("forward_must", "Start", "a.fails(n, _, _)"), "P Start");
    assert_eq!(run("backward_may", "Pay", "a.holds(n, _, _)"), "P Start");
    assert_eq!(run("backward_must", "Start", "a.holds(n, _)"), "P");
    // The call can fault, and then it generates nothing.
    assert_eq!(run("backward_must", "Pay", "a.fails(n, _, _)"), "P Pay Start");
}

#[test]
fn a_users_template_is_instantiated_apart_for_each_use_and_test_finds_it() {
    let closure = "template<T>; input relation step(from: T, to: T); pub relation path(from: T, to: T);
        path(a, b) <-- step(a, b); path(a, c) <-- path(a, b), step(b, c);";
    let rule = r#"use closure<Node> as flow; flow.step(a, b) <-- edge(a, b);
        use closure<Number> as count; count.step(1, 2), count.step(2, 3);
        #[rule(id = "loop", severity = "note", message = "")] relation cycle(Node);
        cycle(n) <-- flow.path(n, n), activity(n, "empty"), count.path(1, 3);"#;
    let looping = process(&[], "<while><condition>$start</condition><!-- expect: loop --><empty/></while><empty/>");
    let project = Project::with(&[("own/lib/closure.dl", closure), ("own/loop.dl", rule), ("own/loop.bpel", &looping)]);
    for path in ["own", "own/loop.dl"] {
        assert_eq!(
            project.run(&["test", path]).stdout,
            "ok     loop (fires on 1, quiet on 0)\n1 rule passed, 0 failed.\n"
        );
    }
}

#[test]
fn a_rule_file_of_the_first_release_means_what_it_did() {
    let twice = r#"<assign><copy><from>1</from><to variable="start"/></copy></assign>"#;
    let file = common::audit_bytes(process(&[], twice), &["--rules", "tests/stored/rules-1", "--select", "rewritten"]);
    assert_eq!(Vec::from_iter(file.findings.iter().map(|it| &*it.message)), ["{urn}start has 2 writers"]);
}
