//! What Service Bus does with a message, as the facts of an estate have it.

use crate::common::Project;
use crate::{edit, garden, items, json, text};

const PIPELINE: &str = "CreditGateway/Pipeline/CreditPipeline.pipeline";
const NAMESPACES: &str = r#"xmlns="http://www.bea.com/wli/sb/pipeline/config" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xmlns:routing="http://www.bea.com/wli/sb/stages/routing/config" xmlns:publish="http://www.bea.com/wli/sb/stages/publish/config""#;

/// An action that sends to the business service of this name.
fn action(tag: &str, id: &str, target: &str, inside: &str) -> String {
    let service = format!(r#"<service ref="CreditGateway/Business/{target}" xsi:type="BusinessServiceRef"/>"#);
    format!("<{tag}><id>{id}</id>{service}{inside}</{tag}>")
}

/// The example estate, with this pipeline, and with the business services `A`, `B` and `C`.
fn with_pipeline(content: &str) -> Project {
    let project = garden();
    project.write(PIPELINE, &format!("<pipelineEntry {NAMESPACES}>{content}</pipelineEntry>"));
    let business = project.read("CreditGateway/Business/CreditCheck.bix");
    ["A", "B", "C"].iter().for_each(|name| project.write(&format!("CreditGateway/Business/{name}.bix"), &business));
    project
}

fn with_template(overrides: &str, router: &str) -> Project {
    let derived = format!("<router><template-overrides>{overrides}</template-overrides></router>");
    let project = with_pipeline(&format!(r#"{derived}<template ref="CreditGateway/Base"/>"#));
    project.write(
        "CreditGateway/Base.ptx",
        &format!("<templateEntry {NAMESPACES}><router>{router}</router></templateEntry>"),
    );
    project
}

/// Each way out of the pipeline, as `operation target passage`.
fn ways(project: &Project) -> Vec<String> {
    let rule = r#"
        use routing as routes;
        routes.leaves(p, op) <-- port(p, _, "CreditPipeline", _), (let op = "check" | let op = "other");
        relation way_out(way: Text);
        way_out(concat(op, " ", target, " ", passage)) <--
            routes.hop(p, op, q, _, passage, _), port(p, _, "CreditPipeline", _), port(q, _, target, _);"#;
    project.write("ways.dl", rule);
    let outcome = project.run(&["facts", ".", "--rules", "ways.dl", "--relation", "ways.way_out", "--out", "facts"]);
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    let mut ways = Vec::from_iter(project.read("facts/way_out.facts").lines().map(str::to_owned));
    ways.sort();
    ways
}

#[test]
fn only_a_route_passes_the_message_itself_on_wherever_other_actions_stand() {
    let others = action("wsCallout", "2", "B", "") + &action("publish:route", "3", "C", "");
    let route = action("routing:route", "1", "A", &format!("<outboundTransform>{others}</outboundTransform>"));
    let project =
        with_pipeline(&format!("<router><flow><route-node><actions>{route}</actions></route-node></flow></router>"));
    assert_eq!(ways(&project)[..3], ["check A intact", "check B aside", "check C aside"]);
}

#[test]
fn a_pipeline_has_the_actions_of_its_template_except_those_that_it_overrides() {
    let inner = format!("<outboundTransform>{}</outboundTransform>", action("wsCallout", "2", "C", ""));
    let router = format!("<flow><route-node id='n'>{}</route-node></flow>", action("routing:route", "1", "A", &inner));
    assert_eq!(ways(&with_template("", &router))[..2], ["check A intact", "check C aside"]);
    let overrides = format!("<action-override id='1'>{}</action-override>", action("routing:route", "", "B", ""));
    let project = with_template(&overrides, &router);
    assert_eq!(ways(&project), ["check B intact", "check C aside", "other B intact", "other C aside"]);
    project.write("CreditGateway/Base.ptx", "");
    let outcome = project.run(&["inventory", "."]);
    assert!(outcome.status == 2 && outcome.stderr.contains("Base.ptx:1:1: the file is empty"), "{}", outcome.stderr);
    std::fs::remove_file(project.path("CreditGateway/Base.ptx")).unwrap();
    assert!(project.run(&["inventory", "."]).stdout.contains("CreditGateway/Base"));
    assert_eq!(ways(&project), ["check B reshaped", "other B reshaped"]);
}

#[test]
fn an_override_runs_where_the_element_that_it_overrides_stands_in_the_template() {
    let route = action("routing:route", "1", "A", "");
    let overrides = format!(
        "<placeholder-override id='r'>{route}</placeholder-override>
         <placeholder-override id='e'><replace varName='body'/></placeholder-override>"
    );
    let router = "<pipeline type='error' name='faults'><placeholder-node id='e'/></pipeline>
        <flow><branch-node type='operation'><branch-table><branch name='check'>
          <route-node><placeholder-node id='r'/></route-node>
        </branch></branch-table></branch-node></flow>";
    let project = with_template(&overrides, router);
    assert_eq!(ways(&project), ["check A intact"]);
    edit(&project, "CreditGateway/Base.ptx", "type='error'", "type='request'");
    assert_eq!(ways(&project), ["check A reshaped"]);
    edit(&project, "CreditGateway/Base.ptx", "<route-node>", "<route-node><disabled>true</disabled>");
    assert_eq!(ways(&project), [""; 0]);
}

#[test]
fn a_split_join_and_a_business_service_of_11g_are_followed() {
    let to_flow = r#"<service ref="CreditGateway/Split" xsi:type="FlowRef"/>"#;
    let project =
        with_pipeline(&format!("<routing:route>{to_flow}</routing:route>{}", action("wsCallout", "1", "Old", "")));
    project.write("CreditGateway/Split.flow", &format!("<process {NAMESPACES}/>"));
    project.write("CreditGateway/Business/Old.biz", "<xml-fragment/>");
    assert_eq!(ways(&project)[..2], ["check Old aside", "check Split intact"]);
}

#[test]
fn a_file_of_the_bus_stands_for_the_projects_that_call_through_it() {
    let project = with_template("", &format!("<route-node>{}</route-node>", action("routing:route", "1", "A", "")));
    let adapter = r#"<jca-file ref="CreditGateway/Business/Db"/></con:endpointConfig>"#;
    edit(&project, "CreditGateway/Business/A.bix", "</con:endpointConfig>", adapter);
    project.write("CreditGateway/Business/Db.jca", "<adapter-config/>");
    project.write(".git/HEAD", "");
    for file in
        ["Proxy/CreditProxy.proxy", "Pipeline/CreditPipeline.pipeline", "Base.ptx", "Business/A.bix", "Business/Db.jca"]
    {
        let path = format!("CreditGateway/{file}");
        let audit = json(&project, &["check", &path]);
        let paths = Vec::from_iter(items(&audit, "files").iter().map(|it| text(it, "path")));
        assert!(paths.contains(&"OrderProcess/SOA/BPEL/FulfilOrder.bpel"), "{file}: {paths:?}");
        assert!(paths.iter().all(|it| it.starts_with("OrderProcess/")), "{file}: {paths:?}");

        let whole = project.read(&path);
        project.write(&path, &format!("{whole}<<<<<<< HEAD\n"));
        let outcome = project.run(&["check", "--force-exclude", &path]);
        assert!(outcome.status == 2 && outcome.stderr.contains(&format!("{path}:")), "{}", outcome.stderr);
        project.write(&path, &whole);
    }
    assert!(project.run(&["check", "CreditGateway/Business/B.bix"]).stderr.contains("no process that was found uses"));
}
