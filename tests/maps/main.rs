//! Maps: their calls and mediators, what other rules see through them, lineage, and the model against `xsltproc`.

#[path = "../common/mod.rs"]
mod common;
mod engines;
mod inputs;
mod lineage;
mod mediators;
mod planting;
mod processor;
mod seeing_through;

use std::path::PathBuf;

use common::Project;

/// A process with the messages of `rules/maps/shop.wsdl`, which runs `body` between its receive and its reply.
fn shop(body: &str, maps: &[(&str, &str)]) -> Project {
    let process = format!(
        r#"<process name="P" targetNamespace="urn:p" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable"
  xmlns:s="urn:shop" xmlns:ora="http://schemas.oracle.com/xpath/extension" xmlns:xsd="http://www.w3.org/2001/XMLSchema"
  xmlns:bpelx="http://schemas.oracle.com/bpel/extension">
<import namespace="urn:shop" location="shop.wsdl" importType="http://schemas.xmlsoap.org/wsdl/"/>
<variables><variable name="in" messageType="s:order"/><variable name="out" messageType="s:invoice"/>
<variable name="work" element="s:order"/><variable name="text" type="xsd:string"/></variables>
<sequence><receive partnerLink="client" operation="bill" variable="in" createInstance="yes"/>
{body}
<reply partnerLink="client" operation="bill" variable="out"/></sequence></process>"#
    );
    Project::with(&[&[("p.bpel", &*process), ("shop.wsdl", include_str!("../../rules/maps/shop.wsdl"))], maps].concat())
}

fn copy(from: &str, to: &str) -> String {
    format!("<assign><copy><from>{from}</from><to>{to}</to></copy></assign>\n")
}

/// A copy of what `m.xsl` makes of the source to `$out`.
fn transform(source: &str) -> String {
    copy(&format!("ora:doXSLTransformForDoc('m.xsl', {source})"), "$out.body")
}

/// One that makes an invoice with this content, and has these declarations too.
fn stylesheet(content: &str, declarations: &str) -> String {
    format!(
        r#"<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:s="urn:shop">
<xsl:template match="/"><s:invoice>{content}</s:invoice></xsl:template>
{declarations}</xsl:stylesheet>"#
    )
}

/// The folder that `BPEL_FOLDER` names, or else a copy of the example estate, which must be kept while it is used.
fn estate() -> (PathBuf, Project) {
    let example = Project::copy_of("corpus/estate");
    std::fs::create_dir(example.path(".git")).unwrap();
    (std::env::var_os("BPEL_FOLDER").map_or(example.path(""), Into::into), example)
}

fn files_in(folder: &std::path::Path, extensions: &[&str]) -> Vec<PathBuf> {
    let paths = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let is_wanted = |path: &PathBuf| extensions.iter().any(|wanted| path.extension().is_some_and(|it| it == *wanted));
    paths.filter(|path| is_wanted(path) && path.is_file() && !path.iter().any(|it| it == "SCA-INF")).collect()
}

/// The tuples of these relations for a process, by relation.
fn facts<const N: usize>(process: &std::path::Path, relations: [&str; N]) -> [Vec<Vec<String>>; N] {
    let folder = tempfile::tempdir().unwrap();
    let (process, out) = (process.to_str().unwrap(), folder.path().to_str().unwrap());
    common::run(["facts", process, "--relation", &relations.join(","), "--out", out]);
    let rows = |text: String| text.lines().map(|line| line.split('\t').map(str::to_owned).collect()).collect();
    relations.map(|name| std::fs::read_to_string(folder.path().join(format!("{name}.facts"))).map_or(Vec::new(), rows))
}
