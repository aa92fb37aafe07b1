//! `verify` must not say "true" for want of having looked.

use crate::common::{process, run};
use crate::{DEFAULT_CHECKS, saved, verify};

const CYCLE: &str = r#"<flow><links><link name="l"/></links><sequence>
    <empty name="Waiter"><targets><target linkName="l"/></targets></empty>
    <empty><sources><source linkName="l"/></sources></empty></sequence></flow>"#;
const SET_X: &str = r#"<assign><copy><from>1</from><to variable="x"/></copy></assign>"#;
const CALL: &str = r#"<bpelx:call name="Call" target="p:Sub"/>"#;

fn with_subprocess(routine: &str, body: &str) -> String {
    let declaration = format!(r#"<bpelx:inlineSubProcess name="Sub">{routine}</bpelx:inlineSubProcess><variables>"#);
    let namespace = r#"xmlns:bpelx="http://schemas.oracle.com/bpel/extension" xmlns:p="#;
    process(&["x"], body).replacen("<variables>", &declaration, 1).replace("xmlns:p=", namespace)
}

fn verdicts(text: &str, formulas: &[&str]) -> Vec<Option<bool>> {
    verify(saved(text), formulas, &[]).results.iter().map(|verdict| verdict.holds).collect()
}

#[test]
fn a_cycle_in_a_subprocess_deadlocks_its_caller() {
    let verdict = verify(saved(&with_subprocess(CYCLE, CALL)), DEFAULT_CHECKS, &[]).results.remove(0);
    assert_eq!((verdict.holds, verdict.all("stuck")), (Some(false), vec!["Waiter"]));
}

#[test]
fn a_subprocess_reads_and_writes_the_variables_of_its_caller() {
    let reads = r#"<wait name="Reader"><for>$x</for></wait>"#;
    let formulas = ["AG (completed(Call) -> set(x))", "EF faulted(Reader)"];
    assert_eq!(verdicts(&with_subprocess(SET_X, &format!("{CALL}{reads}")), &formulas), [Some(true), Some(false)]);
    assert_eq!(verdicts(&with_subprocess(reads, CALL), &formulas[1..]), [Some(true)]);

    let test = |name| format!(r#"<if><condition>$x = 1</condition><empty name="{name}"/></if>"#);
    let body = format!(r#"<receive variable="x"/>{}{CALL}{}"#, test("Before"), test("After"));
    let disagree = ["EF (end & completed(After) & !completed(Before))"];
    assert_eq!(verdicts(&with_subprocess(r#"<receive variable="x"/>"#, &body), &disagree), [Some(true)]);
    assert_eq!(verdicts(&with_subprocess(reads, &body), &disagree), [Some(false)]);
}

#[test]
fn recursion_is_followed_to_the_bound() {
    let again = r#"<if><condition>random()</condition><bpelx:call target="p:Sub"/></if>"#;
    let verdict = verify(saved(&with_subprocess(again, CALL)), DEFAULT_CHECKS, &[]).results.remove(0);
    assert_eq!((verdict.holds, verdict.rests_on_bound), (Some(true), true));
}

fn with_unknown_order() -> [String; 5] {
    [
        process(&[], &CYCLE.replace("flow>", "Flow>")),
        process(&[], &CYCLE.replace("targets>", "Targets>")),
        process(&[], &format!(r#"<x:try xmlns:x="urn:x"><x:body>{CYCLE}</x:body></x:try>"#)),
        process(&[], &format!("<scope><FaultHandlers><catchAll>{CYCLE}</catchAll></FaultHandlers><invoke/></scope>")),
        with_subprocess("<empty/>", &CALL.replace("Sub", "Elsewhere")),
    ]
}

#[test]
fn code_that_orders_activities_in_an_unknown_way_leaves_the_verdict_unknown() {
    for text in with_unknown_order() {
        let file = saved(&text);
        let verdict = verify(&file, DEFAULT_CHECKS, &[]).results.remove(0);
        assert_eq!((verdict.holds, verdict.limit.as_deref()), (None, Some("not-understood")), "{text}");
        let outcome = run(["verify", file.path().to_str().unwrap()]);
        assert!(outcome.status == 2 && outcome.stdout.contains("Did not understand"), "{}", outcome.stdout);
    }
}

#[test]
#[ignore = "needs NuSMV, which .ci/run installs"]
fn nusmv_leaves_it_unknown_too() {
    for text in with_unknown_order() {
        assert_eq!(verify(saved(&text), &["AG !deadlock"], &["--checker", "nusmv"]).results[0].holds, None);
    }
}

#[test]
fn unknown_code_leaves_alone_the_verdicts_that_it_cannot_change() {
    let misspelt = "<Flow><empty/></Flow>";
    assert_eq!(verdicts(&process(&[], &format!("<exit/>{misspelt}")), DEFAULT_CHECKS), [Some(true); 3]);
    let either = format!("<if><condition>$start</condition>{CYCLE}<else>{misspelt}</else></if>");
    assert_eq!(verdicts(&process(&[], &either), &["AG !deadlock"]), [Some(false)]);

    let step = r#"<x:log name="Log" xmlns:x="urn:x" variable="x"/>"#;
    assert_eq!(verdicts(&process(&["x"], step), DEFAULT_CHECKS), [Some(true); 3]);
    assert_eq!(verdicts(&process(&["x"], step), &["AG (completed(Log) -> set(x))", "EF faulted(Log)"]), [None; 2]);
    let guarded = format!("<scope><faultHandlers><catchAll>{CYCLE}</catchAll></faultHandlers>{step}</scope>");
    assert_eq!(verdicts(&process(&["x"], &guarded), &["AG !deadlock"]), [None]);
}

#[test]
fn a_process_in_which_every_run_faults_fails_a_default_check() {
    let faulting = process(&["x"], &format!(r#"<wait name="Reader"><for>$x</for></wait>{CYCLE}"#));
    let giving_up =
        faulting.replacen("<sequence>", "<faultHandlers><catchAll><exit/></catchAll></faultHandlers><sequence>", 1);
    for text in [faulting, giving_up] {
        let verdict = verify(saved(&text), DEFAULT_CHECKS, &[]).results.remove(2);
        assert_eq!((&*verdict.formula, verdict.holds), ("EF success", Some(false)));
        assert!(verdict.all("faulted").contains(&"Reader"));
    }
    assert_eq!(verdicts(&process(&[], "<exit/>"), &["EF success"]), [Some(true)]);
}
