//! Loaded rules, and the commands for those who write them.

mod common;

use std::fs;

use common::{Outcome, audit, process, run};
use serde_json::{Value, json};

const SHARED_RESPONSE: &str = r#"/// Two calls that can run at once put their responses in one variable.
#[rule(id = "shared-response", severity = "warning", message = "two calls write their response to `{1}`")]
relation shared_response(Node, Var, Node);
shared_response(a, v, b) <-- concurrent(a, b), def(a, v), activity(a, "invoke"), def(b, v), activity(b, "invoke"), if a <= b;"#;

const TWO_CALLS: &str = r#"<flow>
<invoke name="Left" outputVariable="x"/>
<invoke name="Right" outputVariable="x"/></flow>"#;

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Folder(tempfile::tempdir().unwrap());
        for (name, text) in files {
            fs::create_dir_all(folder.0.path().join(name).parent().unwrap()).unwrap();
            fs::write(folder.path(name), text).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    /// In the command, `./NAME` is a file of this folder.
    fn run(&self, command: &str) -> Outcome {
        run(command.split(' ').map(|word| word.strip_prefix("./").map_or(word.to_owned(), |name| self.path(name))))
    }
}

fn rule(body: &str) -> String {
    format!("#[rule(id = \"mine\", severity = \"warning\", message = \"found\")] relation found(Node);\n{body}")
}

#[test]
fn a_loaded_rule_runs_beside_the_preset_however_its_file_is_saved() {
    for text in [SHARED_RESPONSE.to_owned(), format!("\u{feff}{}", SHARED_RESPONSE.replace('\n', "\r\n"))] {
        let folder = Folder::with(&[("r.dl", &text), ("p.bpel", &process(&["x"], TWO_CALLS))]);
        let file = audit(folder.path("p.bpel"), &["--rules", &folder.path("r.dl")]).remove(0);
        let finding = file.of("shared-response").next().unwrap();
        assert_eq!(
            (finding.message.as_str(), finding.place.activity.as_deref()),
            ("two calls write their response to `x`", Some("Left"))
        );
        assert_eq!(
            (finding.related[0].place.activity.as_deref(), file.of("write-write-race").count()),
            (Some("Right"), 1)
        );
    }
}

#[test]
fn a_loaded_rule_replaces_its_namesake_and_may_use_a_library_of_its_own() {
    let replacement = rule("found(n) <-- call(n);").replace("mine", "write-write-race");
    let library = r#"pub relation call(Node); call(n) <-- name(n, "Right"), role(n, "start");"#;
    let folder = Folder::with(&[
        ("r/race.dl", &replacement),
        ("r/lib/calls.dl", library),
        ("p.bpel", &process(&["x"], TWO_CALLS)),
    ]);
    let file = audit(folder.path("p.bpel"), &["--rules", &folder.path("r")]).remove(0);
    assert_eq!(file.of("write-write-race").map(|it| it.message.as_str()).collect::<Vec<_>>(), ["found"]);
}

#[test]
fn aggregates_negation_and_recursion_work_when_loaded() {
    let text = r#"relation path(Node, Node);
        path(a, b) <-- edge(a, b);
        path(a, c) <-- path(a, b), path(b, c);
        #[rule(id = "summary", severity = "note", message = "{0} {1} {2} {3}")]
        relation summary(Node, Var, Number, Node);
        summary(first, v, count, last) <-- variable_name(v, "x"), agg count = count() in def(_, v),
            agg first = min(n) in def(n, v), agg last = max(n) in def(n, v), !path(first, last), !path(last, last);"#;
    let folder = Folder::with(&[("r.dl", text), ("p.bpel", &process(&["x"], TWO_CALLS))]);
    let file = audit(folder.path("p.bpel"), &["--rules", &folder.path("r.dl"), "--select", "summary"]).remove(0);
    assert_eq!(file.findings[0].message, "Left x 2 Right");
}

#[test]
fn a_mistake_in_a_rule_file_is_shown_with_a_suggestion_and_is_never_clean() {
    for (text, expected) in [
        (rule("found(n) <-- activty(n, _);"), ["r.dl:2:14", "did you mean `activity`?"]),
        (rule("found(n) <-- def(n);"), ["found(n) <-- def(n);", "it is def(node: Node, variable: Var)"]),
        (rule("found(n) <-- def(m, _);"), ["`n` is unbound", "bind it in one"]),
        (rule("found(n) <-- def(n, _), !found(n);"), ["unstratified", "r.dl:2"]),
        (rule("found(n) <-- vertex(n);"), ["unknown relation `vertex`", "r.dl:2"]),
        (rule(""), ["no rule derives `found`", "r.dl:1"]),
        (rule(&format!("found(n) <-- def(n, _), if {};", "(".repeat(50_000))), ["limit of 1000 tokens", "r.dl:2"]),
        ("relation lone(Node); lone(n) <-- def(n, _);".to_owned(), ["there is no rule here", "#[rule("]),
    ] {
        let outcome = Folder::with(&[("r.dl", &text)]).run("check --rules ./r.dl corpus/travel-booking.bpel");
        assert_eq!((outcome.status, outcome.stdout.as_str()), (2, ""), "{text}");
        assert!(expected.iter().all(|part| outcome.stderr.contains(part)), "{}", outcome.stderr);
    }
    assert_eq!(run(["check", "--rules", "missing.dl", "corpus"]).status, 2);
}

#[test]
fn a_rule_that_derives_too_much_is_stopped_by_name() {
    let text = rule(
        "relation all(Node, Node, Node, Node); all(a, b, c, d) <-- role(a, _), role(b, _), role(c, _), role(d, _); found(n) <-- all(n, _, _, _);",
    );
    let outcome = Folder::with(&[("r.dl", &text)]).run("check --rules ./r.dl corpus/travel-booking.bpel");
    assert!(
        outcome.status == 2
            && outcome.stderr.contains("r.dl:2: stopped `all`, which derives more than the limit of 2000000 tuples")
    );
}

#[test]
fn why_goes_down_to_facts_for_loaded_and_built_in_rules() {
    let folder = Folder::with(&[("r.dl", SHARED_RESPONSE), ("p.bpel", &process(&["x"], TWO_CALLS))]);
    let loaded = folder.run("why ./p.bpel shared-response --rules ./r.dl");
    for line in [
        "shared_response(Left/response@7, x, Right/response@8)  [",
        "├ def(Left/response@7, x)  [fact]",
        "concurrent(Left/response@7, ",
    ] {
        assert!(loaded.stdout.contains(line), "no {line:?} in {}", loaded.stdout);
    }
    let built_in = run(["why", "corpus/invoice-matching.bpel", "uninitialized-read"]);
    for line in [
        "finds_unset(PreparePosting/copy@",
        "[rules/lib/unset_reads.dl:",
        "steps folded]",
        "no excused(",
        "entry(InvoiceMatching@",
    ] {
        assert!(built_in.stdout.contains(line), "no {line:?} in {}", built_in.stdout);
    }
    assert_eq!(
        (loaded.status, built_in.status, run(["why", "corpus/travel-booking.bpel", "link-cycle"]).status),
        (1, 1, 0)
    );
}

#[test]
fn why_folds_a_long_chain() {
    let text = rule(
        r#"relation after(Node); after(n) <-- name(n, "Start"); after(b) <-- after(a), edge(a, b); found(n) <-- after(n), name(n, "Last");"#,
    );
    let body = format!("{}<empty name=\"Last\"/>", "<empty/>".repeat(300));
    let shown = Folder::with(&[("r.dl", &text), ("p.bpel", &process(&[], &body))])
        .run("why ./p.bpel mine --rules ./r.dl")
        .stdout;
    assert!(
        shown.contains("… 299 steps folded")
            && shown.contains(r#"name(Start@5, "Start")  [fact]"#)
            && shown.lines().count() < 15,
        "{shown}"
    );
}

#[test]
fn test_reports_each_missed_and_each_unexpected_finding() {
    let with = |body: &str| {
        Folder::with(&[("r.dl", SHARED_RESPONSE), ("shared-response.bpel", &process(&["x"], body))]).run("test ./r.dl")
    };
    let marked = |id: &str, name: &str| {
        TWO_CALLS.replace(&format!("<invoke name=\"{name}"), &format!("<!-- expect: {id} --><invoke name=\"{name}"))
    };
    assert_eq!(with(&marked("shared-response", "Left")).status, 0);
    for (body, problem) in [
        (TWO_CALLS.to_owned(), "shared-response.bpel:7: unexpected warning[shared-response]"),
        (marked("shared-response", "Right"), "shared-response.bpel:8: expected a finding of shared-response"),
        (marked("shared-response error", "Left"), "expected error of shared-response"),
        (marked("shared-responce", "Left"), "did you mean `shared-response`?"),
    ] {
        let outcome = with(&body);
        assert!(outcome.status == 1 && outcome.stdout.contains(problem), "{}", outcome.stdout);
    }
    assert_eq!(with("<broken").status, 2);
    assert_eq!(Folder::with(&[("r.dl", SHARED_RESPONSE)]).run("test ./r.dl").status, 1);
    let quiet_only = Folder::with(&[("r.dl", SHARED_RESPONSE), ("shared-response.bpel", &process(&[], "<empty/>"))]);
    assert_eq!((quiet_only.run("test ./r.dl").status, quiet_only.run("test --strict ./r.dl").status), (0, 1));
}

#[test]
fn facts_shows_any_derived_relation() {
    let folder = Folder::with(&[("r.dl", SHARED_RESPONSE), ("p.bpel", &process(&["x"], TWO_CALLS))]);
    assert!(
        folder
            .run("facts ./p.bpel --rules ./r.dl --relation shared_response")
            .stdout
            .starts_with("shared_response(Left@7#")
    );
    assert!(folder.run("facts ./p.bpel --relation write-write-race.racing").stdout.starts_with("racing(Left@7#"));
    assert!(
        folder
            .run("facts ./p.bpel --relation racing")
            .stderr
            .contains("read-write-race.racing, write-write-race.racing")
    );
    let statuses = run(["facts", "corpus/mortgage-loan.bpel", "--relation", "link_can_be"]).stdout;
    assert!(
        statuses.contains("(scored#0, 1)") && !statuses.contains("(scored#0, 0)") && statuses.contains("(clear#2, 0)")
    );
}

#[test]
fn compare_pairs_findings_and_counts_them_by_rule_and_property() {
    let isolated = r#"<flow><scope isolated="yes"><invoke name="=Ä" outputVariable="y"/></scope>
        <scope isolated="yes"><invoke outputVariable="y"/></scope></flow>"#;
    let folder = Folder::with(&[("a.bpel", &process(&["x"], TWO_CALLS)), ("b.bpel", &process(&["y"], isolated))]);
    let compared = |format: &str| {
        folder.run(&format!("compare ./ --left write-write-race --right examples/order-race.dl --format {format}"))
    };
    let report: Value = serde_json::from_str(&compared("json").stdout).unwrap();
    assert_eq!(report["rules"]["order-race"], json!({"both": 1, "only_left": 0, "only_right": 1}));
    assert_eq!(report["properties"]["def-use-consistent"], json!({"both": 1, "only_left": 0, "only_right": 1}));
    assert_eq!(
        (&report["findings"][1]["side"], &report["findings"][1]["right"]["variable"]),
        (&json!("right"), &json!("y"))
    );
    assert!(compared("text").stdout.contains("Only right (examples/order-race.dl): 1 finding\n"));

    let rows: Vec<_> =
        csv::Reader::from_reader(compared("csv").stdout.as_bytes()).records().map(Result::unwrap).collect();
    assert_eq!((&rows[1][2], &rows[1][7], rows.len()), ("right", "'=Ä", 7));
    assert!(compared("csv").stdout.starts_with("\u{feff}kind,name,side,"));
    assert_eq!(run(["compare", "corpus", "--left", "default", "--right", "papr"]).status, 2);
}

#[test]
fn the_default_preset_finds_every_planted_defect_and_no_twin() {
    let folder = Folder::with(&[]);
    let legacy = r#"<process xmlns="http://schemas.xmlsoap.org/ws/2003/03/business-process/" xmlns:bpelx="http://schemas.oracle.com/bpel/extension">
        <variables><variable name="in"/></variables><sequence><receive variable="in" createInstance="yes"/><empty/></sequence></process>"#;
    fs::write(folder.path("legacy.bpel"), legacy).unwrap();
    for hosts in ["corpus", "./legacy.bpel"] {
        let outcome = folder.run(&format!("experiment {hosts} --seed 7 --out ./out"));
        let results: Value =
            serde_json::from_str(&fs::read_to_string(folder.path("out/results.json")).unwrap()).unwrap();
        let instances = results["instances"].as_array().unwrap();
        assert_eq!((outcome.status, instances.len()), (0, 2 * 49));
        for instance in instances {
            let planted = instance["planted"].as_array().unwrap();
            let mut broken: Vec<_> = planted.iter().map(|it| it["property"].clone()).collect();
            broken.retain(|_| instance["is_sound"] == false);
            assert_eq!(instance["failing"][0], json!(broken), "{instance}");
            assert!(planted.iter().all(|it| it["is_reported"][0] != instance["is_sound"]), "{instance}");
        }
        assert!(fs::read_to_string(folder.path("out/time.svg")).unwrap().contains("<circle"));
    }
}
