//! Estates of any size, whose composites share schemas and call each other.

use std::path::Path;
use std::{fs, io};

use crate::shapes::each;

pub const SIZES: [usize; 3] = [100, 1_000, 10_000];

/// How many composites lie in one folder, and share the schema of their domain.
const DOMAIN: usize = 50;
const FIELDS: usize = 30;
const XSD: &str = r#"xmlns:xsd="http://www.w3.org/2001/XMLSchema""#;

pub fn write(folder: &Path, composites: usize) -> io::Result<()> {
    let save = |path: String, text: String| {
        let file = folder.join(path);
        fs::create_dir_all(file.parent().unwrap_or(folder)).and_then(|()| fs::write(file, text))
    };
    save("mds/apps/common/Record.xsd".to_owned(), common_schema())?;
    for index in 0..composites {
        let (domain, project) = (index / DOMAIN, format!("domain{}/Service{index}/SOA", index / DOMAIN));
        if index.is_multiple_of(DOMAIN) {
            save(format!("mds/apps/domain{domain}/Messages.xsd"), domain_schema(domain))?;
        }
        save(format!("mds/apps/domain{domain}/Service{index}.wsdl"), wsdl(index))?;
        save(format!("{project}/composite.xml"), composite(index))?;
        save(format!("{project}/BPEL/Service{index}.bpel"), process(index))?;
        for callee in callees(index) {
            let map = stylesheet(&format!("domain{domain}"), &format!("domain{}", callee / DOMAIN));
            save(format!("{project}/Transformations/To{callee}.xsl"), map)?;
        }
    }
    Ok(())
}

/// The one before it, which makes a chain through the whole estate, and one that more and more others call.
fn callees(index: usize) -> Vec<usize> {
    let mut callees = Vec::from_iter(index.checked_sub(1).into_iter().flat_map(|before| [before, before.isqrt()]));
    callees.dedup();
    callees
}

fn schema(name: &str, content: &str) -> String {
    format!(
        r#"<xsd:schema {XSD} targetNamespace="urn:{name}" xmlns:c="urn:common" elementFormDefault="qualified">
{content}
<xsd:element name="message" type="c:Record"/>
</xsd:schema>"#
    )
}

fn common_schema() -> String {
    let fields = each(0..FIELDS, |it| format!(r#"<xsd:element name="field{it}" type="xsd:string"/>"#));
    schema(
        "common",
        &format!(r#"<xsd:complexType name="Record"><xsd:sequence>{fields}</xsd:sequence></xsd:complexType>"#),
    )
}

fn domain_schema(domain: usize) -> String {
    schema(&format!("domain{domain}"), r#"<xsd:import namespace="urn:common" schemaLocation="../common/Record.xsd"/>"#)
}

fn stylesheet(from: &str, to: &str) -> String {
    let copy = |it| format!(r#"<c:field{it}><xsl:value-of select="/from:message/c:field{it}"/></c:field{it}>"#);
    format!(
        r#"<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:c="urn:common" xmlns:from="urn:{from}" xmlns:to="urn:{to}">
<xsl:template match="/"><to:message>{}</to:message></xsl:template>
</xsl:stylesheet>"#,
        each(0..FIELDS, copy)
    )
}

fn wsdl(index: usize) -> String {
    let domain = index / DOMAIN;
    format!(
        r#"<definitions targetNamespace="urn:s{index}" xmlns="http://schemas.xmlsoap.org/wsdl/" {XSD}
    xmlns:s="urn:s{index}" xmlns:d="urn:domain{domain}" xmlns:p="http://docs.oasis-open.org/wsbpel/2.0/plnktype">
<types><xsd:schema><xsd:import namespace="urn:domain{domain}" schemaLocation="Messages.xsd"/></xsd:schema></types>
<message name="Message"><part name="payload" element="d:message"/></message>
<portType name="Port">
<operation name="run"><input message="s:Message"/><output message="s:Message"/></operation>
</portType>
<p:partnerLinkType name="Link"><p:role name="provider" portType="s:Port"/></p:partnerLinkType>
</definitions>"#
    )
}

fn location(index: usize) -> String {
    format!("oramds:/apps/domain{}/Service{index}.wsdl", index / DOMAIN)
}

fn composite(index: usize) -> String {
    let interface = |it: usize| format!(r#"<interface.wsdl interface="urn:s{it}#wsdl.interface(Port)"/>"#);
    let wire =
        |from: &str, to: &str| format!("<wire><source.uri>{from}</source.uri><target.uri>{to}</target.uri></wire>");
    let reference = |it: usize| {
        let binding = format!(r#"<binding.ws location="http://soa/soa-infra/services/default/Service{it}/api?WSDL"/>"#);
        let wire = wire(&format!("Main/To{it}"), &format!("To{it}"));
        format!(r#"<reference name="To{it}">{}{binding}</reference>{wire}"#, interface(it))
    };
    format!(
        r#"<composite name="Service{index}" xmlns="http://xmlns.oracle.com/sca/1.0">
<service name="api">{}<binding.ws/></service>
<component name="Main"><implementation.bpel src="BPEL/Service{index}.bpel"/></component>
{}{}
</composite>"#,
        interface(index),
        wire("api", "Main/client"),
        each(callees(index), reference)
    )
}

fn process(index: usize) -> String {
    let (called, all) = (callees(index), [vec![index], callees(index)].concat());
    let prefixes = each(all.clone(), |it| format!(r#"xmlns:s{it}="urn:s{it}""#));
    let imports = each(all.clone(), |it| {
        format!(
            r#"<import namespace="urn:s{it}" location="{}" importType="http://schemas.xmlsoap.org/wsdl/"/>"#,
            location(it)
        )
    });
    let variables = each(all, |it| format!(r#"<variable name="v{it}" messageType="s{it}:Message"/>"#));
    let link = |it| format!(r#"<partnerLink name="To{it}" partnerLinkType="s{it}:Link" partnerRole="provider"/>"#);
    let call = |it| {
        format!(
            r#"<assign><copy><from>ora:doXSLTransformForDoc("../Transformations/To{it}.xsl", $v{index}.payload)</from>
<to variable="v{it}" part="payload"/></copy></assign>
<invoke partnerLink="To{it}" operation="run" inputVariable="v{it}" outputVariable="v{it}"/>
<if><condition>$v{it}.payload/c:field0 != ''</condition>
<assign><copy><from>$v{it}.payload/c:field1</from><to>$v{index}.payload/c:field{}</to></copy></assign></if>"#,
            it % FIELDS
        )
    };
    format!(
        r#"<process name="Service{index}" targetNamespace="urn:p{index}" xmlns:c="urn:common" {prefixes}
    xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable"
    xmlns:ora="http://schemas.oracle.com/xpath/extension">
{imports}
<partnerLinks><partnerLink name="client" partnerLinkType="s{index}:Link" myRole="provider"/>{}</partnerLinks>
<variables>{variables}</variables>
<sequence>
<receive partnerLink="client" operation="run" variable="v{index}" createInstance="yes"/>
{}
<reply partnerLink="client" operation="run" variable="v{index}"/>
</sequence>
</process>"#,
        each(called.clone(), link),
        each(called, call)
    )
}
