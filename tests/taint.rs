//! Taint by field, with the rule `examples/secret-in-log.dl`.

mod common;

use common::{Project, process, run};

fn copy(from: &str, to: &str) -> String {
    format!("<assign><copy><from>{from}</from><to>{to}</to></copy></assign>")
}

/// Whether a password of `$start` is in `$out` after the body.
fn leaks(body: &str) -> bool {
    let import =
        r#"<import namespace="urn:example" location="shop.wsdl" importType="http://schemas.xmlsoap.org/wsdl/"/>"#;
    let text = process(
        &["a", "b", "out"],
        &format!(r#"{body}<invoke partnerLink="log" operation="write" inputVariable="out"/>"#),
    )
    .replace(r#""start" type="xsd:int""#, r#""start" messageType="p:order""#)
    .replace("xsd:int", "xsd:anyType")
    .replace(r#"xmlns:p="urn:p""#, r#"xmlns:p="urn:example" xmlns:bpelx="http://schemas.oracle.com/bpel/extension""#)
    .replace("<variables>", &format!("{import}<variables>"));
    let project = Project::with(&[("p.bpel", &text), ("shop.wsdl", include_str!("../examples/shop.wsdl"))]);
    let options = ["--rules", "examples/secret-in-log.dl", "--select", "secret-in-log"];
    let file = common::audit(project.path("p.bpel"), &options).remove(0);
    assert_eq!(file.error, None);
    !file.findings.is_empty()
}

#[test]
fn a_field_keeps_its_place_in_copies_of_what_is_around_it() {
    let nested = copy("$start.body", "$a/p:x/p:y") + &copy("$a", "$b/p:z");
    for (from, is_leak) in [
        ("$b", true),
        ("$b/p:z/p:x/p:y/p:login", true),
        ("$b/p:z/p:x/p:y/p:login/p:password", true),
        ("$b/p:z/p:x/p:y/p:login/p:user", false),
        ("$b/p:z/p:x/p:y/p:item", false),
        ("$b/p:z/p:other", false),
        ("$b//p:password", true),
        ("string($b/p:z)", true),
    ] {
        assert_eq!(leaks(&(nested.clone() + &copy(from, "$out"))), is_leak, "{from}");
    }
}

#[test]
fn only_a_write_that_surely_replaces_the_field_cleans_it() {
    let (take, blank) = (copy("$start.body/p:login", "$a"), copy("'*'", "$a/p:password"));
    for (between, is_leak) in [
        (blank.clone(), false),
        (copy("'*'", "$a"), false),
        (copy("'*'", "$a/p:user"), true),
        (copy("'*'", "$a/p:password[1]"), true),
        (format!("<if><condition>$b</condition>{blank}</if>"), true),
        (format!("<flow>{blank}<empty/></flow>"), false),
        (
            format!(
                "<scope><faultHandlers><catchAll><empty/></catchAll></faultHandlers><sequence><invoke/>{blank}</sequence></scope>"
            ),
            true,
        ),
    ] {
        assert_eq!(leaks(&format!("{take}{between}{}", copy("$a", "$out"))), is_leak, "{between}");
    }
}

#[test]
fn a_sanitiser_cleans_only_its_own_arguments() {
    for (from, is_leak) in [
        ("p:mask($start.body/p:login)", false),
        ("concat(p:mask($start.body/p:login), $start.body/p:login/p:user)", false),
        ("concat(p:mask($start.body/p:login), $start.body/p:login/p:password)", true),
    ] {
        assert_eq!(leaks(&copy(from, "$out")), is_leak, "{from}");
    }
}

#[test]
fn data_is_followed_round_a_loop_and_into_an_appended_element() {
    let repeat = |body: String| format!("<while><condition>$b</condition><sequence>{body}</sequence></while>");
    assert!(leaks(&repeat(copy("$a", "$out") + &copy("$start.body", "$a"))));
    assert!(leaks(&(copy("$start.body", "$out") + &repeat(copy("$out", "$out/p:again")))));
    let append = "<assign><bpelx:append><bpelx:from>$start.body/p:login</bpelx:from><bpelx:to>$a</bpelx:to></bpelx:append></assign>";
    assert!(leaks(&(append.to_owned() + &copy("$a/p:login", "$out"))));
    assert!(!leaks(&(append.to_owned() + &copy("$a/p:other", "$out"))));
}

#[test]
fn sarif_has_the_path_as_a_code_flow() {
    let rule = ["--rules", "examples/secret-in-log.dl", "--select", "secret-in-log"];
    let outcome = run([&["check", "examples/secret-in-log.bpel", "--format", "sarif"], &rule[..]].concat());
    let report: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    let steps = report["runs"][0]["results"][0]["codeFlows"][0]["threadFlows"][0]["locations"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(steps.iter().map(|step| step["location"]["message"]["text"].as_str().unwrap())),
        [
            "1. it comes in here, in `in`",
            "2. it goes from `in.body/login` to `login`",
            "3. it goes from `login` to `entry/detail`",
            "4. it arrives here, in `entry`"
        ]
    );
}

#[test]
fn a_compensation_handler_does_not_see_what_its_own_scope_has_wiped() {
    let log = r#"<invoke partnerLink="log" operation="write" inputVariable="a"/>"#;
    let (take, blank) = (copy("$start.body/p:login", "$a"), copy("'*'", "$a/p:password"));
    let scope = |body: &str| format!("<scope><compensationHandler>{log}</compensationHandler>{body}</scope>");
    let wiped = scope(&format!("<sequence>{take}{blank}</sequence>"));
    assert!(!leaks(&format!("<flow>{wiped}<invoke/></flow>")));
    assert!(leaks(&format!("<flow>{}<invoke/></flow>", scope(&take))));
    assert!(leaks(&format!("<flow>{wiped}<invoke/>{take}</flow>")));
}
