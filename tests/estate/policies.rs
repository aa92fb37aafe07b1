//! What fault policies change for the rules on a process.

use crate::common::Project;
use crate::{composite, process, wire};

/// Its call is on line 5, and its catch on line 4.
const BODY: &str = r#"<receive partnerLink="client" operation="ask" createInstance="yes"/>
<scope><faultHandlers><catch faultName="bpelx:remoteFault"><empty/></catch></faultHandlers>
<invoke partnerLink="depot" operation="weigh" outputVariable="v"/></scope>
<reply partnerLink="client" operation="ask"/>"#;

fn findings(binding: &str, condition: &str, action: &str) -> Vec<String> {
    let policies = format!(
        r#"<faultPolicies xmlns:bpelx="http://schemas.oracle.com/bpel/extension"><faultPolicy id="Usual"><Conditions>
<faultName name="bpelx:remoteFault"><condition>{condition}<action ref="retry"/></condition></faultName></Conditions>
<Actions><Action id="retry"><retry><retryFailureAction ref="last"/></retry></Action><Action id="last"><{action}/></Action></Actions>
</faultPolicy></faultPolicies>"#
    );
    let project = Project::with(&[
        ("P.bpel", &process("P", BODY)),
        (
            "composite.xml",
            &composite("C", &["P"], &format!("<reference name=\"Depots\"/>{}", wire("P/depot", "Depots"))),
        ),
        ("fault-policies.xml", &policies),
        ("fault-bindings.xml", &format!("<faultPolicyBindings>{binding}</faultPolicyBindings>")),
    ]);
    let arguments = ["P.bpel", "--select", "dead-catch,missing-reply", "--min-severity", "note"];
    project.findings(&arguments).iter().map(|it| it.replace("P.bpel:", "")).collect()
}

#[test]
fn a_policy_takes_a_fault_before_any_catch_unless_it_rethrows() {
    let all = r#"<composite faultPolicy="Usual"/>"#;
    assert_eq!(findings(all, "", "rethrowFault"), [""; 0]);
    assert_eq!(findings(all, "", "abort"), ["4 warning[dead-catch]", "5 warning[missing-reply]"]);
    assert_eq!(findings(all, "", "humanIntervention"), ["5 note[missing-reply]"]);
    assert_eq!(findings(all, "<test>$fault.code = 1</test>", "abort"), ["5 warning[missing-reply]"]);
}

#[test]
fn a_policy_holds_only_where_it_is_bound() {
    for (level, name, count) in
        [("reference", "Depots", 2), ("reference", "Other", 0), ("component", "P", 2), ("service", "P", 0)]
    {
        let binding = format!(r#"<{level} faultPolicy="Usual"><name>{name}</name></{level}>"#);
        assert_eq!(findings(&binding, "", "abort").len(), count, "{binding}");
    }
}

#[test]
fn actions_that_lead_to_each_other_in_a_circle_may_let_the_fault_through() {
    let found = findings(r#"<composite faultPolicy="Usual"/>"#, "", r#"javaAction defaultAction="retry""#);
    assert!(found.iter().all(|it| !it.contains("dead-catch")), "{found:?}");
}
