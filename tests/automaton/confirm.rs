//! The rules against the automaton.

use serde_json::Value;

use crate::common::{process, run};
use crate::{generate, random, saved};

/// Each finding's severity, rule and confirmation, with its path and line.
fn confirmed(path: &str, options: &[&str]) -> Vec<(Value, String)> {
    let outcome = run(["check", "--confirm", "--format", "json", path].iter().chain(options));
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let findings = |file: &Value| {
        let place = |finding: &Value| format!("{} {}:{}", finding["rule"], file["path"], finding["line"]);
        file["findings"].as_array().unwrap().iter().map(|finding| (finding.clone(), place(finding))).collect::<Vec<_>>()
    };
    report["files"].as_array().unwrap().iter().flat_map(findings).collect()
}

#[test]
fn each_finding_that_the_rules_are_tested_on_is_confirmed_or_untestable() {
    let untestable = "unreadable-import unknown-element invalid-expression undefined-name broken-link \
        undeclared-variable missing-destination impossible-path boolean-path-condition invalid-duration invalid-cast \
        single-node-expected unsupported-reply useless-compensate constant-condition invalid-value incompatible-copy \
        wrong-variable unused-counter invalid-branch-condition optional-source missing-map invalid-map \
        map-impossible-read map-impossible-write map-arguments map-ignores-loop bad-lookup missing-wire \
        contract-mismatch call-cycle mutual-wait missing-callback transaction-timeout rolled-back-message \
        dead-policy invalid-setting hard-coded-secret";
    let untestable: Vec<_> = untestable.split_whitespace().collect();
    for (finding, place) in
        ["corpus", "rules", "tests/cases", "tests/engines"].into_iter().flat_map(|folder| confirmed(folder, &[]))
    {
        let (rule, confirmation) = (finding["rule"].as_str().unwrap(), &finding["confirmation"]);
        let is_never = ["unused-write", "unreachable-activity", "dead-catch", "dead-compensation"].contains(&rule);
        assert_eq!(
            confirmation["outcome"],
            if untestable.contains(&rule) { "not-applicable" } else { "confirmed" },
            "{place}"
        );
        let last = confirmation["trace"].as_array().unwrap().last().map(|moment| moment["event"].as_str().unwrap());
        let expected = match rule {
            _ if is_never || untestable.contains(&rule) => None,
            "uninitialized-read" | "data-cycle" => Some("read"),
            "missing-reply" => Some("left"),
            "link-cycle" | "isolation-deadlock" => Some("stuck"),
            _ if rule.ends_with("race") || rule.ends_with("receive") => Some("ready"),
            _ => Some("faulted"),
        };
        assert_eq!(last, expected, "{place}");
    }
}

#[test]
fn on_random_processes_no_claim_of_never_is_refuted_and_few_others_are() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..random::count(300) {
        std::fs::write(folder.path().join(format!("{seed}.bpel")), generate::process(seed)).unwrap();
    }
    let findings = confirmed(folder.path().to_str().unwrap(), &["--max-states", "20000"]);
    let with = |outcome| findings.iter().filter(move |(finding, _)| finding["confirmation"]["outcome"] == outcome);
    for (finding, place) in with("refuted") {
        println!("{} {place}", finding["severity"]);
        let is_never = finding["confirmation"]["trace"] != serde_json::json!([]);
        assert!(finding["severity"] == "warning" && !is_never, "{place}");
    }
    println!("{} confirmed, {} refuted", with("confirmed").count(), with("refuted").count());
    assert!(with("refuted").count() * 1000 < with("confirmed").count());
}

/// A rule that says this of each activity called Subject.
fn rule_claiming(claim: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::with_suffix(".dl").unwrap();
    let rule = format!(
        r#"#[rule(id = "guess", severity = "warning", message = "a guess", confirm = "{claim}")]
        relation guess(Node);
        guess(n) <-- name(n, "Subject"), role(n, "start");"#
    );
    std::fs::write(&file, rule).unwrap();
    file
}

#[test]
fn a_wrong_claim_of_any_kind_is_refuted() {
    let call = r#"<flow><invoke name="Subject" inputVariable="start" outputVariable="a"/><empty/></flow>"#;
    let take = r#"<flow><receive name="Subject" partnerLink="p" operation="o" variable="a"/><empty/></flow>
        <reply partnerLink="p" operation="o" variable="a"/>"#;
    let answer = r#"<reply name="Subject" partnerLink="client" operation="start" variable="start"/>"#;
    let joined = r#"<flow><links><link name="l"/></links><empty><sources><source linkName="l"/></sources></empty>
        <empty name="Subject"><targets><target linkName="l"/></targets></empty></flow>"#;
    let cases = [
        ("never-runs", call),
        ("never-read", take),
        ("unset-read", call),
        ("read-race", take),
        ("write-race", take),
        ("join-failure", joined),
        ("deadlock", joined),
        ("missing-reply", take),
        ("missing-request", answer),
        ("conflicting-request", take),
        ("correlation-violation", take),
        ("rival-receives", take),
    ];
    for (claim, body) in cases {
        let (file, rule) = (saved(&process(&["a"], body)), rule_claiming(claim));
        let options = ["--rules", rule.path().to_str().unwrap(), "--select", "guess"];
        let confirmation = &confirmed(file.path().to_str().unwrap(), &options)[0].0["confirmation"];
        let has_run = !confirmation["trace"].as_array().unwrap().is_empty();
        assert_eq!(
            (confirmation["outcome"].as_str(), has_run),
            (Some("refuted"), claim.starts_with("never")),
            "{claim}"
        );
    }
}

#[test]
fn nothing_is_confirmed_that_the_engine_never_does() {
    let reply = |name| format!(r#"<reply name="{name}" partnerLink="client" operation="start" variable="start"/>"#);
    let before_an_exit = format!("<flow><sequence>{}<exit/></sequence>{}</flow>", reply("First"), reply("Subject"));
    let call = |name| {
        format!(r#"<invoke name="{name}"><correlations><correlation set="c" initiate="yes"/></correlations></invoke>"#)
    };
    let sets = r#"<correlationSets><correlationSet name="c"/></correlationSets>"#;
    let twice = format!("<scope>{sets}<sequence>{}{}</sequence></scope>", call("First"), call("Subject"));
    for (claim, body, engine) in
        [("missing-request", before_an_exit, "oracle"), ("correlation-violation", twice, "ode")]
    {
        let (file, rule) = (saved(&process(&[], &body)), rule_claiming(claim));
        let outcomes = ["standard", engine].map(|profile| {
            let options = ["--rules", rule.path().to_str().unwrap(), "--select", "guess", "--profile", profile];
            confirmed(file.path().to_str().unwrap(), &options)[0].0["confirmation"]["outcome"].clone()
        });
        assert_eq!(outcomes, ["confirmed", "refuted"], "{claim}");
    }
}

#[test]
fn a_misspelt_claim_is_a_mistake_in_the_rule_file() {
    let outcome = run(["check", "corpus", "--rules", rule_claiming("never-run").path().to_str().unwrap()]);
    assert_eq!((outcome.status, outcome.stderr.contains("use one of never-runs")), (2, true), "{}", outcome.stderr);
}

#[test]
fn every_format_gives_the_outcome() {
    let file = saved(&process(&["a"], r#"<invoke name="Send" inputVariable="a"/>"#));
    let check = |options: &[&str]| run(["check", "--confirm", file.path().to_str().unwrap()].iter().chain(options));
    let text = check(&[]).stdout;
    for expected in [
        "confirmed by a run",
        ":5: Start completed",
        ":6: Send read a, which is unset\n\n",
        "Against the automaton: 1 confirmed.",
    ] {
        assert!(text.contains(expected), "{expected} in {text}");
    }
    assert!(check(&["--format", "short"]).stdout.contains("writes it (confirmed by a run)"));
    let stopped = check(&["--format", "short", "--max-states", "1"]);
    assert_eq!((stopped.status, stopped.stdout.contains("(unknown, as the search reached a limit)")), (1, true));
}

/// Only a third pass can fault while two others run, whose termination handlers then race.
const RACE_OF_THREE: &str = r#"<forEach counterName="i" parallel="yes">
    <startCounterValue>1</startCounterValue><finalCounterValue>3</finalCounterValue><scope>
    <terminationHandler><assign name="Log"><copy><from>1</from><to variable="a"/></copy></assign></terminationHandler>
    <invoke/></scope></forEach>"#;

#[test]
fn a_search_that_the_bound_cuts_short_refutes_nothing() {
    let file = saved(&process(&["a"], RACE_OF_THREE));
    let check = |bound| {
        run(["check", "--confirm", "--select", "write-write-race", "--bound", bound, file.path().to_str().unwrap()])
            .stdout
    };
    assert!(check("2").contains("unknown, as --bound cut the search short"));
    let text = check("3");
    assert!(text.contains("confirmed by a run"), "{text}");
    let ready: Vec<_> =
        text.lines().filter_map(|line| line.strip_suffix(") is ready to write a")?.split_once("Log (pass ")).collect();
    assert!(ready.len() == 2 && ready[0].1 != ready[1].1, "{text}");
}

#[test]
fn a_race_in_a_very_wide_flow_is_confirmed_within_few_states() {
    let write = r#"<assign><copy><from>1</from><to variable="a"/></copy></assign>"#;
    let file = saved(&process(&["a"], &format!("<flow>{}</flow>", write.repeat(200))));
    let findings =
        confirmed(file.path().to_str().unwrap(), &["--max-states", "100", "--select", "write-write-race,unused-write"]);
    assert_eq!(Vec::from_iter(findings.iter().map(|(it, _)| &it["confirmation"]["outcome"])), ["confirmed"; 2]);
}
