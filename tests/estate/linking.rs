//! Where calls lead: across composites, branches, Service Bus, plans and engines.

use std::collections::BTreeSet;
use std::path::Path;

use regex::Regex;

use crate::common::{Project, run, run_in};
use crate::{any_estate, edit, garden, items, json, process, service, text};

/// Each as `from to operations`, with the folder of each end before its name.
fn calls(project: &Project) -> Vec<String> {
    let graph = json(project, &["graph", "."]);
    let end = |edge: &serde_json::Value, key: &str| {
        let path = text(&items(&graph, "nodes")[edge[key].as_u64().unwrap() as usize], "path");
        Path::new(path).parent().unwrap().display().to_string().replace("/SOA", "")
    };
    items(&graph, "edges")
        .iter()
        .map(|edge| format!("{} {}", end(edge, "from"), end(edge, "to")))
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

#[test]
fn calls_go_by_address_through_service_bus_and_by_events() {
    assert_eq!(
        calls(&garden()),
        [
            "OrderIntake OrderProcess",
            "OrderProcess BillingService",
            "OrderProcess CreditCheck",
            "OrderProcess OrderIntake",
            "OrderProcess StockService"
        ]
    );
}

#[test]
fn of_equally_near_namesakes_the_one_with_the_service_is_called() {
    let project = Project::with(&[]);
    service(&project, "orders", "Order", &["Stock"]);
    ["new", "old"].iter().for_each(|folder| service(&project, folder, "Stock", &[]));
    assert_eq!(calls(&project), [""; 0]);
    edit(&project, "old/Stock/composite.xml", r#"<service name="ep"/>"#, r#"<service name="other"/>"#);
    assert_eq!(calls(&project), ["orders/Order new/Stock"]);
}

#[test]
fn an_address_is_found_behind_wrappers_unless_they_import_each_other() {
    let (project, address) = (Project::with(&[]), "http://soa.example/soa-infra/services/default/Stock/ep?WSDL");
    service(&project, ".", "Order", &["Stock"]);
    service(&project, ".", "Stock", &[]);
    edit(&project, "Order/composite.xml", address, "WSDLs/wrapper.wsdl");
    project.write("Order/WSDLs/wrapper.wsdl", r#"<definitions><import location="stock.wsdl"/></definitions>"#);
    let port = format!(r#"<service name="s"><port><address location="{address}"/></port></service>"#);
    project.write("Order/WSDLs/stock.wsdl", &format!("<definitions>{port}</definitions>"));
    assert_eq!(calls(&project), ["Order Stock"]);
    edit(&project, "Order/WSDLs/stock.wsdl", &port, r#"<import location="wrapper.wsdl"/>"#);
    assert_eq!(calls(&project), [""; 0]);
}

#[test]
fn a_component_whose_process_is_gone_is_an_error() {
    let project = Project::with(&[]);
    service(&project, ".", "Order", &[]);
    service(&project, ".", "Stock", &[]);
    assert_eq!(project.findings(&[".", "--select", "estate"]), [""; 0]);
    edit(&project, "Stock/composite.xml", "Stock.bpel", "BPEL/Stock.bpel");
    assert_eq!(project.findings(&[".", "--select", "estate"]), ["./Stock/composite.xml:2 error[missing-wire]"]);
    assert!(project.run(&["check", "."]).stdout.contains("`Stock` is implemented by `BPEL/Stock.bpel`"));
    edit(&project, "Stock/composite.xml", "BPEL/Stock.bpel", "oramds:/apps/Shared.bpel");
    assert_eq!(project.findings(&[".", "--select", "estate"]), [""; 0]);
    edit(&project, "Stock/composite.xml", "oramds:/apps/Shared.bpel", "/srv/soa/Shared.bpel");
    assert_eq!(project.findings(&[".", "--select", "estate"]), [""; 0]);
}

#[test]
fn a_wire_to_another_partner_link_names_the_one_that_takes_the_call() {
    let project = Project::with(&[]);
    service(&project, ".", "Order", &["Stock"]);
    service(&project, ".", "Stock", &[]);
    edit(&project, "Stock/composite.xml", "Stock/client", "Stock/caller");
    let output = project.run(&["check", ".", "--select", "contract-mismatch"]).stdout;
    assert!(output.contains("on the partner link `client`, and not on `caller`"), "{output}");
}

#[test]
fn no_call_crosses_into_another_branch_and_a_tie_is_unknown() {
    let project = Project::with(&[]);
    for (folder, name, callees) in [
        ("dev", "Order", &["Stock", "Billing"][..]),
        ("dev/shared", "Stock", &[]),
        ("qa", "Order", &["Stock"]),
        ("qa", "Stock", &[]),
        ("qa", "Billing", &[]),
        ("other", "Report", &["Stock", "Billing"]),
    ] {
        service(&project, folder, name, callees);
    }
    assert_eq!(calls(&project), ["dev/Order dev/shared/Stock", "other/Report qa/Billing", "qa/Order qa/Stock"]);
    let inventory = json(&project, &["inventory", "."]);
    let unresolved = items(&inventory, "unresolved")
        .iter()
        .map(|it| (text(it, "project"), text(it, "name"), &text(it, "reason")[..7]));
    assert_eq!(Vec::from_iter(unresolved), [("Order", "Billing", "nothing"), ("Report", "Stock", "several")]);
}

#[test]
fn copies_of_a_proxy_are_no_tie_while_they_lead_the_same_way() {
    let project = garden();
    for file in ["Proxy/CreditProxy.proxy", "Pipeline/CreditPipeline.pipeline", "Business/CreditCheck.bix"] {
        let path = project.path(&format!("CreditGateway/{file}"));
        let text = std::fs::read_to_string(&path).unwrap();
        std::fs::remove_file(path).unwrap();
        ["one", "other"].iter().for_each(|copy| project.write(&format!("bus/{copy}/CreditGateway/{file}"), &text));
    }
    let reaches = || calls(&project).contains(&"OrderProcess CreditCheck".to_owned());
    edit(&project, "bus/other/CreditGateway/Business/CreditCheck.bix", "soa11.example.com", "qa.example.com");
    assert!(reaches());
    for copy in ["one", "other"] {
        let (pipeline, template) = ("Pipeline/CreditPipeline.pipeline", r#"<con:template ref="CreditGateway/Base"/>"#);
        edit(
            &project,
            &format!("bus/{copy}/CreditGateway/{pipeline}"),
            "<con:coreEntry",
            &format!("{template}<con:coreEntry"),
        );
        project.write(
            &format!("bus/{copy}/CreditGateway/Base.ptx"),
            &project.read(&format!("bus/one/CreditGateway/{pipeline}")).replace(template, ""),
        );
    }
    assert!(reaches());
    edit(&project, "bus/other/CreditGateway/Base.ptx", "<con:coreEntry", "<con:stage/><con:coreEntry");
    assert!(!reaches());
    edit(&project, "bus/other/CreditGateway/Base.ptx", "<con:stage/>", "");
    edit(&project, "bus/other/CreditGateway/Business/CreditCheck.bix", "/CreditCheck/", "/Mock/");
    assert!(!reaches());
}

#[test]
fn two_projects_of_one_bus_are_no_branches_although_they_have_the_same_proxy() {
    let project = garden();
    let business = project.read("CreditGateway/Business/CreditCheck.bix");
    std::fs::remove_file(project.path("CreditGateway/Business/CreditCheck.bix")).unwrap();
    project.write("Shared/CreditCheck.bix", &business);
    edit(&project, "CreditGateway/Pipeline/CreditPipeline.pipeline", "CreditGateway/Business/", "Shared/");
    let spare = project.read("CreditGateway/Proxy/CreditProxy.proxy").replace("<env:value>/", "<env:value>/spare/");
    ["Shared", "CreditGateway"].iter().for_each(|it| project.write(&format!("{it}/Spare.proxy"), &spare));
    assert!(calls(&project).contains(&"OrderProcess CreditCheck".to_owned()));
}

#[test]
fn a_plan_makes_a_call_unknown_only_if_it_changes_the_callee() {
    for (search, replacement, expected) in [("soa.example", "qa.example", 1), ("/Stock/", "/Mock/", 0)] {
        let rule = format!("<searchReplace><search>{search}</search><replace>{replacement}</replace></searchReplace>");
        let plan = format!(
            r#"<SOAConfigPlan><composite name="*"><reference name="St*"><binding type="ws">
<attribute name="location">{rule}</attribute></binding></reference></composite></SOAConfigPlan>"#
        );
        for path in ["a/Order/settings/qa.xml", "a/plans/qa.xml"] {
            let project = Project::with(&[(path, &plan)]);
            service(&project, "a", "Order", &["Stock"]);
            service(&project, "a", "Stock", &[]);
            assert_eq!(calls(&project).len(), expected, "{path} {search}");
        }
    }
}

#[test]
fn a_pipeline_sends_each_operation_down_its_own_branch() {
    let (project, pipeline) = (garden(), "CreditGateway/Pipeline/CreditPipeline.pipeline");
    edit(
        &project,
        pipeline,
        "<con:flow>",
        r#"<con:flow><con:branch-node type="operation"><con:branch-table><con:branch name="check"><con:flow>"#,
    );
    edit(&project, pipeline, "</con:flow>", "</con:flow></con:branch></con:branch-table></con:branch-node></con:flow>");
    let reaches = || calls(&project).contains(&"OrderProcess CreditCheck".to_owned());
    let mismatches = || project.findings(&["OrderProcess", "--select", "contract-mismatch", "--min-severity", "note"]);
    assert!(reaches() && mismatches().is_empty());
    edit(&project, pipeline, "<route:operation>check", "<route:operation>verify");
    assert_eq!(mismatches(), ["OrderProcess/SOA/BPEL/FulfilOrder.bpel:141 note[contract-mismatch]"]);
    edit(&project, pipeline, r#"name="check""#, r#"name="other""#);
    assert!(!reaches());
}

#[test]
fn units_of_ode_join_by_service_and_suitcases_by_id() {
    let asks = r#"<receive partnerLink="client" operation="start" createInstance="yes"/>
<invoke partnerLink="depot" operation="store"/>
<receive partnerLink="depot" operation="onStored"/>"#;
    let answers = r#"<receive partnerLink="client" operation="store" createInstance="yes"/>
<if><condition>$isFull</condition><exit/></if><invoke partnerLink="client" operation="onStored"/>"#;
    let unit = |name: &str, links: &[(&str, &str, &str)]| {
        let links = links
            .iter()
            .map(|(way, link, to)| format!(r#"<{way} partnerLink="{link}"><service name="s:{to}"/></{way}>"#));
        format!(
            r#"<deploy xmlns:s="urn:s" xmlns:p="urn:{name}"><process name="p:{name}">{}</process></deploy>"#,
            String::from_iter(links)
        )
    };
    let suitcase = |name: &str, links: &str| {
        format!(
            r#"<BPELSuitcase><BPELProcess id="{name}" src="{name}.bpel"><partnerLinkBindings>
<partnerLinkBinding name="client"/>{links}</partnerLinkBindings></BPELProcess></BPELSuitcase>"#
        )
    };
    let depot = r#"<partnerLinkBinding name="depot"><property name="wsdlLocation">http://h/orabpel/default/B/B?wsdl</property></partnerLinkBinding>"#;
    for (file, caller, callee) in [
        (
            "deploy.xml",
            unit("A", &[("provide", "client", "A"), ("invoke", "depot", "B"), ("provide", "depot", "Back")]),
            unit("B", &[("provide", "client", "B"), ("invoke", "client", "Back")]),
        ),
        ("bpel.xml", suitcase("A", depot), suitcase("B", "")),
    ] {
        let project = Project::with(&[("a/A.bpel", &process("A", asks)), ("b/B.bpel", &process("B", answers))]);
        project.write(&format!("a/{file}"), &caller);
        project.write(&format!("b/{file}"), &callee);
        assert_eq!(
            project.findings(&[".", "--select", "estate"]),
            ["./a/A.bpel:5 warning[missing-callback]"],
            "{file}"
        );
    }
}

/// `BPEL_FOLDER=DIR cargo test --release --test estate cut_wires -- --nocapture` cuts 100 in any checkout, each in a
/// copy of its project.
#[test]
fn cut_wires_are_found() {
    let ((folder, _example), pattern) = (any_estate(), Regex::new(r"(?s)<!--.*?-->|<wire>.*?</wire>").unwrap());
    let (mut wires, mut texts) = (Vec::new(), BTreeSet::new());
    for entry in walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|it| it.file_name() == "composite.xml")
    {
        let text = std::fs::read_to_string(entry.path()).unwrap_or_default();
        if text.contains("implementation.bpel")
            && !entry.path().iter().any(|it| it == "SCA-INF")
            && texts.insert(text.clone())
        {
            wires.extend(
                pattern
                    .find_iter(&text)
                    .filter(|it| it.as_str().starts_with("<wire"))
                    .map(|it| (entry.path().to_owned(), it.range())),
            );
        }
    }
    fastrand::Rng::with_seed(1).shuffle(&mut wires);
    wires.truncate(100);
    let mut missed = Vec::new();
    for (descriptor, range) in &wires {
        let project = Project::copy_of(descriptor.parent().unwrap().to_str().unwrap());
        let count = || {
            project
                .run(&["check", ".", "--select", "missing-wire", "--format", "short", "--min-severity", "note"])
                .stdout
                .lines()
                .count()
        };
        let (before, mut text) = (count(), project.read("composite.xml"));
        let wire = String::from_iter(text.drain(range.clone()));
        project.write("composite.xml", &text);
        missed.extend((count() <= before).then_some((descriptor, wire)));
    }
    println!("{} of {} cut wires are found; missed: {missed:#?}", wires.len() - missed.len(), wires.len());
    assert!(wires.len() > 10 && missed.len() * 50 <= wires.len());
}

/// With `BPEL_FOLDER`, it compares each project of that checkout.
#[test]
fn a_composite_alone_gets_the_findings_that_it_gets_in_its_checkout() {
    let (folder, example) = any_estate();
    edit(&example, "CreditCheck/CheckCredit.bpel", r#"operation="check""#, r#"operation="verify""#);
    service(&example, "ring", "A", &["B"]);
    service(&example, "ring", "B", &["C"]);
    service(&example, "ring", "C", &["A"]);
    let entries = |path: &str| -> Vec<_> {
        let outcome = run_in(&folder, ["check", path, "--format", "json", "--min-severity", "note"]);
        let report: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
        let all = items(&report, "files").iter().chain(items(&report, "artifacts"));
        all.map(|it| (text(it, "path").to_owned(), it["findings"].clone(), it["properties"].clone())).collect()
    };
    let (whole, mut compared) = (entries("."), 0);
    for (descriptor, ..) in whole.iter().filter(|it| it.0.ends_with("/composite.xml")) {
        let project = descriptor.trim_end_matches("composite.xml");
        for entry in entries(project).into_iter().filter(|it| it.0 != project) {
            assert_eq!(Some(&entry), whole.iter().find(|it| it.0 == entry.0));
            compared += entry.1.as_array().unwrap().len();
        }
    }
    println!("{compared} findings are the same");
    assert!(compared > 5);
}

/// A question about the whole estate, such as a loaded rule asks, makes the audit read all that its files lead to.
/// With `BPEL_FOLDER`, it compares each process of that checkout.
#[test]
fn a_process_gets_the_same_findings_from_what_its_calls_come_to_as_from_the_whole_estate() {
    let (folder, example) = any_estate();
    edit(&example, "CreditCheck/CheckCredit.bpel", r#"operation="check""#, r#"operation="verify""#);
    [("A", "B"), ("B", "C"), ("C", "D"), ("D", "A")]
        .iter()
        .for_each(|(name, next)| service(&example, "ring", name, &[next]));
    let rule = "#[rule(id = \"never\", severity = \"note\", message = \"never\")]\nrelation never(place: Location);\n\
        never(place) <-- composite(_, _, \"\", place);";
    let reads_everything = Project::with(&[("never.dl", rule)]);
    let rule = reads_everything.path("never.dl");
    let own = [folder.clone(), "rules/estate".into(), "rules/deployment".into()];
    let files = own.iter().flat_map(walkdir::WalkDir::new).map(|entry| entry.unwrap().into_path());
    let mut compared = 0;
    for path in files.filter(|it| it.extension().is_some_and(|it| it == "bpel" || it == "mplan")) {
        let findings = |options: &[&str]| {
            let fixed = ["check", path.to_str().unwrap(), "--format", "json", "--min-severity", "note", "--select"];
            let report: serde_json::Value = serde_json::from_str(&run(fixed.iter().chain(options)).stdout).unwrap();
            let all = items(&report, "files").iter().chain(items(&report, "artifacts"));
            Vec::from_iter(all.flat_map(|it| items(it, "findings")).cloned())
        };
        let narrow = findings(&["estate,deployment"]);
        assert_eq!(narrow, findings(&["estate,deployment,never", "--rules", rule.to_str().unwrap()]), "{path:?}");
        compared += narrow.len();
    }
    println!("{compared} findings are the same");
    assert!(compared > 20);
}

#[test]
fn a_cycle_is_shown_once_and_breaks_the_property_of_each_process_on_it() {
    let project = Project::with(&[]);
    for (name, callee) in [("A", "B"), ("B", "C"), ("C", "B")] {
        service(&project, ".", name, &[callee]);
    }
    assert_eq!(project.findings(&[".", "--select", "estate"]), ["./B/B.bpel:4 warning[call-cycle]"]);
    let report = json(&project, &["check", "."]);
    assert_eq!(
        Vec::from_iter(items(&report, "files").iter().map(|it| it["properties"]["deadlock-free"].as_bool())),
        [true, false, false].map(Some)
    );
    let shown = project.run(&["check", ".", "--select", "estate"]).stdout;
    assert!(shown.contains("1. this waits for `C`") && shown.contains("2. this waits for `B`"), "{shown}");
}
