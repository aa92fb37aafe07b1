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
fn the_summary_gives_the_cause_of_an_unresolved_import_and_a_mapping_that_mends_it() {
    let folder = folder_with(&[
        ("p.bpel", &reader(Some("oramds:/apps/shop/service.wsdl"))),
        ("copies/one.xsd", &schema(LACKING)),
    ]);
    let outside = folder_with(&[("shop/service.wsdl", &wsdl("http://example.com/get?xsd=1"))]);
    let root = folder.path().to_str().unwrap();
    let summary = run(["check", root]).stdout;
    for expected in [
        "Could not read 1 import",
        "oramds:/apps/shop/service.wsdl: not a local file, and no folder that was searched has it",
        "oramds:/apps=DIR",
        "no definition for 1 variable",
    ] {
        assert!(summary.contains(expected), "no {expected:?} in {summary}");
    }
    let mds = format!("oramds:/apps={}", outside.path().display());
    let url = format!("http://example.com/get?xsd=1={root}/copies/one.xsd");
    assert!(!finds_the_path_impossible(folder.path(), &["--import-map", &mds]));
    assert!(finds_the_path_impossible(folder.path(), &["--import-map", &mds, "--import-map", &url]));
    assert_eq!(run(["check", "--import-map", "oramds:=nowhere", root]).status, 2);
}

#[test]
fn a_location_in_the_wrong_letter_case_is_followed_and_noted() {
    let folder = folder_with(&[
        ("p.bpel", &reader(Some("WSDL/Service.wsdl"))),
        ("wsdl/service.wsdl", &wsdl("s.xsd")),
        ("wsdl/s.xsd", &schema(LACKING)),
    ]);
    assert!(finds_the_path_impossible(folder.path(), &[]));
    let is_case_blind = folder.path().join("WSDL").exists();
    let notes: Vec<_> = audit(folder.path(), &[])[0].of("unreadable-import").map(|it| it.severity.clone()).collect();
    assert_eq!(notes, vec!["note"; usize::from(!is_case_blind)]);
}

fn importing(schema: &str) -> tempfile::TempDir {
    folder_with(&[("p.bpel", &reader(Some("s.wsdl"))), ("s.wsdl", &wsdl("s.xsd")), ("s.xsd", schema)])
}

fn import_errors(folder: &Path) -> Vec<String> {
    let findings = audit(folder, &[]).remove(0).findings.into_iter();
    findings.filter(|it| it.rule == "unreadable-import" && it.severity == "error").map(|it| it.message).collect()
}

#[test]
fn an_import_may_have_a_doctype_whose_entities_are_local_and_bounded() {
    let with = |entities: &str| {
        let body = schema(&LACKING.replace("root", "&root;"));
        importing(&format!(r#"<!DOCTYPE schema PUBLIC "-//W3C//DTD XMLSCHEMA 200102//EN" "x.dtd" [{entities}]>{body}"#))
    };
    assert!(finds_the_path_impossible(with(r#"<!ENTITY root "root">"#).path(), &[]));

    let external = with(r#"<!ENTITY root SYSTEM "name.txt">"#);
    fs::write(external.path().join("name.txt"), "root").unwrap();
    assert_eq!(import_errors(external.path()).len(), 1);

    let doubling = |level| format!(r#"<!ENTITY e{level} "{}">"#, format!("&e{};", level - 1).repeat(10));
    let laughs = format!(r#"<!ENTITY e0 "ha">{}<!ENTITY root "&e9;">"#, (1..10).map(doubling).collect::<String>());
    assert_eq!(import_errors(with(&laughs).path()).len(), 1);
}

#[test]
fn an_import_that_is_no_schema_is_an_error_that_names_the_cause() {
    let conflicted = schema(&format!("\n<<<<<<< HEAD\n{LACKING}\n=======\n>>>>>>> other\n"));
    for (text, cause) in [
        ("", "empty"),
        (&conflicted, "conflict"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "Git LFS"),
        ("<html><body>Not found</body></html>", "neither a WSDL nor a schema"),
    ] {
        let folder = importing(text);
        let file = audit(folder.path(), &[]).remove(0);
        let loud: Vec<_> = file.of("unreadable-import").filter(|it| it.severity != "note").collect();
        assert!(loud.len() == 1 && loud[0].message.contains(cause), "{cause}: {loud:?}");
        assert_eq!(run(["check", folder.path().to_str().unwrap()]).status, 1);
    }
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
