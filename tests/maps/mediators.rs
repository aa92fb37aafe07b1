//! Maps that mediators call.

use serde_json::Value;

use crate::estate;

#[test]
fn a_map_is_typed_by_the_operations_and_events_of_its_mediator() {
    let (_, project) = estate();
    for (map, right, wrong, rule) in [
        ("ShopOrderToOrder", "shop:number", "shop:numbr", "map-impossible-read"),
        ("ShopOrderToOrder", "ord:orderNumber", "ord:orderNo", "map-impossible-write"),
        ("OutcomeToReceipt", "ord:orderNumber", "ord:orderNo", "map-impossible-read"),
    ] {
        let path = format!("OrderIntake/SOA/Transformations/{map}.xsl");
        let text = project.read(&path);
        project.write(&path, &text.replace(right, wrong));
        let report: Value = serde_json::from_str(&project.run(&["check", &path, "--format", "json"]).stdout).unwrap();
        let (mediator, finding) = (&report["artifacts"][0], &report["artifacts"][0]["findings"][0]);
        assert!(report["files"] == Value::Array(Vec::new()) && mediator["path"].as_str().unwrap().ends_with(".mplan"));
        assert_eq!((finding["rule"].as_str(), finding["path"].as_str()), (Some(rule), Some(&*path)));
        project.write(&path, &text);
    }
}

#[test]
fn a_missing_map_is_reported_at_its_name_in_the_mediator_with_the_near_one() {
    let (_, project) = estate();
    let folder = project.path("OrderIntake/SOA/Transformations");
    std::fs::rename(folder.join("TrialToReceipt.xsl"), folder.join("TrialToReceipt.xslt")).unwrap();
    let outcome = project.run(&["check", "."]);
    assert!(outcome.stdout.contains("RouteShopOrder.mplan:23:51"), "{}", outcome.stdout);
    assert!(outcome.stdout.contains("you may have meant `../Transformations/TrialToReceipt.xslt`"));
    assert!(outcome.stdout.contains("Analysed 6 processes and 2 mediators: 1 error."));
}
