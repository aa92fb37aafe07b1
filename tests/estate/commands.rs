//! `impact`, `inventory` and `graph` on a folder, and users' rules on an estate.

use std::collections::BTreeSet;

use crate::common::Project;
use crate::{edit, garden, items, json, service, text};

/// Each as `distance composite kind`.
fn impact(project: &Project, target: &str) -> Vec<String> {
    let report = json(project, &["impact", target, "."]);
    let uses = items(&report, "uses")
        .iter()
        .map(|it| format!("{} {} {}", it["distance"], text(it, "composite"), text(it, "kind")));
    BTreeSet::from_iter(uses).into_iter().collect()
}

#[test]
fn a_resource_is_used_by_its_adapter_and_then_by_the_callers_of_each_caller() {
    let expected = [
        "0 CreditCheck adapter-read",
        "1 CreditCheck call",
        "2 CreditGateway proxy",
        "2 OrderProcess call",
        "3 OrderIntake call",
        "4 OrderIntake call",
    ];
    assert_eq!(impact(&garden(), "table:app.trade_accounts"), expected);
    assert_eq!(
        impact(&garden(), "queue:LedgerPostings")[..3],
        ["0 BillingService adapter-write", "1 BillingService call", "2 OrderProcess call"]
    );
}

#[test]
fn only_the_callers_of_the_operation_that_is_touched_count() {
    let project = garden();
    let calls = |target: &str| {
        let report = json(&project, &["impact", target, "."]);
        let of_orders = items(&report, "uses").iter().filter(|it| text(it, "composite") == "OrderProcess");
        BTreeSet::from_iter(of_orders.map(|it| text(it, "operation").to_owned()))
    };
    assert_eq!(calls("service:StockService"), ["Stock.release", "Stock.reserve"].map(String::from).into());
    for target in ["service:StockService/stock_ep/reserve", "StockService/SOA/Transformations/DbToReservation.xsl"] {
        assert_eq!(calls(target), ["Stock.reserve".to_owned()].into(), "{target}");
    }
}

#[test]
fn a_field_goes_by_its_declaration_and_not_by_its_name() {
    let files = |target: &str| {
        let report = json(&garden(), &["impact", target, "."]);
        let direct = items(&report, "uses").iter().filter(|it| it["distance"] == 0);
        Vec::from_iter(BTreeSet::from_iter(direct.map(|it| text(it, "path").rsplit('/').next().unwrap().to_owned())))
    };
    assert_eq!(
        files("order/account"),
        ["OrderToCreditRequest.xqy", "OrderToInvoiceRequest.xsl", "ShopOrderToOrder.xsl"]
    );
    assert_eq!(files("posting/account"), ["InvoiceRequestToPosting.xsl"]);
}

#[test]
fn a_target_that_is_not_there_is_an_error_and_no_empty_list() {
    for (target, message) in [
        ("service:StockServce", "there is no composite `StockServce`; did you mean `StockService`?"),
        ("service:StockService/stock_ep/take", "there is no operation `take`"),
        ("table:NONE", "no adapter works on a table `NONE`"),
        ("order/nothing", "declares such a field"),
        ("what:ever", "is no file"),
    ] {
        let outcome = garden().run(&["impact", target, "."]);
        assert!(outcome.status == 2 && outcome.stderr.contains(message), "{}", outcome.stderr);
    }
}

#[test]
fn the_inventory_has_resources_with_their_users_what_nothing_calls_and_what_is_hard_to_port() {
    let project = garden();
    ["Twin", "Double"].into_iter().for_each(|name| service(&project, ".", name, &[]));
    let inventory = json(&project, &["inventory", "."]);
    let named = |list: &str, name: &str| items(&inventory, list).iter().find(|it| text(it, "name") == name).unwrap();
    assert_eq!(items(&inventory, "composites").len(), 8);
    assert_eq!(named("resources", "TRADE_ACCOUNTS")["used_by"], serde_json::json!(["CreditCheck"]));
    assert_eq!(named("resources", "/srv/garden/shops/orders")["access"], serde_json::json!(["read"]));
    assert_eq!(named("operations", "check")["called_by"], serde_json::json!(["OrderProcess"]));
    assert!(["wait", "later-receive"].iter().all(|it| named("processes", "FulfilOrder")["features"][it].is_number()));
    assert_eq!(inventory["skeletons"], serde_json::json!([["Double/Double.bpel", "Twin/Twin.bpel"]]));
    let shown = project.run(&["inventory", "."]).stdout;
    let uncalled = shown.split("Operations that nothing here calls").nth(1).unwrap().split("\n\n").next().unwrap();
    assert!(uncalled.contains("Twin/Twin.run") && !uncalled.contains("Order"), "{shown}");
}

#[test]
fn names_stay_text_in_a_spreadsheet_and_in_a_picture() {
    let project = Project::with(&[]);
    for (folder, name) in [("A", "=cmd|' /c x'!A1"), ("B", "0012"), ("C", "Año &lt;b&gt;, &quot;x&quot;")] {
        service(&project, ".", folder, &[]);
        edit(
            &project,
            &format!("{folder}/composite.xml"),
            &format!("<composite name=\"{folder}"),
            &format!("<composite name=\"{name}"),
        );
    }
    let csv = project.run(&["inventory", ".", "--format", "csv"]).stdout;
    let rows: Vec<_> = csv::Reader::from_reader(csv.strip_prefix('\u{feff}').unwrap().as_bytes())
        .into_records()
        .map(Result::unwrap)
        .collect();
    assert_eq!(Vec::from_iter(rows[..3].iter().map(|row| &row[1])), ["'=cmd|' /c x'!A1", "'0012", "Año <b>, \"x\""]);
    let picture = project.run(&["graph", "."]).stdout;
    assert!(roxmltree::Document::parse(&picture).unwrap().descendants().any(|it| it.text() == Some("Año <b>, \"x\"")));
    assert!(project.run(&["graph", ".", "--format", "dot"]).stdout.contains(r#"label="Año <b>, \"x\"""#));
}

#[test]
fn a_focus_shows_one_composite_with_its_neighbours_and_resources() {
    let names = |depth: &str| {
        let graph = json(&garden(), &["graph", ".", "--focus", "CreditCheck", "--depth", depth]);
        Vec::from_iter(items(&graph, "nodes").iter().map(|it| text(it, "name").to_owned()))
    };
    assert_eq!(names("1"), ["CreditCheck", "OrderProcess", "TRADE_ACCOUNTS"]);
    assert_eq!(names("2"), ["CreditCheck", "OrderIntake", "OrderProcess", "TRADE_ACCOUNTS"]);
}

#[test]
fn a_users_rule_joins_the_estate_with_the_facts_of_each_process() {
    let project = garden();
    project.write(
        "house.dl",
        r#"#[rule(id = "named-call", severity = "warning", message = "{name} reaches {table} through {callee}")]
        relation r(call: Node, name: Text, table: Text, callee: Component);
        r(n, name, t, c) <-- requests(n, start, _), name(n, name), node_component(start, c), node_component(m, c), call_uses(m, "table", t, _, _);"#,
    );
    let found =
        project.run(&["check", "OrderProcess", "--rules", "house.dl", "--select", "named-call", "--format", "short"]);
    assert!(
        found
            .stdout
            .ends_with(":141:11: warning[named-call]: CheckCredit reaches TRADE_ACCOUNTS through CheckCredit\n"),
        "{}",
        found.stdout
    );
    let why = project.run(&["why", "OrderProcess", "named-call", "--rules", "house.dl"]).stdout;
    assert!(why.contains("forwards(CreditPipeline") || why.contains("steps folded"), "{why}");
    assert!(project.run(&["facts", "."]).stdout.contains(r#""procedure""#));
    assert_eq!(
        project
            .run(&["facts", "OrderProcess/SOA/BPEL/FulfilOrder.bpel", "--relation", "r", "--rules", "house.dl"])
            .stdout
            .lines()
            .count(),
        1
    );

    edit(&project, "house.dl", "name(n, name),", "name(n, name), before(n, start),");
    let refused = project.run(&["check", ".", "--rules", "house.dl"]);
    assert!(
        refused.status == 2 && refused.stderr.contains("runs on the estate, so it cannot read `before`"),
        "{}",
        refused.stderr
    );
}

#[test]
fn a_name_stays_text_in_the_call_graph_for_graphviz() {
    let project = Project::with(&[]);
    crate::service(&project, ".", "A", &[]);
    crate::edit(&project, "A/composite.xml", r#"<composite name="A""#, r#"<composite name="A&amp;lt;""#);
    let printed = project.run(&["graph", ".", "--format", "dot"]).stdout;
    assert!(printed.contains(r#"label="A&amp;lt;""#), "{printed}");
}

#[test]
fn what_no_proxy_leads_to_is_listed_too_with_its_resources() {
    let project = garden();
    let business = project.read("CreditGateway/Business/CreditCheck.bix").replace(">http</", ">jms</");
    let uri = "http://soa11.example.com:8001/soa-infra/services/default/CreditCheck/credit_ep";
    project.write("CreditGateway/Business/Audit.bix", &business.replace(uri, "jms://host/factory/AuditTrail"));
    project.write(
        "CreditGateway/Pipeline/Spare.pipeline",
        &project.read("CreditGateway/Pipeline/CreditPipeline.pipeline"),
    );
    let inventory = json(&project, &["inventory", "."]);
    let names = Vec::from_iter(items(&inventory, "components").iter().map(|it| text(it, "name")));
    assert!(names.contains(&"Audit") && names.contains(&"Spare"), "{names:?}");
    assert_eq!(impact(&project, "queue:AuditTrail"), ["0 CreditGateway adapter-write"]);
    edit(&project, "CreditGateway/Business/Audit.bix", "AuditTrail", "jms/garden/LedgerPostings");
    let inventory = json(&project, &["inventory", "."]);
    let queue = items(&inventory, "resources").iter().find(|it| text(it, "name").ends_with("LedgerPostings")).unwrap();
    assert_eq!(queue["used_by"], serde_json::json!(["BillingService", "CreditGateway"]));
}
