//! What the rules on variables and paths, and taint, learn from a map.

use crate::{copy, shop, stylesheet, transform};

const REFERENCE: &str = r#"<s:reference><xsl:value-of select="/s:order/s:number"/></s:reference>"#;
const MAYBE_REMARK: &str = r#"<xsl:if test="/s:order/s:remark"><s:remark/></xsl:if>"#;

/// The body starts on line 8.
fn found(body: &str, content: &str, rule: &str) -> Vec<String> {
    let project = shop(body, &[("m.xsl", &stylesheet(content, ""))]);
    let findings = project.findings(&["p.bpel", "--select", rule, "--min-severity", "note"]);
    findings.iter().map(|it| it.replace("p.bpel:", "").replace(&format!("[{rule}]"), "")).collect()
}

#[test]
fn a_copy_needs_the_map_to_have_made_its_destination_and_its_source() {
    let in_both = r#"<xsl:choose><xsl:when test="/s:order/s:remark"><s:remark/></xsl:when>
        <xsl:otherwise><s:remark>none</s:remark></xsl:otherwise></xsl:choose>"#;
    for (content, expected) in
        [(REFERENCE, &["9 warning"][..]), (MAYBE_REMARK, &["9 note"]), ("<s:remark/>", &[]), (in_both, &[])]
    {
        let (write, read) = (copy("'x'", "$out.body/s:remark"), copy("$out.body/s:remark", "$text"));
        assert_eq!(found(&(transform("$in.body") + &write), content, "missing-destination"), expected, "{content}");
        assert_eq!(found(&(transform("$in.body") + &read), content, "optional-source"), expected, "{content}");
    }
    let unknown = r#"<xsl:element name="{name(/*)}"/>"#;
    assert_eq!(
        found(&(transform("$in.body") + &copy("'x'", "$out.body/s:remark")), unknown, "missing-destination"),
        [""; 0]
    );
}

#[test]
fn a_write_is_unused_unless_the_map_names_its_field() {
    let body = copy("$in.body", "$work") + &copy("'x'", "$work/s:remark") + &transform("$work");
    assert_eq!(found(&body, REFERENCE, "unused-write"), ["9 note"]);
    for content in [MAYBE_REMARK, r#"<xsl:copy-of select="/s:order/*"/>"#, r#"<xsl:value-of select="//s:remark"/>"#] {
        assert_eq!(found(&body, content, "unused-write"), [""; 0], "{content}");
    }
}

#[test]
fn a_map_races_only_with_writes_of_what_it_reads() {
    let wait = "<wait><for>'PT5S'</for></wait>";
    let body = format!(
        "<flow>{}<sequence>{wait}{}</sequence></flow>",
        copy("'x'", "$in.body/s:remark"),
        transform("$in.body")
    );
    assert_eq!(found(&body, REFERENCE, "read-write-race"), [""; 0]);
    assert_eq!(found(&body, MAYBE_REMARK, "read-write-race").len(), 1);
}

#[test]
fn an_argument_that_may_be_unset_matters_only_if_the_map_leaves_a_blank_for_it() {
    let body =
        format!("<if><condition>$in.body/s:remark</condition>{}</if>{}", copy("$in.body", "$work"), transform("$work"));
    assert_eq!(found(&body, REFERENCE, "uninitialized-read"), ["9 warning"]);
    assert_eq!(
        found(&body, &format!(r#"<xsl:if test="/s:order/s:number">{REFERENCE}</xsl:if>"#), "uninitialized-read"),
        ["9 note"]
    );
}

#[test]
fn taint_reaches_just_the_fields_that_a_map_feeds() {
    let rule = r#"use taint as secret;
        secret.source_field("price"), secret.sanitiser_function("mask");
        secret.sink(n) <-- operation(n, _, "log");
        #[rule(id = "leak", severity = "error", message = "leak")] relation leak(Node);
        leak(n) <-- secret.flows(n, _, _, _);"#;
    let row = |value: &str| {
        format!(
            r#"<xsl:for-each select="s:order/s:line"><s:row><xsl:value-of select="{value}"/></s:row></xsl:for-each>"#
        )
    };
    for (content, logged, is_leak) in [
        (row("s:price"), "s:row", true),
        (row("s:price * 2"), "s:row", true),
        (row("."), "s:row", true),
        (row("s:item"), "s:row", false),
        (row("s:item[../s:price > 1]"), "s:row", false),
        (row("s:mask(s:price)"), "s:row", false),
        (row("s:price") + REFERENCE, "s:reference", false),
        (r#"<xsl:copy-of select="/s:order/s:line"/>"#.to_owned(), "s:line/s:price", true),
        (r#"<xsl:copy-of select="/s:order/s:line"/>"#.to_owned(), "s:line/s:item", false),
        ("<xsl:apply-imports/>".to_owned(), "s:row", true),
    ] {
        // The second way has the map's reads narrowed, as the process writes a part of its argument.
        for start in [transform("$in.body"), copy("'x'", "$in.body/s:line/s:item") + &transform("$in.body")] {
            let log = r#"<invoke partnerLink="log" operation="log" inputVariable="text"/>"#;
            let body = start + &copy(&format!("$out.body/{logged}"), "$text") + log;
            let project = shop(&body, &[("m.xsl", &stylesheet(&content, "")), ("leak.dl", rule)]);
            let findings = project.findings(&["p.bpel", "--rules", "leak.dl", "--select", "leak"]);
            assert_eq!(!findings.is_empty(), is_leak, "{content} {logged}");
        }
    }
}
