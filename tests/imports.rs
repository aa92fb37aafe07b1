//! Finding WSDL and schemas, and what is taken from them.

mod common;

use std::fs;
use std::path::Path;

use common::{audit, process, run};

const NAMESPACES: &str = r#"xmlns="http://www.w3.org/2001/XMLSchema" xmlns:p="urn:p""#;

fn schema(content: &str) -> String {
    format!(r#"<schema {NAMESPACES} targetNamespace="urn:p" elementFormDefault="qualified">{content}</schema>"#)
}

/// A WSDL whose one message has the element `p:root`, from this schema.
fn wsdl(schema_location: &str) -> String {
    format!(
        r#"<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:p="urn:p" targetNamespace="urn:p">
        <types><schema {NAMESPACES}><import namespace="urn:p" schemaLocation="{schema_location}"/></schema></types>
        <message name="m"><part name="body" element="p:root"/></message></definitions>"#
    )
}

/// A process that reads `p:root/p:wanted`.
fn reader(location: Option<&str>) -> String {
    let import = location.map(|location| format!(r#"<import location="{location}"/>"#)).unwrap_or_default();
    (process(&[], r#"<wait for="$start.body/p:wanted"/>"#).replace(r#"type="xsd:int""#, r#"messageType="p:m""#))
        .replace("<variables>", &format!("{import}<variables>"))
}

const LACKING: &str = r#"<element name="root"><complexType><sequence><element name="other" type="int"/></sequence></complexType></element>"#;

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn finds_the_path_impossible(folder: &Path, options: &[&str]) -> bool {
    audit(folder, options)[0].of("impossible-path").count() == 1
}

#[test]
fn imports_and_includes_are_followed_and_their_cycles_end() {
    let folder = folder_with(&[
        ("p.bpel", &reader(Some("my%20wsdl\\service.wsdl"))),
        ("my wsdl/service.wsdl", &wsdl("../xsd/outer.xsd")),
        ("xsd/outer.xsd", &schema(r#"<include schemaLocation="inner.xsd"/><include schemaLocation="./outer.xsd"/>"#)),
        (
            "xsd/inner.xsd",
            &format!(r#"<schema {NAMESPACES}><include schemaLocation="../xsd/outer.xsd"/>{LACKING}</schema>"#),
        ),
    ]);
    assert!(finds_the_path_impossible(folder.path(), &[]));
    assert_eq!(audit(folder.path(), &[])[0].not_understood, []);
}

#[test]
fn without_imports_the_wsdl_beside_the_process_is_used_unless_its_own_is_broken() {
    let folder =
        folder_with(&[("p.bpel", &reader(None)), ("service.WSDL", &wsdl("s.xsd")), ("s.xsd", &schema(LACKING))]);
    assert!(finds_the_path_impossible(folder.path(), &[]));
    fs::write(folder.path().join("p.wsdl"), "<definitions").unwrap();
    assert!(!finds_the_path_impossible(folder.path(), &[]));
}

#[test]
fn a_remote_import_needs_a_mapping_and_the_summary_says_what_it_costs() {
    let folder = folder_with(&[
        ("p.bpel", &reader(Some("oramds:/apps/service.wsdl"))),
        ("mds/service.wsdl", &wsdl("http://example.com/get?xsd=1")),
        ("copies/one.xsd", &schema(LACKING)),
    ]);
    let root = folder.path().to_str().unwrap();
    let summary = run(["check", root]).stdout;
    for expected in
        ["Could not read 1 import", "oramds:/apps/service.wsdl: not a local file", "no definition for 1 variable"]
    {
        assert!(summary.contains(expected), "no {expected:?} in {summary}");
    }
    let (mds, url) =
        (format!("oramds:/apps={root}/mds"), format!("http://example.com/get?xsd=1={root}/copies/one.xsd"));
    assert!(!finds_the_path_impossible(folder.path(), &["--import-map", &mds]));
    assert!(finds_the_path_impossible(folder.path(), &["--import-map", &mds, "--import-map", &url]));
    assert_eq!(run(["check", "--import-map", "oramds:=nowhere", root]).status, 2);
}

#[test]
fn a_schema_that_leaves_room_keeps_the_rule_quiet() {
    let typed = |rest: &str| format!(r#"<element name="root" type="p:t"/>{rest}"#);
    let extension = |name: &str, base: &str, content: &str| {
        format!(
            r#"<complexType name="{name}"><complexContent><extension base="p:{base}">{content}</extension></complexContent></complexType>"#
        )
    };
    let wanted = r#"<sequence><element name="wanted"/></sequence>"#;
    let refers = r#"<complexType name="t"><sequence><element ref="p:head"/></sequence></complexType>"#;
    for (content, is_impossible) in [
        (typed(r#"<complexType name="t"/>"#), true),
        (typed(&(extension("t", "base", "") + r#"<complexType name="base"/>"#)), true),
        (typed(&format!(r#"{refers}<element name="head"/>"#)), true),
        (
            typed(&format!(r#"{refers}<element name="head"/><element name="wanted" substitutionGroup="p:head"/>"#)),
            false,
        ),
        (typed(&(extension("t", "base", "") + &format!(r#"<complexType name="base">{wanted}</complexType>"#))), false),
        (typed(&(extension("derived", "t", wanted) + r#"<complexType name="t"/>"#)), false),
        (
            typed(&format!(
                r#"<complexType name="t"><group ref="p:g"/></complexType><group name="g">{wanted}</group>"#
            )),
            false,
        ),
        (typed(r#"<complexType name="t"><choice><any/></choice></complexType>"#), false),
        (typed(r#"<complexType name="t"><sequence ref="p:wanted"/></complexType>"#), false),
        (typed(&extension("t", "missing", "")), false),
        (typed(&extension("t", "t", "")), false),
        (r#"<element name="root" type="anyType"/>"#.to_owned(), false),
        (r#"<element name="root"/>"#.to_owned(), false),
    ] {
        let folder = folder_with(&[
            ("p.bpel", &reader(Some("s.wsdl"))),
            ("s.wsdl", &wsdl("s.xsd")),
            ("s.xsd", &schema(&content)),
        ]);
        assert_eq!(finds_the_path_impossible(folder.path(), &[]), is_impossible, "{content}");
    }
}
