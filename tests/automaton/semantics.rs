//! What the automaton can and cannot do. Each case is a process, and formulas with their truth.

use crate::common::process;
use crate::{DEFAULT_CHECKS, Verdict, saved, verify};

/// Expands a shorthand: `[A]` is an empty activity, `[A?]` a call that may fault, and `[A!]` a throw.
/// `[undo A]` is a compensation handler, and `[stop A]` a termination handler, around `[A]`.
fn expanded(body: &str) -> String {
    let mut pieces = body.split(['[', ']']);
    let mut text = pieces.next().unwrap().to_owned();
    while let (Some(short), Some(rest)) = (pieces.next(), pieces.next()) {
        let (handler, name) = short.split_once(' ').unwrap_or(("", short));
        let activity = match name.split_at(name.trim_end_matches(['?', '!']).len()) {
            (name, "?") => format!(r#"<invoke name="{name}"/>"#),
            (name, "!") => format!(r#"<throw name="{name}" faultName="p:failed"/>"#),
            (name, _) => format!(r#"<empty name="{name}"/>"#),
        };
        text += &match handler {
            "undo" => format!("<compensationHandler>{activity}</compensationHandler>"),
            "stop" => format!("<terminationHandler>{activity}</terminationHandler>"),
            "catch" => format!("<faultHandlers><catchAll>{activity}</catchAll></faultHandlers>"),
            _ => activity,
        };
        text += rest;
    }
    process(&["x", "y"], &text)
}

#[track_caller]
fn check(body: &str, true_ones: &[&str], false_ones: &[&str]) {
    let (file, formulas) = (saved(&expanded(body)), [true_ones, false_ones].concat());
    for options in [&[][..], &["--no-reduction"]] {
        for (index, verdict) in verify(&file, &formulas, options).results.iter().enumerate() {
            assert_eq!(verdict.holds, Some(index < true_ones.len()), "{}", verdict.formula);
        }
    }
}

fn verdict(body: &str, formula: &str, options: &[&str]) -> Verdict {
    verify(saved(&expanded(body)), &[formula], options).results.remove(0)
}

fn defaults(body: &str) -> Vec<bool> {
    verify(saved(&expanded(body)), DEFAULT_CHECKS, &[]).results.iter().map(|it| it.holds.unwrap()).collect()
}

const WRITE_X: &str = r#"<assign name="WriteX"><copy><from>1</from><to variable="x"/></copy></assign>"#;

#[test]
fn an_activity_runs_and_then_has_an_outcome() {
    check(
        "[A?][B]",
        &["AF running(A)", "AG (completed(A) -> AF completed(B))", "AG (faulted(A) -> end)", "AG (end -> AX end)"],
        &["AF completed(A)", "EF (running(A) & running(B))", "EF (running(A) & completed(A))", "EF faulted(B)"],
    );
}

#[test]
fn a_read_of_an_unset_variable_faults_and_undoes_its_assign() {
    let copy = r#"<assign name="Copy"><copy><from>1</from><to variable="y"/></copy><copy><from>$x</from><to variable="y"/></copy></assign>"#;
    check(
        &format!("<if><condition>$start</condition>{WRITE_X}</if>{copy}"),
        &["EF faulted(Copy)", "AG (faulted(Copy) -> !set(x) & !set(y))", "AG (set(x) -> AF set(y))"],
        &["AF set(y)"],
    );
}

#[test]
fn equal_conditions_agree_until_their_variable_is_written() {
    let test = |operator, name| format!("<if><condition>$x {operator} 1</condition>[{name}]</if>");
    let (first, second) = (test("=", "A"), test("!=", "B"));
    let both = "EF (completed(A) & completed(B))";
    let start = r#"<receive variable="x"/>"#;
    check(&format!("{start}{first}{second}"), &["AF (completed(A) | completed(B))"], &[both]);
    check(&format!(r#"{start}{first}<receive variable="x"/>{second}"#), &[both], &[]);
}

#[test]
fn a_dead_path_is_skipped_or_fails_its_join() {
    let flow = |suppresses| {
        format!(
            r#"<flow suppressJoinFailure="{suppresses}"><links><link name="l"/><link name="m"/></links>
            <if><condition>$start</condition><empty name="A"><sources><source linkName="l"/></sources></empty></if>
            <empty name="B"><targets><target linkName="l"/></targets><sources><source linkName="m"/></sources></empty>
            <empty name="C"><targets><target linkName="m"/></targets></empty></flow>[After]"#
        )
    };
    let ordered = "AG (running(B) -> completed(A) & link(l))";
    check(&flow("yes"), &[ordered, "EF skipped(C)", "AG (skipped(C) -> skipped(B))", "AF completed(After)"], &[]);
    check(&flow("no"), &[ordered, "EF faulted(B)"], &["EF skipped(B)", "EF (faulted(B) & completed(After))"]);
}

#[test]
fn a_catch_makes_the_links_out_of_its_scope_false() {
    check(
        r#"<flow suppressJoinFailure="yes"><links><link name="l"/></links>
        <scope name="S">[catch Handle]<invoke name="A"><sources><source linkName="l"/></sources></invoke></scope>
        <empty name="B"><targets><target linkName="l"/></targets></empty></flow>"#,
        &["AG !deadlock", "AG (end -> (faulted(S) <-> skipped(B)))", "AG (faulted(S) -> completed(Handle))"],
        &[],
    );
}

#[test]
fn a_fault_stops_the_other_branches_and_then_their_termination_handlers_run_inside_out() {
    check(
        r#"<scope>[catch Handle]<flow><scope name="Outer">[stop Second]<scope>[stop First!]<sequence>[A][B]</sequence></scope>
        </scope>[Fail!]</flow></scope>"#,
        &[
            "AG (faulted(Fail) & !completed(B) -> AG !completed(B))",
            "AG (running(Handle) -> !running(Outer))",
            "AG (faulted(First) -> AF completed(Second))",
            "AG (running(Second) -> AG !running(First))",
            "AF completed(Handle)",
            "EF completed(Outer)",
        ],
        &["EF (completed(Outer) & completed(Second))", "EF faulted(Outer)"],
    );
}

#[test]
fn a_fault_handler_is_left_to_finish_but_nothing_after_it_runs() {
    check(
        "<flow><sequence><scope>[catch Handle][stop Never][A!]</scope>[After]</sequence>[Fail!]</flow>",
        &["AG (running(Handle) -> AF completed(Handle))", "AG (running(Handle) & faulted(Fail) -> AG !running(After))"],
        &["EF (faulted(A) & running(Never))"],
    );
}

#[test]
fn an_exit_runs_no_handler() {
    check(
        r#"<flow><scope>[stop Never][A]</scope><exit name="E"/></flow>"#,
        &["AG (completed(E) <-> end)"],
        &["EF running(Never)"],
    );
}

#[test]
fn completed_scopes_are_compensated_in_reverse_order_by_the_default_handlers() {
    let body = r#"<scope name="Both"><flow><scope name="A">[undo UndoA][DoA]</scope><scope name="B">[undo UndoB][DoB]</scope>
        </flow></scope><scope name="C">[undo UndoC][DoC?]</scope>[Fail!]"#;
    check(
        body,
        &[
            "AF (compensated(A) & compensated(B) & compensated(Both))",
            "AG (compensating(A) -> compensating(Both) & (completed(C) -> compensated(C)))",
            "AG (completed(A) & !completed(B) -> AG (compensating(A) -> compensated(B)))",
            "AG (completed(B) & !completed(A) -> AG (compensating(B) -> compensated(A)))",
        ],
        &["EF (faulted(C) & compensating(C))"],
    );
}

#[test]
fn an_explicit_handler_compensates_only_what_it_says_and_only_once() {
    let body = r#"<scope><faultHandlers><catchAll><sequence><compensateScope target="A"/>
        <compensateScope name="Again" target="A"/></sequence></catchAll></faultHandlers>
        <sequence><scope name="A">[undo UndoA][DoA]</scope><scope name="B">[undo UndoB][DoB]</scope>[Fail!]</sequence></scope>"#;
    check(body, &["AF compensated(A)", "AF completed(Again)"], &["EF (running(Again) & compensating(A))"]);
    assert_eq!(defaults(body), [true, true, true, true, true, true, false]);
}

#[test]
fn a_fault_in_a_compensation_handler_reaches_its_caller() {
    let body = r#"<scope name="A">[undo UndoA][DoA]</scope><scope name="B">[undo UndoB!][DoB]</scope>[Fail!]"#;
    assert_eq!(defaults(body), [true, true, false, true, false, false, true]);
}

#[test]
fn a_terminated_scope_compensates_its_children() {
    check(
        r#"<scope>[catch Handle]<flow><scope name="S"><sequence><scope name="A">[undo UndoA][DoA]</scope>[B]</sequence></scope>
        [Fail!]</flow></scope>"#,
        &["AG (running(Handle) -> (compensated(A) <-> completed(A) & !completed(S)))", "EF compensated(A)"],
        &[],
    );
}

#[test]
fn each_pass_of_a_loop_is_compensated_up_to_the_bound() {
    let body = r#"<forEach counterName="i" parallel="no"><startCounterValue>1</startCounterValue>
        <finalCounterValue>3</finalCounterValue><scope name="Pass">[undo Undo][Do]</scope></forEach>[Fail!]"#;
    let exact = verdict(body, "AG !end", &["--bound", "3"]);
    assert_eq!((exact.all("compensated"), exact.rests_on_bound), (vec!["Pass"; 3], false));
    let bounded = verdict(body, "AG !end", &[]);
    assert_eq!((bounded.all("compensated"), bounded.rests_on_bound), (vec!["Pass"; 2], true));
    assert!(!verdict(body, "AG !completed(Do)", &[]).rests_on_bound);
}

#[test]
fn event_handlers_overlap_and_their_scope_waits_for_them() {
    let body = r#"<scope name="S"><eventHandlers><onEvent partnerLink="p" operation="o"><scope><sequence>[A][B]</sequence></scope>
        </onEvent></eventHandlers>[Body]</scope>"#;
    let overlap = "EF (running(A) & running(B))";
    check(
        body,
        &[overlap, "EF (completed(Body) & running(A))", "AG EF end", "EG !running(A)"],
        &["EF (completed(S) & running(B))", "AF end"],
    );
    let alone = verdict(body, overlap, &["--bound", "1"]);
    assert_eq!((alone.holds, alone.rests_on_bound), (Some(false), true));
}

#[test]
fn a_completion_condition_terminates_the_other_passes() {
    check(
        r#"<forEach name="F" counterName="i" parallel="yes"><startCounterValue>1</startCounterValue>
        <finalCounterValue>2</finalCounterValue><completionCondition><branches>1</branches></completionCondition>
        <scope>[stop Stopped][A]</scope></forEach>"#,
        &["AF completed(F)", "EF completed(Stopped)"],
        &["AF completed(Stopped)"],
    );
}

#[test]
fn isolated_scopes_take_turns_and_hold_back_their_links() {
    let scopes = |isolated| {
        format!(
            r#"<flow><links><link name="l"/></links><scope name="S" isolated="{isolated}"><sequence>
            <empty><sources><source linkName="l"/></sources></empty>[A?]</sequence></scope>
            <scope name="T" isolated="{isolated}">[B]</scope><empty><targets><target linkName="l"/></targets></empty></flow>"#
        )
    };
    let early = ["EF (running(S) & running(T))", "EF (link(l) & running(A))"];
    check(&scopes("no"), &early, &[]);
    check(
        &scopes("yes"),
        &["AG !deadlock", "EF (completed(T) & running(S))", "EF (completed(S) & running(T))"],
        &early,
    );
}

#[test]
fn a_cycle_of_links_deadlocks_and_a_loop_without_an_end_does_not() {
    let cycle = r#"<flow><links><link name="l"/></links><sequence><empty name="A"><targets><target linkName="l"/></targets></empty>
        <empty><sources><source linkName="l"/></sources></empty></sequence></flow>"#;
    assert_eq!(defaults(cycle), [false, false, false]);
    assert_eq!(verdict(cycle, "AG !deadlock", &[]).all("stuck"), ["A"]);

    let endless = "<while><condition>true()</condition>[A]</while>";
    assert_eq!(defaults(endless), [true, false, false]);
    let lasso = verdict(endless, "AF end", &[]);
    assert!(lasso.trace[lasso.repeats_from.unwrap()..].iter().any(|it| it.activity.as_deref() == Some("A")));
}

#[test]
fn without_the_reduction_a_counterexample_to_an_invariant_is_shortest() {
    let body = "<flow><sequence>[A][B][C]</sequence><sequence>[D][E]</sequence></flow>";
    assert_eq!(verdict(body, "AG !completed(E)", &["--no-reduction"]).all("completed"), ["Start", "D", "E"]);
}

#[test]
fn independent_branches_that_can_fault_cost_states_in_proportion() {
    let branch = |number| {
        format!("<sequence>{}</sequence>", (0..5).map(|step| format!("[a{number}_{step}?]")).collect::<String>())
    };
    let report = verify(
        saved(&expanded(&format!("<flow>{}</flow>", (0..20).map(branch).collect::<String>()))),
        DEFAULT_CHECKS,
        &[],
    );
    assert!(report.results.iter().all(|it| it.holds == Some(true)) && report.states < Some(1000), "{report:?}");
}
