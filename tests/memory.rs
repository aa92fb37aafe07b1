//! Runs under a limit on data, as in a small container.
#![cfg(target_os = "linux")]

mod common;

use std::process::Command;

use common::{Outcome, Project, faulty, process};

fn check_within(megabytes: usize, project: &Project, options: &str) -> Outcome {
    let script = format!("ulimit -d {} && exec \"$0\" check . --format short {options}", megabytes << 10);
    let mut shell = Command::new("sh");
    let output =
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_bpel-audit")]).current_dir(project.path("")).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { status: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
}

#[test]
fn eight_jobs_start_in_half_a_gigabyte() {
    let project = Project::with(&[]);
    (0..16).for_each(|number| project.write(&format!("{number}.bpel"), &faulty()));
    let outcome = check_within(512, &project, "--jobs 8");
    assert!(outcome.status == 1 && outcome.stderr.contains("Analysed 16 processes"), "{}", outcome.stderr);
}

#[test]
fn a_process_past_a_limit_is_refused_by_that_limit_and_the_next_is_audited() {
    let literal = format!(
        "<assign><copy><from><literal><p:a>{}</p:a></literal></from></copy></assign>",
        "<a/>".repeat(7_000_000)
    );
    let catches: String = (0..800).map(|it| format!(r#"<catch faultName="p:f{it}"><compensate/></catch>"#)).collect();
    let steps = "<scope><compensationHandler><invoke/></compensationHandler><invoke/></scope>".repeat(800);
    // Outside a flow, the catches would share their calls.
    let saga =
        format!("<flow><scope><faultHandlers>{catches}</faultHandlers><sequence>{steps}</sequence></scope></flow>");
    for (body, options, limit) in [
        (literal, "", "2,000,000 tags and attributes"),
        ("<empty/>".repeat(300_000), "", "200,000 activities"),
        (saga, "", "1,000,000 nodes"),
        (
            r#"<invoke inputVariable="start"/>"#.repeat(5_000),
            "--preset all",
            "10,000,000 tuples in a relation; --ignore paper",
        ),
    ] {
        let project = Project::with(&[("a.bpel", &process(&[], &body)), ("b.bpel", &faulty())]);
        let outcome = check_within(2048, &project, options);
        assert!(outcome.status == 2 && outcome.stderr.contains(&format!("the limit of {limit}")), "{}", outcome.stderr);
        assert!(outcome.stdout.contains("b.bpel:6:1: error[uninitialized-read]"));
    }
}

#[test]
fn the_deepest_input_that_the_limits_allow_fits_the_stack() {
    let nested =
        |open: &str, close: &str| format!("{}<invoke inputVariable=\"price\"/>{}", open.repeat(995), close.repeat(995));
    let copy = |expression: String| format!("<assign><copy><from>{expression}</from><to>$price</to></copy></assign>");
    let bodies = [
        nested("<scope>", "</scope>"),
        nested("<flow>", "</flow>"),
        nested("<forEach>", "</forEach>"),
        nested("<if><condition>$start</condition>", "</if>"),
        format!("<if><condition>$start{}</condition><empty/></if>", " or $start".repeat(2_000)),
        copy("1+".repeat(2_000) + "1"),
        copy("-".repeat(32_000) + "1"),
        copy("$start".to_owned() + &"/a".repeat(16_000)),
    ];
    let project = Project::with(&[]);
    bodies
        .iter()
        .enumerate()
        .for_each(|(index, body)| project.write(&format!("{index}.bpel"), &process(&["price"], body)));
    let outcome = check_within(2048, &project, "--preset all --ignore paper --confirm --max-states 10");
    assert!(outcome.stderr.contains("Analysed 8 processes"), "{}", outcome.stderr);
}
