//! Finding a process's definitions through its project and its checkout, and the processes that a file stands for.

mod common;

use common::{Project, process};
use serde_json::Value;

const ORACLE: &str = r#"xmlns:bpelx="http://schemas.oracle.com/bpel/extension" xmlns:p="#;

/// A WSDL whose message `p:m` has just one field.
fn wsdl(field: &str) -> String {
    format!(
        r#"<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:p="urn:p" targetNamespace="urn:p"><types>
        <schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:p" elementFormDefault="qualified">
        <element name="root"><complexType><sequence><element name="{field}" type="int"/></sequence></complexType></element>
        </schema></types><message name="m"><part name="body" element="p:root"/></message></definitions>"#
    )
}

/// A process without imports that reads the fields `one` and `two`.
fn reader() -> String {
    process(&[], r#"<wait for="$start.body/p:one"/><wait for="$start.body/p:two"/>"#)
        .replace(r#"type="xsd:int""#, r#"messageType="p:m""#)
}

fn composite(name: &str, source: &str, content: &str) -> String {
    format!(
        r#"<composite name="{name}" xmlns="http://xmlns.oracle.com/sca/1.0" xmlns:ui="http://xmlns.oracle.com/soa/designer/">
        {content}<component name="P"><implementation.bpel src="{source}"/></component></composite>"#
    )
}

/// A checkout with the composite `app/Shop`, which imports this location.
fn shop(location: &str, files: &[(&str, &str)]) -> Project {
    let import = format!(r#"<import namespace="urn:p" location="{location}" importType="wsdl"/>"#);
    let project = Project::with(files);
    project.write(".git/HEAD", "");
    project.write("app/Shop/SOA/composite.xml", &composite("Shop", "BPEL/P.bpel", &import));
    project.write("app/Shop/SOA/BPEL/P.bpel", &reader());
    project
}

fn report(project: &Project, arguments: &[&str]) -> Value {
    let outcome = project.run(&[&["check", "--format", "json", "--min-severity", "note"], arguments].concat());
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{}", outcome.stderr))
}

/// Tells which WSDL was used, by the field that the audit misses.
fn field_in_use(project: &Project, arguments: &[&str]) -> Option<&'static str> {
    let findings = report(project, arguments)["files"][0]["findings"].to_string();
    [("one", "two` selects"), ("two", "one` selects")].into_iter().find(|it| findings.contains(it.1)).map(|it| it.0)
}

const SHOP: &[&str] = &["app/Shop/SOA/BPEL/P.bpel"];

#[test]
fn each_kind_of_project_gives_its_process_definitions_and_a_profile() {
    let (wsdl, reader) = (wsdl("one"), reader());
    let suitcase = r#"<BPELSuitcase><BPELProcess id="P" src="P.bpel"><partnerLinkBindings><partnerLinkBinding name="client">
        <property name="wsdlLocation">far/p.wsdl</property></partnerLinkBinding></partnerLinkBindings></BPELProcess></BPELSuitcase>"#;
    let imports = composite("Shop", "P.bpel", r#"<import location="far/p.wsdl" importType="wsdl"/>"#);
    let bare = composite("Shop", "P.bpel", "");
    let ends =
        r#"<componentType xmlns:ui="urn:ui"><service name="client" ui:wsdlLocation="far/p.wsdl"/></componentType>"#;
    let unit = r#"<deploy xmlns:p="urn:p"><process name="p:P"/></deploy>"#;
    for (descriptors, profile) in [
        (&[("bpel.xml", suitcase)][..], "oracle"),
        (&[("composite.xml", &imports)], "oracle"),
        (&[("composite.xml", &bare), ("P.componentType", ends)], "oracle"),
        (&[("deploy.xml", unit)], "ode"),
    ] {
        let project = Project::with(&[descriptors, &[("P.bpel", &reader), ("far/p.wsdl", &wsdl)]].concat());
        assert_eq!(field_in_use(&project, &["P.bpel"]), Some("one"), "{descriptors:?}");
        assert_eq!(report(&project, &["."])["files"][0]["profile"], profile);
    }
}

#[test]
fn a_project_that_does_not_name_the_process_is_not_its_own() {
    let project = shop("p.wsdl", &[("app/Shop/SOA/p.wsdl", &wsdl("one")), ("app/Shop/SOA/BPEL/Old.bpel", &reader())]);
    assert_eq!(field_in_use(&project, SHOP), Some("one"));
    assert_eq!(field_in_use(&project, &["app/Shop/SOA/BPEL/Old.bpel"]), None);
    let ends =
        r#"<componentType xmlns:ui="urn:ui"><service name="client" ui:wsdlLocation="../p.wsdl"/></componentType>"#;
    project.write("app/Shop/SOA/BPEL/Old.componentType", ends);
    assert_eq!(field_in_use(&project, &["app/Shop/SOA/BPEL/Old.bpel"]), Some("one"));
}

#[test]
fn a_shared_file_is_the_nearest_that_fits_and_a_tie_is_unknown() {
    let (one, two) = (wsdl("one"), wsdl("two"));
    let with = |files: &[(&str, &str)]| field_in_use(&shop("oramds:/apps/wsdl/p.wsdl", files), SHOP);
    assert_eq!(with(&[("mds/wsdl/p.wsdl", &two)]), Some("two"));
    assert_eq!(with(&[("mds/wsdl/p.wsdl", &two), ("app/mds/wsdl/p.wsdl", &one)]), Some("one"));
    assert_eq!(with(&[("a/wsdl/p.wsdl", &one), ("b/wsdl/p.wsdl", &two)]), None);
    assert_eq!(with(&[("a/wsdl/p.wsdl", &one), ("b/wsdl/p.wsdl", &one)]), Some("one"));
    assert_eq!(with(&[("mds/other/p.wsdl", &one)]), None);
    assert_eq!(with(&[("app/Shop/SOA/SCA-INF/wsdl/p.wsdl", &one)]), None);
    assert_eq!(with(&[("app/Shop/SOA/classes/wsdl/p.wsdl", &one), ("classes/wsdl/p.wsdl", &two)]), Some("two"));
}

#[test]
fn the_import_map_wins() {
    let project = shop("oramds:/apps/p.wsdl", &[("app/apps/p.wsdl", &wsdl("one")), ("chosen/p.wsdl", &wsdl("two"))]);
    assert_eq!(field_in_use(&project, SHOP), Some("one"));
    assert_eq!(field_in_use(&project, &[SHOP[0], "--import-map", "oramds:/apps=chosen"]), Some("two"));
}

#[test]
fn nothing_outside_the_checkout_is_searched() {
    let project = shop("oramds:/apps/p.wsdl", &[("apps/p.wsdl", &wsdl("one"))]);
    project.write("app/.git/HEAD", "");
    assert_eq!(field_in_use(&project, SHOP), None);
}

#[test]
fn an_address_on_a_server_leads_to_the_composite_or_the_proxy_that_has_it() {
    let stock = composite("Stock", "S.bpel", r#"<service name="ep" ui:wsdlLocation="WSDLs/s.wsdl"/>"#);
    let proxy = r#"<proxyServiceEntry><coreEntry><binding><wsdl ref="Bus/WSDL/b"/></binding></coreEntry>
        <endpointConfig><URI><value>/bus/stock</value></URI></endpointConfig></proxyServiceEntry>"#;
    let (one, two) = (wsdl("one"), wsdl("two"));
    let files = [
        ("app/Renamed/composite.xml", &*stock),
        ("app/Renamed/WSDLs/s.wsdl", &one),
        ("osb/Bus/Proxy/stock.proxy", proxy),
        ("osb/Bus/WSDL/b.wsdl", &two),
    ];
    for (location, field) in [
        ("http://soa.example:8001/soa-infra/services/default/Stock!1.0/ep?WSDL", Some("one")),
        ("http://soa.example:8001/soa-infra/services/default/Stock/WSDLs/s.wsdl", Some("one")),
        ("http://soa.example:8001/soa-infra/services/default/Other/ep?WSDL", None),
        ("http://bus.example/bus/stock?wsdl", Some("two")),
        ("http://bus.example/bus/other?wsdl", None),
    ] {
        assert_eq!(field_in_use(&shop(location, &files), SHOP), field, "{location}");
    }
}

#[test]
fn a_proxy_is_found_among_enough_others_to_be_read_on_several_cores() {
    let proxy = |name: &str| {
        format!(
            r#"<proxyServiceEntry><coreEntry><binding><wsdl ref="{name}/b"/></binding></coreEntry>
            <endpointConfig><URI><value>/bus/{name}</value></URI></endpointConfig></proxyServiceEntry>"#
        )
    };
    let project = shop("http://bus.example/bus/S150?wsdl", &[]);
    for name in (0..200).map(|number| format!("S{number}")) {
        project.write(&format!("osb/{name}/a.proxy"), &proxy(&name));
        project.write(&format!("osb/{name}/b.wsdl"), &wsdl(if name == "S150" { "two" } else { "one" }));
    }
    assert_eq!([SHOP, &["."]].map(|paths| field_in_use(&project, paths)), [Some("two"); 2]);
}

#[test]
fn a_part_that_one_message_surely_lacks_may_still_be_unset_in_one_that_a_server_defines() {
    let stock = composite("Stock", "S.bpel", r#"<service name="ep" ui:wsdlLocation="s.wsdl"/>"#);
    let own = wsdl("one").replace("urn:p", "urn:own").replace(r#"name="m""#, r#"name="n""#);
    let files =
        [("app/Stock/composite.xml", &*stock), ("app/Stock/s.wsdl", &wsdl("one")), ("app/Shop/SOA/own.wsdl", &own)];
    let project = shop("http://soa.example/soa-infra/services/default/Stock/ep?WSDL", &files);
    let text = r#"<process name="P" targetNamespace="urn:q" xmlns:p="urn:p" xmlns:o="urn:own"
        xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable">
        <import namespace="urn:own" location="../own.wsdl" importType="http://schemas.xmlsoap.org/wsdl/"/>
        <variables><variable name="served" messageType="p:m"/><variable name="own" messageType="o:n"/></variables>
        <sequence><wait for="$served.extra"/><wait for="$own.extra"/></sequence></process>"#;
    project.write(SHOP[0], text);
    let findings = report(&project, &[SHOP[0], "--select", "uninitialized-read"])["files"][0]["findings"].to_string();
    assert!(findings.contains("served.extra") && !findings.contains("own.extra"), "{findings}");
}

#[test]
fn oracles_own_messages_need_no_file() {
    let text = process(&[], r#"<wait for="$start.sumary"/>"#)
        .replace("xmlns:p=", ORACLE)
        .replace(r#"type="xsd:int""#, r#"messageType="bpelx:RuntimeFaultMessage""#);
    let file = &report(&Project::with(&[("p.bpel", &text)]), &["."])["files"][0];
    assert_eq!(file["undefined_variables"].as_array().unwrap().len(), 0);
    assert!(file["findings"].to_string().contains("write `summary`"), "{file}");
}

#[test]
fn a_builds_copies_are_left_out_and_counted() {
    let copy = "app/Shop/SOA/SCA-INF/bpel/P.bpel";
    let project = shop("p.wsdl", &[("app/Shop/SOA/p.wsdl", &wsdl("one")), (copy, &reader())]);
    let all = report(&project, &["app"]);
    assert_eq!(all["files"].as_array().unwrap().len(), 1);
    assert_eq!(all["left_out"], serde_json::json!([{"path": copy, "reason": "build"}]));
    assert_eq!(report(&project, &[copy])["files"][0]["status"], "analysed");
}

#[test]
fn a_descriptor_that_does_not_parse_is_never_clean() {
    let project = shop("p.wsdl", &[]);
    project.write("app/Shop/SOA/composite.xml", "<composite");
    assert!(project.findings(SHOP).iter().any(|it| it.ends_with("error[unreadable-import]")));
}

fn example() -> Project {
    let estate = Project::copy_of("corpus/estate");
    estate.write(".git/HEAD", "");
    estate
}

#[test]
fn every_variable_of_the_example_estate_has_a_definition() {
    for file in report(&example(), &["."])["files"].as_array().unwrap() {
        assert_eq!(file["undefined_variables"], serde_json::json!([]), "{}", file["path"]);
    }
}

#[test]
fn any_file_of_a_project_stands_for_the_processes_that_depend_on_it() {
    let estate = example();
    for (file, processes) in [
        ("mds/apps/garden/xsd/Stock.xsd", &["FulfilOrder.bpel", "ManageStock.bpel"][..]),
        ("StockService/SOA/Transformations/DbToReservation.xsl", &["ManageStock.bpel"]),
        ("BillingService/SOA/Adapters/LedgerQueue_jms.jca", &["RaiseInvoice.bpel"]),
        ("OrderProcess/SOA/fault-policies.xml", &["FulfilOrder.bpel"]),
        ("NurseryRestock/deploy.xml", &["Restock.bpel"]),
    ] {
        let files = report(&estate, &[file])["files"].take();
        let name = |it: &Value| it["path"].as_str().unwrap().rsplit(['/', '\\']).next().unwrap().to_owned();
        assert_eq!(files.as_array().unwrap().iter().map(name).collect::<Vec<_>>(), processes, "{file}");
    }
}

#[test]
fn the_hook_finds_what_a_change_to_a_schema_alone_breaks() {
    let hook = std::fs::read_to_string(".pre-commit-hooks.yaml").unwrap();
    let value = |key| hook.lines().find_map(|line| line.trim().strip_prefix(key)).unwrap();
    let filter = regex::bytes::RegexBuilder::new(value("files: ")).unicode(false).build().unwrap();
    for (file, is_passed) in [("a/b.XSD", true), ("a/b.xsl", true), ("a/composite.xml", true), ("a/pom.xml", false)] {
        assert_eq!(filter.is_match(file.as_bytes()), is_passed, "{file}");
    }
    let project = shop("p.wsdl", &[("app/Shop/SOA/p.wsdl", &wsdl("one"))]);
    let command: Vec<_> = value("entry: bpel-audit ").split(' ').chain(["app/Shop/SOA/p.wsdl"]).collect();
    assert!(project.run(&command).stdout.contains("[impossible-path]"));
}

#[test]
fn an_alias_that_only_the_project_has_is_no_error() {
    let alias = r#"<v:property xmlns:v="http://docs.oasis-open.org/wsbpel/2.0/varprop" name="key" element="p:root"/>
        <v:propertyAlias xmlns:v="http://docs.oasis-open.org/wsbpel/2.0/varprop" propertyName="p:key" messageType="p:m"
        part="body"/></definitions>"#;
    let project = shop("p.wsdl", &[("app/Shop/SOA/p.wsdl", &wsdl("one").replace("</definitions>", alias))]);
    let copy =
        r#"<assign><copy><from variable="start" property="p:key"/><to variable="start"/></copy></assign></sequence>"#;
    project.write(SHOP[0], &reader().replace("</sequence>", copy));
    let findings = project.findings(&[SHOP[0], "--select", "sa00021", "--min-severity", "note"]);
    assert!(findings.len() == 1 && findings[0].ends_with("note[sa00021]"), "{findings:?}");
}

#[test]
fn a_variable_that_a_sensor_publishes_is_used() {
    let write = |to: &str| format!("<assign><copy><from>$start + 1</from><to>${to}</to></copy></assign>");
    let source = process(&["logged", "lost"], &[write("logged"), write("lost")].join("\n"));
    let sensors = r#"<sensors><sensor kind="variable" target="$logged/p:text"/></sensors>"#;
    let property = |name: &str| format!(r#"<property name="{name}">sensor.xml</property>"#);
    let in_composite = composite("Shop", "P.bpel", "")
        .replace("</component>", &(property("configuration.sensorLocation") + "</component>"));
    let in_suitcase = format!(
        r#"<BPELSuitcase><BPELProcess src="P.bpel"><configurations>{}</configurations></BPELProcess></BPELSuitcase>"#,
        property("sensorLocation")
    );
    for descriptor in [("composite.xml", &*in_composite), ("bpel.xml", &*in_suitcase)] {
        let project = Project::with(&[("P.bpel", &source), descriptor]);
        let findings = || project.findings(&["P.bpel", "--select", "unused-write", "--min-severity", "note"]);
        assert_eq!(findings(), ["P.bpel:6 note[unused-write]", "P.bpel:7 note[unused-write]"]);
        project.write("sensor.xml", sensors);
        assert_eq!(findings(), ["P.bpel:7 warning[unused-write]"]);
    }
}

#[test]
fn on_oracle_a_type_without_a_prefix_is_that_of_a_schema_without_a_namespace() {
    let schema = r#"<schema xmlns="http://www.w3.org/2001/XMLSchema">
        <element name="root"><complexType><sequence><element name="one" type="int"/></sequence></complexType></element></schema>"#;
    let import = r#"<import location="bare.xsd" importType="http://www.w3.org/2001/XMLSchema"/><variables>"#;
    let source = process(&[], "<wait><for>$start/one</for></wait>\n<wait><for>$start/two</for></wait>")
        .replace(r#"type="xsd:int""#, r#"element="root""#)
        .replace("<variables>", import);
    let project = Project::with(&[("P.bpel", &source), ("bare.xsd", schema)]);
    let findings = |profile| project.findings(&["P.bpel", "--select", "input,selection", "--profile", profile]);
    assert_eq!(findings("oracle"), ["P.bpel:7 warning[impossible-path]"]);
    assert_eq!(findings("standard"), ["P.bpel:3 error[undefined-name]"]);
}

fn importing(location: &str, source: &str) -> String {
    let import =
        format!(r#"<import namespace="urn:p" location="{location}" importType="http://schemas.xmlsoap.org/wsdl/"/>"#);
    source.replace("<variables>", &format!("{import}<variables>"))
}

const MODULE: &str = r#"<project><data xmlns="http://www.netbeans.org/ns/j2ee-bpelpro/1"/></project>"#;

#[test]
fn in_a_module_of_netbeans_a_copy_creates_its_path_and_a_bare_step_fits_any_namespace() {
    let copy = "<assign><copy><from>$start.body/one</from><to>$out.body/one</to></copy></assign>";
    let source = importing("p.wsdl", &process(&["out"], copy).replace(r#"type="xsd:int""#, r#"messageType="p:m""#));
    let project = Project::with(&[
        ("src/P.bpel", &source),
        ("src/p.wsdl", &wsdl("one")),
        ("nbproject/project.xml", "<project/>"),
    ]);
    let findings = || project.findings(&[".", "--select", "selection", "--min-severity", "warning"]);
    assert_eq!(findings().len(), 3);
    project.write("nbproject/project.xml", MODULE);
    project.write("build/P.bpel", "<stale");
    assert_eq!(findings(), [""; 0]);
    project.write("src/P.bpel", &source.replace("$start.body/one", "$start.body/two"));
    assert_eq!(findings(), ["./src/P.bpel:6 error[impossible-path]"]);
}

#[test]
fn the_catalog_of_a_module_of_netbeans_says_where_its_imports_lie() {
    let catalog = r#"<catalog><system systemId="http://host/p?wsdl" uri="src/host/p.wsdl"/>
        <system systemId="Shared/p.wsdl" uri="nb-uri:Shared#src/p.wsdl"/></catalog>"#;
    let project = Project::with(&[("Shop/src/host/p.wsdl", &wsdl("one")), ("Shared/src/p.wsdl", &wsdl("two"))]);
    [(".git/HEAD", ""), ("Shop/catalog.xml", catalog), ("Shop/nbproject/project.xml", MODULE)]
        .into_iter()
        .for_each(|(path, text)| project.write(path, text));
    for (location, field) in [("http://host/p?wsdl", "one"), ("Shared/p.wsdl", "two")] {
        project.write("Shop/src/P.bpel", &importing(location, &reader()));
        assert_eq!(field_in_use(&project, &["Shop/src/P.bpel"]), Some(field));
    }
}

#[test]
fn an_import_of_a_module_of_ibms_may_lie_in_a_library() {
    let ibm = r#"xmlns:wpc="http://www.ibm.com/xmlns/prod/websphere/business-process/6.0.0/" xmlns:p="#;
    let source = importing("../inf/p.wsdl", &reader());
    let project = Project::with(&[(".git/HEAD", ""), ("Shop/com/bpel/P.bpel", &source)]);
    let findings = || project.findings(&["Shop", "--select", "unreadable-import", "--min-severity", "note"]);
    assert_eq!(findings(), ["Shop/com/bpel/P.bpel:3 error[unreadable-import]"]);
    project.write("Shop/com/bpel/P.bpel", &source.replace("xmlns:p=", ibm));
    assert_eq!(findings(), ["Shop/com/bpel/P.bpel:3 note[unreadable-import]"]);
    project.write("Library/com/inf/p.wsdl", &wsdl("one"));
    assert_eq!(field_in_use(&project, &["Shop"]), Some("one"));
    project.write("Other/inf/p.wsdl", &wsdl("two"));
    project.write("Shop/com/bpel/P.bpel", &importing("/resource/Other/inf/p.wsdl", &reader()).replace("xmlns:p=", ibm));
    assert_eq!(field_in_use(&project, &["Shop"]), Some("two"));
    project.write("Shop/com/bpel/P.bpel", &project.read("Shop/com/bpel/P.bpel").replace(".body/", ".newer/"));
    let lacking = project.findings(&["Shop", "--select", "undefined-name", "--min-severity", "note"]);
    assert!(!lacking.is_empty() && lacking.iter().all(|it| !it.contains("error")), "{lacking:?}");
}

#[test]
fn an_absolute_query_on_a_variable_of_a_type_can_start_with_its_child() {
    let schema = r#"<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:p"><complexType name="pair">
        <sequence><element name="one" type="int"/><element name="two" type="int"/></sequence></complexType></schema>"#;
    let write = |query| {
        format!("<assign><copy><from>$start</from><to variable='pair'><query>{query}</query></to></copy></assign>")
    };
    let overwrites = |first, second| {
        let send = r#"<invoke partnerLink="shop" operation="put" inputVariable="pair"/>"#;
        let source = process(&["pair"], &[write(first), write(second), send.to_owned()].join("\n"))
            .replace(r#""pair" type="xsd:int""#, r#""pair" type="p:pair""#)
            .replace("<variables>", r#"<import namespace="urn:p" location="p.xsd"/><variables>"#);
        let project = Project::with(&[("P.bpel", &source), ("p.xsd", schema)]);
        project
            .findings(&["P.bpel", "--select", "unused-write", "--min-severity", "note"])
            .iter()
            .any(|it| it.starts_with("P.bpel:6"))
    };
    let pairs = [("/one", "/two"), ("/one", "/one"), ("/pair/one", "one")];
    assert_eq!(pairs.map(|(first, second)| overwrites(first, second)), [false, true, true]);
}
