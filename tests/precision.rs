//! Processes with more conditions at once than the analysis follows.

mod common;
mod random;

use std::collections::BTreeSet;

use common::{File, Project, audit, audit_bytes, process};

/// Choices over some shared tests, around reads, writes, requests and replies.
fn tangled(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let (tests, names) = (random.u32(30..40), Vec::from_iter((0..20).map(|it| format!("v{it}"))));
    let choice = |_| {
        let (variable, operation) = (random.u32(..20), random.u32(..4));
        let activity = match random.u32(..10) {
            0..4 => format!("<assign><copy><from>$start</from><to>$v{variable}</to></copy></assign>"),
            4..8 => format!("<wait><for>$v{variable}</for></wait>"),
            8 => format!(r#"<receive partnerLink="client" operation="o{operation}"/>"#),
            _ => format!(r#"<reply partnerLink="client" operation="o{operation}"/>"#),
        };
        format!("<if><condition>$start = {}</condition>{activity}</if>\n", random.u32(..tests))
    };
    process(&Vec::from_iter(names.iter().map(String::as_str)), &(0..200).map(choice).collect::<String>())
}

/// Each place of each finding of the rule, whether or not another rule has been merged with it.
fn places_of(rule: &str, files: &[File]) -> BTreeSet<(String, usize, String)> {
    let findings = files.iter().flat_map(|file| file.of(rule).map(move |finding| (file, finding)));
    let places = findings.flat_map(|(file, it)| it.places().map(move |(place, severity)| (file, place, severity)));
    places.map(|(file, place, severity)| (file.path.clone(), place.line, severity.to_owned())).collect()
}

/// `PROCESSES=200 cargo test --release --test precision` tries more.
#[test]
fn each_rule_finds_the_same_alone_among_others_and_on_either_back_end() {
    let project = Project::with(&[]);
    (0..random::count(2)).for_each(|seed| project.write(&format!("{seed}.bpel"), &tangled(seed)));
    let with = |options: &[&str]| audit(project.path(""), options);
    let (all, interpreted) = (with(&["--preset", "all"]), with(&["--preset", "all", "--interpret"]));
    for (compiled, interpreted) in all.iter().zip(&interpreted) {
        assert!(compiled.lost_precision.is_some() && compiled.lost_precision == interpreted.lost_precision);
        assert_eq!(compiled.findings, interpreted.findings);
    }
    let default = with(&[]);
    for rule in ["uninitialized-read", "unused-write", "missing-reply", "missing-request", "conflicting-request"] {
        let alone = places_of(rule, &with(&["--select", rule]));
        assert!(!alone.is_empty() && alone == places_of(rule, &default), "{rule}");
        let is_restated = all.iter().flat_map(|file| &file.findings).any(|it| it.also.iter().any(|id| id == rule));
        assert!(is_restated || alone == places_of(rule, &all), "{rule}");
    }
}

#[test]
fn the_summary_names_a_process_in_which_precision_was_dropped() {
    let project = Project::with(&[("a.bpel", &tangled(0)), ("b.bpel", &common::faulty())]);
    let summary = project.run(&["check", ".", "--format", "short"]).stderr;
    assert!(
        summary.contains("Dropped precision in 1 process") && summary.contains("  ./a.bpel (from line "),
        "{summary}"
    );
}

#[test]
fn precision_that_is_dropped_in_a_huge_flow_is_reported() {
    let link = r#"<links><link name="l"/></links><empty><sources><source linkName="l"/></sources></empty>
        <empty><targets><target linkName="l"/></targets></empty>"#;
    let call = r#"<invoke partnerLink="partner" operation="ask" outputVariable="flag"/>"#;
    let (write, test) = (
        "<assign><copy><from>$start</from><to>$flag</to></copy></assign>",
        "<if><condition>$flag = 1</condition><empty/></if>",
    );
    for (count, is_lost) in [(10, false), (400, true)] {
        let receives = r#"<receive partnerLink="client" operation="more"/>"#.repeat(4 * count);
        let faults =
            format!("<flow>{link}<sequence>{}</sequence><sequence>{receives}</sequence></flow>", call.repeat(count));
        let tests = format!("<flow><empty/><sequence>{}{}</sequence></flow>", write.repeat(count), test.repeat(count));
        for body in [faults, tests] {
            let file = audit_bytes(process(&["flag"], &body), &["--select", "uninitialized-read"]);
            assert_eq!(file.lost_precision.is_some(), is_lost, "{}", &body[..40]);
        }
    }
}

#[test]
fn many_conditions_lose_nothing_if_few_matter_at_once_or_they_exclude_each_other() {
    let names: Vec<_> = (0..60).map(|it| format!("v{it}")).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let under = |test: usize, activity: String| format!("<if><condition>$start = {test}</condition>{activity}</if>");
    let write = |it| format!("<assign><copy><from>$start</from><to>$v{it}</to></copy></assign>");
    let in_turn: String =
        (0..60).map(|it| under(it, write(it)) + &under(it, format!("<wait><for>$v{it}</for></wait>"))).collect();
    let guarded = format!(
        "<scope><faultHandlers><catchAll><empty/></catchAll></faultHandlers><sequence>{in_turn}</sequence></scope>"
    );

    let each = |element: &str| (0..60).map(|it| element.replace('#', &it.to_string())).collect::<String>();
    let branches =
        each(r#"<onMessage operation="o#"><invoke outputVariable="v0"><source linkName="l#"/></invoke></onMessage>"#);
    let (links, targets) = (each(r#"<link name="l#"/>"#), each(r#"<target linkName="l#"/>"#));
    let merging = format!(
        r#"<flow suppressJoinFailure="yes"><links>{links}</links><pick>{branches}</pick><invoke inputVariable="v0">{targets}</invoke></flow>"#
    );
    for body in [guarded, merging] {
        let file = audit_bytes(process(&names, &body), &["--select", "uninitialized-read"]);
        assert_eq!((file.lost_precision, file.findings.iter().find(|it| it.severity != "note")), (None, None));
    }
}
