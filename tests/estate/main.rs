//! Estates: how calls resolve, the hangs between processes, fault policies, and the commands that ask about them.

mod adoption;
mod bus;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod following;
mod hangs;
mod inputs;
mod linking;
mod long_conversations;
mod policies;

use std::path::PathBuf;

use common::Project;
use serde_json::Value;

/// A copy of the example estate, as a checkout.
fn garden() -> Project {
    let project = Project::copy_of("corpus/estate");
    std::fs::create_dir(project.path(".git")).unwrap();
    project
}

/// The folder that `BPEL_FOLDER` names, or else the example estate, which must be kept while it is used.
fn any_estate() -> (PathBuf, Project) {
    let example = garden();
    (std::env::var_os("BPEL_FOLDER").map_or(example.path(""), Into::into), example)
}

fn edit(project: &Project, path: &str, old: &str, new: &str) {
    let text = project.read(path);
    assert!(text.contains(old), "{path} has no {old}");
    project.write(path, &text.replace(old, new));
}

fn json(project: &Project, arguments: &[&str]) -> Value {
    let outcome = project.run(&[arguments, &["--format", "json"]].concat());
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{}", outcome.stderr))
}

fn items<'v>(value: &'v Value, key: &str) -> &'v [Value] {
    value[key].as_array().unwrap_or_else(|| panic!("no {key} in {value}"))
}

fn text<'v>(value: &'v Value, key: &str) -> &'v str {
    value[key].as_str().unwrap_or_default()
}

fn process(name: &str, body: &str) -> String {
    format!(
        r#"<process name="{name}" targetNamespace="urn:{name}" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable"
  xmlns:bpelx="http://schemas.oracle.com/bpel/extension" xmlns:f="urn:faults" xmlns:xsd="http://www.w3.org/2001/XMLSchema"><sequence>
{body}
</sequence></process>"#
    )
}

fn wire(source: &str, target: &str) -> String {
    format!("<wire><source.uri>{source}</source.uri><target.uri>{target}</target.uri></wire>\n")
}

/// With a component for each of the processes, whose file has its name.
fn composite(name: &str, processes: &[&str], rest: &str) -> String {
    let component =
        |it: &&str| format!("<component name=\"{it}\"><implementation.bpel src=\"{it}.bpel\"/></component>\n");
    let components: String = processes.iter().map(component).collect();
    format!("<composite name=\"{name}\" xmlns=\"http://xmlns.oracle.com/sca/1.0\">\n{components}{rest}</composite>")
}

/// Writes a composite of one process, which answers `run` at the service `ep` after it has called that of each callee.
fn service(project: &Project, folder: &str, name: &str, callees: &[&str]) {
    let (mut calls, mut rest) =
        (String::new(), format!("<service name=\"ep\"/>\n{}", wire("ep", &format!("{name}/client"))));
    for callee in callees {
        calls += &format!("<invoke partnerLink=\"{callee}\" operation=\"run\" outputVariable=\"answer\"/>\n");
        let address = format!("http://soa.example/soa-infra/services/default/{callee}/ep?WSDL");
        rest += &format!("<reference name=\"{callee}\"><binding.ws location=\"{address}\"/></reference>\n");
        rest += &wire(&format!("{name}/{callee}"), callee);
    }
    let start = "<receive partnerLink=\"client\" operation=\"run\" createInstance=\"yes\"/>";
    let body = format!("{start}\n{calls}<reply partnerLink=\"client\" operation=\"run\"/>");
    project.write(&format!("{folder}/{name}/{name}.bpel"), &process(name, &body));
    project.write(&format!("{folder}/{name}/composite.xml"), &composite(name, &[name], &rest));
}
