//! What a rule can learn of schemas and expressions, and that nodes, elements, expressions and paths join.

mod common;

use common::{Project, process};

fn schema(content: &str) -> String {
    format!(
        r#"<schema xmlns="http://www.w3.org/2001/XMLSchema" xmlns:p="urn:p" targetNamespace="urn:p"
        elementFormDefault="qualified">{content}</schema>"#
    )
}

/// A process that evaluates the expression, where `$start` is the element `p:root` of `s.xsd`.
fn reading(expression: &str, files: &[(&str, &str)]) -> Project {
    let import = r#"<import namespace="urn:p" location="s.xsd" importType="http://www.w3.org/2001/XMLSchema"/>"#;
    let project = Project::with(files);
    let text = process(&[], &format!("<while><condition>{expression}</condition><empty/></while>"))
        .replace(r#"type="xsd:int""#, r#"element="p:root""#)
        .replace("<variables>", &format!(r#"{import}<variables>"#))
        .replace("xmlns:p=", r#"xmlns:o="urn:other" xmlns:p="#);
    project.write("p.bpel", &text);
    project
}

/// The tuples of `answer`, without the numbers that make values unique.
fn answers(project: &Project, columns: &str, clause: &str) -> Vec<String> {
    project.write("query.dl", &format!("relation answer({columns});\n{clause}"));
    let outcome = project.run(&["facts", "p.bpel", "--rules", "query.dl", "--relation", "answer"]);
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    let mut lines: Vec<_> =
        outcome.stdout.lines().map(|it| it["answer(".len()..it.len() - ");".len()].replace('"', "")).collect();
    lines.sort();
    lines
}

fn impossible_steps(project: &Project) -> Vec<String> {
    let file = common::audit(project.path("p.bpel"), &[]).remove(0);
    let step = |message: &str| message.split('`').nth(1).unwrap().rsplit(['/', ':', '@']).next().unwrap().to_owned();
    file.of("impossible-path").map(|it| step(&it.message)).collect()
}

#[test]
fn occurrences_multiply_through_groups_and_choices() {
    let text = schema(
        r#"<element name="root"><complexType><sequence>
        <sequence minOccurs="2" maxOccurs="3"><element name="a" type="int" maxOccurs="2"/></sequence>
        <choice><element name="b" type="int"/><element name="c" type="int"/></choice>
        <element name="d" type="int" maxOccurs="unbounded"/></sequence>
        <attribute name="e" use="required"/></complexType></element>"#,
    );
    let project = reading("$start/p:a | $start/p:b | $start/p:d", &[("s.xsd", &text)]);
    let clause = "answer(name, least, most) <-- path_element(p, name, _), schema_occurs(p, least, most);";
    assert_eq!(answers(&project, "Text, Number, Number", clause), ["a, 2, 6", "b, 0, 1", "d, 1, 4294967295"]);
    assert_eq!(answers(&project, "Text, Number", "answer(a, n) <-- schema_attribute(_, a, _, n);"), ["e, 1"]);
}

#[test]
fn a_content_has_the_members_of_each_path_that_has_it() {
    let text = schema(
        r#"<complexType name="pair"><sequence><element name="x" type="int" minOccurs="0"/></sequence>
        <attribute name="y" use="required"/></complexType>
        <element name="root"><complexType><sequence><element name="a" type="p:pair"/><element name="b" type="p:pair"/>
        </sequence></complexType></element>"#,
    );
    let project = reading("$start/p:a | $start/p:b", &[("s.xsd", &text)]);
    for (member, expected) in
        [("child", ["a, x, urn:p, 0", "b, x, urn:p, 0"]), ("attribute", ["a, y, , 1", "b, y, , 1"])]
    {
        for body in
            [format!("schema_{member}(p, m, uri, n)"), format!("path_content(p, c), content_{member}(c, m, uri, n)")]
        {
            let clause = format!("answer(name, m, uri, n) <-- path_element(p, name, _), {body};");
            assert_eq!(answers(&project, "Text, Text, Text, Number", &clause), expected, "{body}");
        }
    }
}

#[test]
fn a_simple_type_has_its_built_in_base_and_the_nearest_facets() {
    let text = schema(
        r#"<simpleType name="code"><restriction base="string"><maxLength value="9"/><minLength value="1"/></restriction></simpleType>
        <element name="root"><complexType><attribute name="unit"><simpleType><restriction base="p:code">
        <maxLength value="2"/><enumeration value="kg"/><enumeration value="g"/></restriction></simpleType></attribute>
        </complexType></element>"#,
    );
    let project = reading("$start/@unit = 'kg'", &[("s.xsd", &text)]);
    assert_eq!(answers(&project, "Text", "answer(t) <-- path_attribute(p), schema_value_type(p, t);"), ["string"]);
    assert_eq!(
        answers(&project, "Text, Text", "answer(f, v) <-- schema_facet(_, f, v);"),
        ["enumeration, g", "enumeration, kg", "maxLength, 2", "minLength, 1"]
    );
}

#[test]
fn a_wildcard_admits_only_its_namespaces_and_attributes_are_checked() {
    let text = schema(
        r###"<attributeGroup name="g"><attribute name="id"/></attributeGroup>
        <element name="root"><complexType><sequence><any namespace="##other"/></sequence>
        <attributeGroup ref="p:g"/></complexType></element>"###,
    );
    let project = reading("$start/o:free | $start/p:own | $start/@id | $start/@di", &[("s.xsd", &text)]);
    assert_eq!(impossible_steps(&project), ["own", "di"]);
}

#[test]
fn a_redefinition_extends_its_original_and_a_chameleon_takes_the_namespace() {
    let outer = schema(
        r#"<redefine schemaLocation="base.xsd"><complexType name="t"><complexContent><extension base="p:t">
        <sequence><element name="added" type="int"/></sequence></extension></complexContent></complexType></redefine>
        <element name="root" type="p:t"/>"#,
    );
    let chameleon = r#"<x:schema xmlns:x="http://www.w3.org/2001/XMLSchema" elementFormDefault="qualified">
        <x:complexType name="t"><x:sequence><x:element name="old" type="inner"/></x:sequence></x:complexType>
        <x:complexType name="inner"><x:sequence><x:element name="leaf" type="x:int"/></x:sequence></x:complexType></x:schema>"#;
    let expression = "$start/p:added | $start/p:old/p:leaf | $start/p:old/p:laef | $start/p:none";
    let project = reading(expression, &[("s.xsd", &outer), ("base.xsd", chameleon)]);
    assert_eq!(impossible_steps(&project), ["laef", "none"]);
}

const LEGACY: &str = r#"<process name="P" targetNamespace="urn:p" xmlns:p="urn:p"
  xmlns="http://schemas.xmlsoap.org/ws/2003/03/business-process/"
  xmlns:bpws="http://schemas.xmlsoap.org/ws/2003/03/business-process/">
<variables><variable name="start" element="p:root"/></variables>
<sequence><receive partnerLink="client" operation="start" variable="start" createInstance="yes"/>
<while condition="count(bpws:getVariableData('start', '/p:root/p:a')) != 2"><empty/></while></sequence></process>"#;

#[test]
fn a_node_joins_its_element_expression_path_and_declaration_in_both_versions() {
    let text = schema(
        r#"<element name="root"><complexType><sequence><element name="a" type="int"/></sequence></complexType></element>"#,
    );
    let wsdl = format!(r#"<definitions xmlns="http://schemas.xmlsoap.org/wsdl/"><types>{text}</types></definitions>"#);
    let legacy = Project::with(&[("p.bpel", LEGACY), ("p.wsdl", &wsdl)]);
    for project in [legacy, reading("count($start/p:a) != 2", &[("s.xsd", &text)])] {
        let clause = r#"answer(kind, operator, function, variable, declared) <--
            step_of(n, start), written_as(start, e), xml(e, _, kind),
            evaluates(n, whole), xpath_operator(whole, operator), xpath_operand(whole, 1, call),
            xpath_call(call, "", function), xpath_operand(call, 1, argument), selects(argument, p),
            path_variable(p, v), variable_element(v, d), xml_attribute(d, "name", variable),
            path_declaration(p, field), xml_attribute(field, "name", declared);"#;
        assert_eq!(answers(&project, "Text, Text, Text, Text, Text", clause), ["while, !=, count, start, a"]);
    }
}

#[test]
fn a_finding_points_at_the_step_that_is_wrong_whatever_is_escaped_before_it() {
    let text = schema(r#"<element name="root"><complexType/></element>"#);
    for expression in ["1 &lt; $start/p:gone/p:below", "<![CDATA[1 < $start/p:gone]]>", "'é' = $start/p:gone"] {
        let project = reading(expression, &[("s.xsd", &text)]);
        let file = common::audit(project.path("p.bpel"), &[]).remove(0);
        let place = &file.of("impossible-path").next().unwrap().place;
        let line = project.read("p.bpel").lines().nth(place.line - 1).unwrap().to_owned();
        assert!(line.chars().skip(place.column - 1).collect::<String>().starts_with("p:gone"), "{expression}");
    }
}

#[test]
fn a_rule_file_may_have_a_relation_with_the_name_of_an_input() {
    let project = reading("true()", &[]);
    let clause = "relation selects(Text); selects(\"mine\"); answer(t) <-- selects(t);";
    assert_eq!(answers(&project, "Text", clause), ["mine"]);
}
