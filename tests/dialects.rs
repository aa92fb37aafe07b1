//! What each vendor's extensions and each expression language read and write.

mod common;

use std::collections::BTreeSet;
use std::fs;

use common::{File, audit, audit_bytes, process, run};
use serde_json::Value;

const ORACLE: &str = r#"xmlns:x="http://schemas.oracle.com/bpel/extension""#;
const IBM: &str = r#"xmlns:x="http://www.ibm.com/xmlns/prod/websphere/business-process/6.0.0/""#;
const OPEN_ESB: &str = r#"xmlns:x="http://www.sun.com/wsbpel/2.0/process/executable/SUNExtension/Trace""#;
const PEOPLE: &str = r#"xmlns:x="http://docs.oasis-open.org/ns/bpel4people/bpel4people/200803""#;
const E4X: &str = r#"xmlns:x="http://ode.apache.org/extensions/e4x""#;
const WSO2: &str = r#"xmlns:x="http://wso2.org/bps/extensions/propertyReader""#;

fn in_dialect(dialect: &str, body: &str) -> String {
    process(&["a", "b", "c"], body).replacen("<process ", &format!("<process {dialect} "), 1)
}

/// Each row has a body, then the places that it reads and writes. All of it must be understood.
fn assert_accesses(dialect: &str, rows: &[(&str, &str, &str)]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("p.bpel");
    for &(body, reads, writes) in rows {
        fs::write(&path, in_dialect(dialect, body)).unwrap();
        let graph: Value =
            serde_json::from_str(&run(["graph", "--format", "json", path.to_str().unwrap()]).stdout).unwrap();
        let all = |key: &str| {
            let nodes = graph["nodes"].as_array().unwrap().iter().filter(|node| node["name"] != "Start");
            let places: BTreeSet<_> =
                nodes.flat_map(|node| node[key].as_array().unwrap()).map(|it| it.as_str().unwrap()).collect();
            Vec::from_iter(places).join(" ")
        };
        assert_eq!((all("reads").as_str(), all("writes").as_str()), (reads, writes), "{body}");
        assert_eq!(audit(&path, &[])[0].not_understood, [], "{body}");
    }
}

fn loud(file: &File) -> Vec<(&str, &str)> {
    let loud = file.findings.iter().filter(|finding| finding.severity != "note");
    loud.map(|finding| (finding.rule.as_str(), finding.variable.as_deref().unwrap_or_default())).collect()
}

#[test]
fn oracle_operations_change_their_destination() {
    let wrapped =
        |operation: &str| format!("<assign><extensionAssignOperation>{operation}</extensionAssignOperation></assign>");
    let append = wrapped("<x:append><x:from>$a/item</x:from><x:to>$b/list</x:to></x:append>");
    let insert = wrapped(
        "<x:insertBefore><x:from><x:literal>$c</x:literal></x:from><x:to>$b/list/item[$a]</x:to></x:insertBefore>",
    );
    assert_accesses(
        ORACLE,
        &[
            (&append, "a/item", "b/list"),
            (&insert, "a", "b/list b/list/item[…]"),
            (
                r#"<assign><x:copyList><x:from variable="a"/><x:to variable="b" query="/root/item"/></x:copyList></assign>"#,
                "a",
                "b/item",
            ),
            ("<assign><x:remove><x:target>$b/old</x:target></x:remove></assign>", "", "b/old"),
        ],
    );
}

#[test]
fn oracle_properties_and_headers_follow_their_message() {
    assert_accesses(
        ORACLE,
        &[
            (
                r#"<invoke><x:toProperties><x:toProperty name="c" variable="a"/><x:toProperty>$b</x:toProperty></x:toProperties></invoke>"#,
                "a b",
                "",
            ),
            (
                r#"<invoke><x:inputProperty name="c" expression="$a"/><x:fromProperties><x:fromProperty variable="b"/></x:fromProperties></invoke>"#,
                "a",
                "b",
            ),
            (r#"<receive x:headerVariable="a b"><x:property name="p" variable="c"/></receive>"#, "", "a b c"),
            (r#"<invoke x:inputHeaderVariable="a" x:outputHeaderVariable="b"/>"#, "a", "b"),
            (r#"<invoke x:inputHeaderVariable="a,b"/>"#, "a b", ""),
            (
                r#"<reply x:headerVariable="a"><x:annotation><x:property name="p" variable="b"/></x:annotation></reply>"#,
                "a",
                "",
            ),
        ],
    );
}

#[test]
fn oracle_activities_give_up_their_variables() {
    let java = r#"<x:exec language="java">// setVariableData("c", 0);
        setVariableData("b", "", "/root/id", "a \"quoted\" word, " + f(1, 2));</x:exec>"#;
    assert_accesses(
        ORACLE,
        &[
            (java, "", "b/id"),
            (r#"<extensionActivity><x:exec>Object o = getVariableData("a");</x:exec></extensionActivity>"#, "a", "a"),
            (r#"<x:exec import="a.b.c"/><x:signal label="a"/><x:receiveSignal/><x:dehydrate/>"#, "", ""),
            (r#"<x:bindEntity variable="b"><x:key keyname="id">$a</x:key></x:bindEntity>"#, "a", "b"),
            (r#"<x:flowN N="$a" indexVariable="b"><wait for="$b"/></x:flowN>"#, "a b", "b"),
            (
                r#"<extensionActivity><x:call target="p:other"><x:param name="c" copyByValue="yes">$a</x:param>
            <x:param name="c" copyByValue="no" variable="b"/></x:call></extensionActivity>"#,
                "a b",
                "b",
            ),
            (
                r#"<empty x:skipCondition="$a = 1"/><sequence><x:skipCondition>$b</x:skipCondition><empty/></sequence>"#,
                "a b",
                "",
            ),
        ],
    );
}

#[test]
fn other_vendors_give_up_their_variables() {
    assert_accesses(
        IBM,
        &[
            (
                r#"<invoke><x:input><x:parameter name="c" variable="a"/></x:input><x:output><x:parameter variable="b"/></x:output></invoke>"#,
                "a",
                "b",
            ),
            (r#"<reply variable="a" x:counterVariableId="1"/>"#, "a", ""),
            ("<invoke><x:script><x:javaCode>/* c */ a.setInt(1);</x:javaCode></x:script></invoke>", "a", "a"),
        ],
    );
    assert_accesses(
        OPEN_ESB,
        &[
            (r#"<empty><x:trace><x:log location="onStart"><from variable="a"/></x:log></x:trace></empty>"#, "a", ""),
            (
                r#"<assign><extensionAssignOperation><x:Expression inputVars="c=a" outputVars="b=c"/></extensionAssignOperation></assign>"#,
                "a",
                "b",
            ),
            (
                r#"<assign><copy><from>1</from><to variable="a" x:nmProperty="header"/></copy></assign>"#,
                "",
                "a.(header)",
            ),
        ],
    );
    assert_accesses(
        PEOPLE,
        &[(
            r#"<extensionActivity><x:peopleActivity inputVariable="a" outputVariable="b"/></extensionActivity>"#,
            "a",
            "b",
        )],
    );
    assert_accesses(
        E4X,
        &[(
            "<assign><extensionAssignOperation><x:snippet>a += 'b c';</x:snippet></extensionAssignOperation></assign>",
            "a",
            "a",
        )],
    );
    assert_accesses(
        WSO2,
        &[
            (
                r#"<extensionActivity><x:readProperties><property><to variable="a"/></property></x:readProperties></extensionActivity>"#,
                "",
                "a",
            ),
            ("<extensionActivity><x:publish/></extensionActivity>", "a b c start", ""),
        ],
    );
}

#[test]
fn other_languages_give_up_their_variables() {
    let copy = |language: &str, from: &str| {
        format!(
            r#"<assign><copy><from expressionLanguage="{language}">{from}</from><to variable="c"/></copy></assign>"#
        )
    };
    assert_accesses(
        "",
        &[
            (&copy("urn:oasis:names:tc:wsbpel:2.0:sublang:xpath2.0", "if ($a) then '$b' else $ode:pid"), "a", "c"),
            (&copy("urn:oasis:names:tc:wsbpel:2.0:sublang:xquery1.0", "for $b in $a (: $c :) return $b"), "a", "c"),
            (&copy("javascript", "process.a.total // b"), "a", "c"),
            (
                &copy(
                    "http://www.ibm.com/xmlns/prod/websphere/business-process/expression-lang/java/6.0.0/",
                    "return a != null;",
                ),
                "a",
                "c",
            ),
        ],
    );
}

#[test]
fn a_replay_makes_what_its_handler_writes_readable() {
    let body = r#"<scope name="Retry"><faultHandlers><catchAll><sequence>
        <assign><copy><from>$a + 1</from><to variable="a"/></copy></assign>
        <extensionActivity><x:replay scope="Retry"/></extensionActivity>
        </sequence></catchAll></faultHandlers><invoke/></scope>"#;
    let body = format!(r#"<assign><copy><from>0</from><to variable="a"/></copy></assign>{body}"#);
    assert_eq!(loud(&audit_bytes(in_dialect(ORACLE, &body), &[])), []);
}

#[test]
fn a_subprocess_is_audited_once_and_shares_only_what_it_names() {
    let subprocess = r#"<x:inlineSubProcess name="Fill">
        <variables><variable name="passed" type="xsd:int"/><variable name="own" type="xsd:int"/></variables>
        <assign><copy><from>$passed + $own</from><to variable="a"/></copy></assign></x:inlineSubProcess><sequence>"#;
    let call =
        r#"<extensionActivity><x:call target="Fill"><x:param name="passed">1</x:param></x:call></extensionActivity>"#;
    let text =
        in_dialect(ORACLE, &format!(r#"{call}{call}<wait for="$a + $b"/>"#)).replacen("<sequence>", subprocess, 1);
    assert_eq!(loud(&audit_bytes(text, &[])), [("uninitialized-read", "own"), ("uninitialized-read", "b")]);
}

#[test]
fn a_subprocess_file_gets_its_variables_from_its_caller() {
    let folder = tempfile::tempdir().unwrap();
    let text = in_dialect(ORACLE, r#"<wait for="$a + $typo"/>"#)
        .replace("<process ", "<x:subProcess ")
        .replace("</process>", "</x:subProcess>");
    fs::write(folder.path().join("log.sbpel"), text).unwrap();
    assert_eq!(loud(&audit(folder.path(), &[])[0]), [("undeclared-variable", "typo")]);
}

#[test]
fn an_opaque_token_may_touch_any_variable() {
    let abstracted =
        |body: &str| audit_bytes(process(&["a"], body).replace("process/executable", "process/abstract"), &[]);
    for token in [
        "<opaqueActivity/>",
        r###"<receive variable="##opaque"/>"###,
        r#"<assign><copy><opaqueFrom/><to opaque="yes"/></copy></assign>"#,
    ] {
        let file = abstracted(&format!(r#"{token}<wait for="$a"/>"#));
        assert_eq!((loud(&file), file.not_understood.len()), (vec![], 0), "{token}");
    }
    assert_eq!(loud(&abstracted(r#"<wait for="$a"/>"#)), [("uninitialized-read", "a")]);
}

#[test]
fn bpel_1_0_has_containers() {
    let text = r#"<process xmlns="http://schemas.xmlsoap.org/ws/2002/07/business-process/">
        <containers><container name="in"/><container name="out"/></containers>
        <sequence><receive partner="client" operation="ask" container="in" createInstance="yes"/>
        <invoke partner="other" operation="tell" inputContainer="in"/>
        <reply partner="client" operation="ask" container="out"/></sequence></process>"#;
    assert_eq!(loud(&audit_bytes(text, &[])), [("uninitialized-read", "out")]);
}

#[test]
fn in_1_1_a_catch_with_a_variable_takes_a_fault_without_data() {
    let body = r#"<scope><faultHandlers><catch faultName="p:f" faultVariable="a"><empty/></catch></faultHandlers>
        <throw faultName="p:f"/></scope>"#;
    let modern = process(&["a"], body);
    let legacy = modern.replace(
        "docs.oasis-open.org/wsbpel/2.0/process/executable",
        "schemas.xmlsoap.org/ws/2003/03/business-process/",
    );
    assert_eq!(loud(&audit_bytes(modern, &[])), [("dead-catch", "")]);
    assert_eq!(loud(&audit_bytes(legacy, &[])), []);
}

#[test]
fn a_partner_hardly_raises_a_fault_of_the_process_itself() {
    let body = |port_type: &str| {
        format!(
            r#"<scope><faultHandlers><catch faultName="p:refused">
            <reply partnerLink="client" operation="start" faultName="p:refused" variable="a"/></catch></faultHandlers>
            <invoke portType="{port_type}" xmlns:q="urn:partner"/></scope>"#
        )
    };
    let severity = |port_type| {
        audit_bytes(process(&["a"], &body(port_type)), &["--select", "uninitialized-read"]).findings.remove(0).severity
    };
    assert_eq!((severity("q:service").as_str(), severity("p:service").as_str()), ("note", "error"));
}

#[test]
fn the_links_inside_an_unknown_extension_are_its_own() {
    let body = r#"<extensionActivity><x:graph xmlns:x="urn:vendor"><links><link name="l"/></links>
        <throw faultName="p:f"><sources><source linkName="l"/></sources></throw>
        <empty><targets><target linkName="l"/></targets></empty></x:graph></extensionActivity>"#;
    let file = audit_bytes(process(&[], body), &[]);
    assert_eq!((loud(&file), file.not_understood[0].what.as_str()), (vec![], "extension activity {urn:vendor}graph"));
}

#[test]
fn an_unknown_element_beside_a_handlers_activity_still_counts() {
    let body = r#"<assign><copy><from>1</from><to variable="a"/></copy></assign><scope><faultHandlers><catchAll>
        <x:log xmlns:x="urn:vendor">print(a)</x:log><empty/></catchAll></faultHandlers><invoke/></scope>"#;
    let file = audit_bytes(process(&["a"], body), &[]);
    assert_eq!((loud(&file), file.not_understood.len()), (vec![], 1));
}

#[test]
fn java_and_assertions_can_raise_a_named_fault() {
    for raiser in [
        "<x:exec>throw new BPELFault(name);</x:exec>",
        r#"<receive><x:postAssert faultName="p:f" expression="$start"/></receive>"#,
    ] {
        let body =
            format!(r#"<scope><faultHandlers><catch faultName="p:f"><empty/></catch></faultHandlers>{raiser}</scope>"#);
        assert_eq!(loud(&audit_bytes(in_dialect(ORACLE, &body), &[])), [], "{raiser}");
    }
}

#[test]
fn a_read_in_java_warns_only_if_nothing_can_have_set_the_variable() {
    let body = r#"<if><condition>$start</condition><invoke outputVariable="a"/></if>
        <x:exec>if (ready) use(getVariableData("a"), getVariableData("b"));</x:exec>"#;
    assert_eq!(loud(&audit_bytes(in_dialect(ORACLE, body), &[])), [("uninitialized-read", "b")]);
}

#[test]
fn a_call_of_a_subprocess_that_ends_the_process_does_not_return() {
    let body = r#"<scope><faultHandlers><catchAll><extensionActivity><x:call target="Fail"/></extensionActivity></catchAll>
        </faultHandlers><invoke outputVariable="a"/></scope><wait for="$a"/>"#;
    let with = |last: &str| {
        let subprocess = format!(
            r#"<x:inlineSubProcess name="Fail"><sequence><invoke/>{last}</sequence></x:inlineSubProcess><sequence>"#
        );
        audit_bytes(in_dialect(ORACLE, body).replacen("<sequence>", &subprocess, 1), &[])
    };
    assert_eq!(loud(&with("<exit/>")), []);
    assert_eq!(loud(&with("<empty/>")), [("uninitialized-read", "a")]);
}

#[test]
fn an_ibm_otherwise_link_is_the_opposite_of_the_others() {
    let target =
        |link| format!(r#"<invoke outputVariable="a"><targets><target linkName="{link}"/></targets></invoke>"#);
    let body = format!(
        r#"<flow suppressJoinFailure="yes"><links><link name="yes"/><link name="no"/></links><empty><sources>
        <source linkName="yes"><transitionCondition expressionLanguage="java">return ok();</transitionCondition></source>
        <source linkName="no"><transitionCondition expressionLanguage="built-in"><x:otherwise/></transitionCondition></source>
        </sources></empty>{}{}</flow><wait for="$a"/>"#,
        target("yes"),
        target("no"),
    );
    assert_eq!(loud(&audit_bytes(in_dialect(IBM, &body), &[])), []);
}

#[test]
fn the_profile_is_detected_unless_it_is_given() {
    let body = "<assign><copy><from>1</from><to>$a/child</to></copy></assign>";
    let seen = |dialect: &str, options: &[&str]| {
        let file = audit_bytes(in_dialect(dialect, body), options);
        (file.profile.clone().unwrap(), file.of("missing-destination").count())
    };
    assert_eq!(seen("", &[]), ("standard".to_owned(), 1));
    assert_eq!(seen(ORACLE, &[]), ("oracle".to_owned(), 0));
    assert_eq!(seen(E4X, &[]), ("ode".to_owned(), 1));
    assert_eq!(seen(OPEN_ESB, &[]), ("standard".to_owned(), 0));
    assert_eq!(seen("", &["--profile", "oracle"]), ("oracle".to_owned(), 0));
    assert_eq!(seen(ORACLE, &["--profile", "standard"]), ("standard".to_owned(), 1));

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("p.bpel"), in_dialect("", body)).unwrap();
    fs::write(folder.path().join("deploy.xml"), "<deploy/>").unwrap();
    assert_eq!(audit(folder.path(), &[])[0].profile.as_deref(), Some("ode"));
}

#[test]
fn a_unit_that_names_a_process_outweighs_a_namespace_of_oracles() {
    let unit = r#"<deploy xmlns:p="urn:p"><process name="p:P"/></deploy>"#;
    let project = common::Project::with(&[("p.bpel", &in_dialect(ORACLE, "<empty/>")), ("deploy.xml", unit)]);
    assert_eq!(audit(project.path("p.bpel"), &[])[0].profile.as_deref(), Some("ode"));
}

#[test]
fn a_snippet_of_ibms_calls_no_partner_and_raises_no_fault_of_one() {
    let audited = |first: &str| {
        let body = format!(
            r#"<scope><partnerLinks><partnerLink name="shop"/></partnerLinks>
            <faultHandlers><catch faultName="p:refused"><wait><for>$a</for></wait></catch></faultHandlers>
            <sequence>{first}<assign><copy><from>1</from><to>$a</to></copy></assign>
            <invoke partnerLink="shop" operation="buy"/></sequence></scope>"#
        );
        let file = audit_bytes(in_dialect(IBM, &body), &[]);
        Vec::from_iter(loud(&file).into_iter().map(|(rule, _)| rule.to_owned()))
    };
    let snippet =
        r#"<invoke partnerLink="null" portType="x:null" operation="null"><x:script>log();</x:script></invoke>"#;
    assert_eq!(audited(snippet), audited("<empty/>"));
    assert!(!audited(snippet).contains(&"uninitialized-read".to_owned()));
    assert!(audited(r#"<invoke partnerLink="shop" operation="ask"/>"#).contains(&"uninitialized-read".to_owned()));
}

#[test]
fn a_partner_raises_a_fault_that_the_process_keeps_to_itself_only_under_a_weak_assumption() {
    let reads_unset = |port_type: &str| {
        let body = format!(
            r#"<scope><faultHandlers><catch faultName="p:cancel"><wait><for>$a</for></wait></catch></faultHandlers>
            <sequence><invoke partnerLink="shop" portType="{port_type}" operation="buy" outputVariable="a"/>
            <throw faultName="p:cancel"/></sequence></scope>"#
        );
        loud(&audit_bytes(in_dialect(r#"xmlns:s="urn:shop""#, &body), &[])).contains(&("uninitialized-read", "a"))
    };
    assert!(!reads_unset("s:Shop") && reads_unset("p:Shop"));
}

#[test]
fn no_initial_value_is_advised_for_an_engine_that_ignores_it() {
    let help = |profile| {
        let project = common::Project::with(&[("p.bpel", &common::faulty())]);
        project.run(&["check", "p.bpel", "--profile", profile]).stdout
    };
    assert!(help("standard").contains("or give it an initial value") && !help("ode").contains("give it an initial"));
}

#[test]
fn a_typed_parameter_of_ibms_event_handler_is_a_variable_of_its_own() {
    let body = r#"<scope><eventHandlers><onEvent partnerLink="client" operation="more">
        <x:output><x:parameter name="it" type="xsd:int" variable="fresh"/></x:output>
        <scope><wait><for>$fresh</for></wait></scope></onEvent></eventHandlers><wait><for>$start</for></wait></scope>"#;
    assert_eq!(loud(&audit_bytes(in_dialect(IBM, body), &[])), []);
    assert_eq!(loud(&audit_bytes(in_dialect(IBM, &body.replace("fresh", "start")), &[])), []);
}

#[test]
fn a_vendor_is_detected_by_a_prefix_that_an_inner_element_binds_anew() {
    let body = r#"<p:exec xmlns:p="http://schemas.oracle.com/bpel/extension" language="java">log();</p:exec>"#;
    assert_eq!(audit_bytes(common::process(&[], body), &[]).profile.as_deref(), Some("oracle"));
}
