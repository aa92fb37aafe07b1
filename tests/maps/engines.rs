//! Where engines run a stylesheet in different ways.

use crate::common::audit;
use crate::{copy, shop, stylesheet};

/// The findings on a map that reads this path inside a loop over its parameter, which is an invoice.
fn inside_a_parameter(path: &str, profile: &str) -> Vec<String> {
    let content = format!(r#"<xsl:for-each select="$other/s:invoice"><xsl:value-of select="{path}"/></xsl:for-each>"#);
    let call = copy("ora:doXSLTransformForDoc('m.xsl', $in.body, 'other', $out.body)", "$out.body");
    let project = shop(&call, &[("m.xsl", &stylesheet(&content, r#"<xsl:param name="other"/>"#))]);
    let rules = "map-impossible-read,map-arguments,invalid-map";
    let file = audit(project.path("p.bpel"), &["--select", rules, "--profile", profile]).remove(0);
    file.findings.into_iter().map(|it| format!("{} {}", it.severity, it.rule)).collect()
}

#[test]
fn only_on_oracle_does_an_absolute_path_leave_a_parameter_for_the_source() {
    let (tolerated, blank) = ("note invalid-map", "warning map-impossible-read");
    assert_eq!(inside_a_parameter("/s:order/s:number", "oracle"), [tolerated]);
    assert_eq!(inside_a_parameter("/s:order/s:absent", "oracle"), [blank, tolerated]);
    assert_eq!(inside_a_parameter("/s:invoice", "oracle"), [""; 0]);
    assert_eq!(inside_a_parameter("$other/s:order", "oracle"), ["warning map-arguments"]);
    assert_eq!(inside_a_parameter("/s:order/s:number", "ode"), ["warning map-arguments"]);
}
