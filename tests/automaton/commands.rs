//! The output, the exit statuses and the errors of `verify` and `bvm`.

use std::process::Command;

use crate::common::{process, run};
use crate::{saved, verify};

const TRAVEL: &str = "corpus/travel-booking.bpel";

#[test]
fn the_experiment_of_the_paper_comes_out_as_it_does_there() {
    for scope in ["BookFlight", "BookHotel"] {
        let formulas = [
            format!("AG (compensating({scope}) -> EF end)"),
            format!("AG (completed({scope}) -> EF compensating({scope}))"),
        ];
        let results = verify(TRAVEL, &formulas, &[]).results;
        assert_eq!((results[0].holds, results[1].holds), (Some(true), Some(false)));
        assert!(results[1].all("completed").contains(&scope) && results[0].trace.is_empty());
    }
}

#[test]
fn a_counterexample_has_the_names_and_lines_of_the_source() {
    let line = std::fs::read_to_string(TRAVEL).unwrap().lines().position(|it| it.contains("ChargeCard")).unwrap() + 1;
    let verdict = verify(TRAVEL, &[format!("AG !faulted(@{line})")], &[]).results.remove(0);
    let fault = verdict.trace.iter().find(|moment| moment.event == "faulted").unwrap();
    assert_eq!((fault.activity.as_deref(), fault.line), (Some("ChargeCard"), line));
    let text = run(["verify", TRAVEL, "--ctl", "AG !faulted(ChargeCard)"]);
    assert_eq!((text.status, text.stdout.contains(&format!("{TRAVEL}:{line}: ChargeCard faulted\n"))), (1, true));
}

#[test]
fn at_a_limit_the_verdict_is_unknown() {
    assert_eq!(run(["verify", TRAVEL]).status, 0);
    assert_eq!(run(["verify", TRAVEL, "--max-states", "5"]).status, 2);
    let wide = saved(&process(&[], &format!("<flow>{}</flow>", "<empty/>".repeat(14))));
    let passes = r#"<forEach counterName="i" parallel="yes"><startCounterValue>1</startCounterValue>
        <finalCounterValue>$start</finalCounterValue><scope>"#;
    let nested = saved(&process(&[], &format!("{}<empty/>{}", passes.repeat(25), "</scope></forEach>".repeat(25))));
    for (file, option, limit) in
        [(&wide, "--max-states=50", "states"), (&wide, "--max-memory=1", "memory"), (&nested, "--bound=2", "size")]
    {
        let verdict = verify(file, &["AG EF end"], &["--no-reduction", option]).results.remove(0);
        assert_eq!((verdict.holds, verdict.limit.as_deref()), (None, Some(limit)));
    }
}

#[test]
fn a_mistake_in_a_formula_is_explained() {
    let too_deep = "!".repeat(300) + "end";
    for (option, formula, expected) in [
        ("--ctl", "EF completed(ChargeCart)", "there is no activity `ChargeCart`; did you mean `ChargeCard`?"),
        ("--ctl", "EF complete(Pay)", "did you mean `completed`?"),
        ("--ctl", "EF set(booking)", "more than one variable; write booking@37 or booking@57"),
        ("--ctl", "EF compensated(ChargeCard)", "`ChargeCard` is no scope"),
        ("--ctl", "EF link(l)", "there is no link `l`"),
        ("--ctl", "G end", "`G` is LTL"),
        ("--ctl", "end U end", "CTL writes until as"),
        ("--ctl", "AG (end", "expected `)` at the end"),
        ("--ctl", "end end", "expected an operator at `end`"),
        ("--ctl", "", "expected a formula"),
        ("--ctl", &too_deep, "limit of 200 levels"),
        ("--ltl", "F end", "add --checker nusmv"),
    ] {
        let outcome = run(["verify", TRAVEL, option, formula]);
        assert_eq!(
            (outcome.status, &*outcome.stdout, outcome.stderr.contains(expected)),
            (2, "", true),
            "{}",
            outcome.stderr
        );
    }
}

#[test]
fn operators_bind_as_in_nusmv() {
    let formulas = [
        "EF end & !end",
        "FALSE -> FALSE -> FALSE",
        "TRUE | TRUE & FALSE",
        "FALSE -> TRUE <-> FALSE",
        "!(TRUE | TRUE <-> FALSE)",
    ];
    assert!(verify(TRAVEL, &formulas, &[]).results.iter().all(|verdict| verdict.holds == Some(true)));
}

#[test]
fn without_nusmv_it_says_where_to_get_it() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bpel-audit"));
    let output = command.args(["verify", TRAVEL, "--checker", "nusmv"]).env("PATH", "").output().unwrap();
    assert_eq!(
        (output.status.code(), String::from_utf8(output.stderr).unwrap().contains("nusmv.fbk.eu")),
        (Some(2), true)
    );
}

#[test]
fn the_export_has_a_variable_for_each_activity_and_link() {
    let smv =
        run(["bvm", "corpus/employee-onboarding.bpel", "--ctl", "EF end", "--ltl", "G !running(PrintBadge)"]).stdout;
    for expected in [
        "outcome_PrintBadge : {none, completed, skipped, faulted};",
        ": {unset, off, on};",
        "CTLSPEC (EF ended)",
        "LTLSPEC (G (!is_running_PrintBadge))",
    ] {
        assert!(smv.contains(expected), "{expected} in {smv}");
    }
}

const AWKWARD: &str =
    r#"<flow><empty name="a&#10;SPEC FALSE --/ &lt;b&gt;&quot;\N&#xFFFD;é"/><empty name="é"/><empty name="è"/></flow>"#;

#[test]
fn no_name_in_the_export_is_a_keyword() {
    let file = saved(&process(&[], r#"<flow><empty name="next"/><empty name="last"/></flow>"#));
    let smv = run(["bvm", file.path().to_str().unwrap()]).stdout;
    assert!(smv.contains("at_next$") && !smv.contains("at_next ") && !smv.contains("at_last "), "{smv}");
}

#[test]
#[ignore = "needs NuSMV, which .ci/run installs"]
fn nusmv_gives_its_verdict_whatever_an_activity_is_called() {
    let file = saved(&process(&[], r#"<empty name="formula_1"/><empty name="formula#1"/>"#));
    let results =
        verify(&file, &["EF completed(formula_1)", "AG !running(formula#1)"], &["--checker", "nusmv"]).results;
    assert_eq!((results[0].holds, results[1].holds), (Some(true), Some(false)));
}

#[test]
fn names_stay_text_in_each_format() {
    let file = saved(&process(&[], AWKWARD));
    let export = |format| run(["bvm", file.path().to_str().unwrap(), "--format", format]).stdout;
    assert!(export("smv").lines().all(|line| !line.split("--").next().unwrap().contains("SPEC FALSE")));
    assert!(export("dot").contains(r#"a\\nSPEC FALSE --/ <b>\"\\N"#));
    let picture = export("svg");
    let picture = roxmltree::Document::parse(&picture).unwrap();
    assert!(picture.descendants().any(|it| it.text().is_some_and(|text| text.contains("<b>\""))));
}

#[test]
#[ignore = "needs NuSMV, which .ci/run installs"]
fn nusmv_reads_the_export_and_its_traces_map_to_the_source() {
    let awkward = saved(&process(&[], AWKWARD));
    for path in [TRAVEL, awkward.path().to_str().unwrap()] {
        let model = saved(&run(["bvm", path]).stdout);
        let output = String::from_utf8(Command::new("NuSMV").arg(model.path()).output().unwrap().stdout).unwrap();
        assert!(output.contains("is true") && !output.contains("is false"), "{output}");
    }
    let options = ["--checker", "nusmv", "--ltl", "G !compensated(BookHotel)"];
    let results = verify(TRAVEL, &["AG !faulted(ChargeCard)"], &options).results;
    assert!(results[0].all("faulted").contains(&"ChargeCard") && results[1].all("compensated").contains(&"BookHotel"));
}
