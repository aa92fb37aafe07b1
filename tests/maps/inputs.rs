//! Maps as people save them, damaged ones, and those that pass a limit.
//!
//! `BPEL_FOLDER=DIR cargo test --test maps parsed -- --nocapture` lists the maps of any folder that are not parsed.

use std::collections::HashSet;

use crate::common::{Finding, Project, audit};
use crate::{copy, estate, files_in, shop, stylesheet, transform};

const QUERY: &str = "declare namespace s = 'urn:shop'; declare variable $o external;\n";

fn querying(query: &str) -> Project {
    shop(&copy("ora:processXQuery10('m.xqy', 'o', $in.body)", "$out.body"), &[("m.xqy", query)])
}

fn messages(project: &Project) -> Vec<String> {
    let file = audit(project.path("p.bpel"), &["--select", "maps"]).remove(0);
    assert_eq!(file.error, None);
    file.findings.into_iter().map(|it| it.message).chain(file.not_understood.into_iter().map(|it| it.what)).collect()
}

#[test]
fn nearly_all_distinct_maps_are_parsed() {
    let ((folder, _example), mut seen) = (estate(), HashSet::new());
    let mut maps = files_in(&folder, &["xsl", "xslt", "xq", "xqy"]);
    maps.retain(|path| seen.insert(std::fs::read(path).unwrap()));
    let mut failed = HashSet::new();
    for some in maps.chunks(50) {
        let call = |path: &std::path::PathBuf| {
            let function = if path.extension().unwrap().as_encoded_bytes()[1] == b'q' { "XQuery" } else { "XSLT" };
            let location =
                percent_encoding::utf8_percent_encode(path.to_str().unwrap(), percent_encoding::NON_ALPHANUMERIC);
            copy(&format!("ora:process{function}('{location}', $text, $text)"), "$text")
        };
        let project = shop(&String::from_iter(some.iter().map(call)), &[]);
        let file = audit(project.path("p.bpel"), &["--select", "invalid-map"]).remove(0);
        let is_unparsed = |it: &&Finding| {
            (it.severity == "error" && !it.message.contains("it has no ")) || it.message.contains("unchecked")
        };
        for finding in file.findings.iter().filter(is_unparsed) {
            println!(
                "{}:{}: {}",
                finding.place.path.as_deref().unwrap_or_default(),
                finding.place.line,
                finding.message
            );
            failed.insert(finding.place.path.clone().unwrap_or(finding.message.clone()));
        }
        file.not_understood.iter().for_each(|gap| println!("not understood: {}", gap.what));
    }
    println!("parsed {} of {}", maps.len() - failed.len(), maps.len());
    assert!(maps.len() >= 5 && 100 * failed.len() <= maps.len());
}

#[test]
fn a_query_gives_the_same_finding_in_any_encoding_and_with_any_line_ending() {
    let query = format!("{QUERY}<s:invoice><s:reference>{{data($o/s:número)}}</s:reference></s:invoice>");
    let declared = format!("xquery version \"1.0\" encoding \"Cp1252\"; {query}");
    let utf16 = [0xfeff].into_iter().chain(query.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let latin = declared.chars().map(|it| it as u8).collect();
    for bytes in [format!("\u{feff}{query}").into_bytes(), query.replace('\n', "\r\n").into_bytes(), utf16, latin] {
        let project = querying("");
        std::fs::write(project.path("m.xqy"), bytes).unwrap();
        assert_eq!(messages(&project), ["by its schema, `order/número` selects nothing"]);
    }
}

#[test]
fn deep_nesting_is_refused_by_name() {
    let nested = |open: &str, close: &str| open.repeat(5_000) + &close.repeat(5_000);
    for query in [nested("(", ")"), nested("<a>", "</a>"), nested("<a>{", "}</a>"), nested("(:", ":)")] {
        assert_eq!(
            messages(&querying(&query)),
            ["`m.xqy` went unchecked: it nests deeper than the limit of 200 levels"]
        );
    }
    let map = stylesheet(&nested("<xsl:if test='1'>", "</xsl:if>"), "");
    let found = messages(&shop(&transform("$in.body"), &[("m.xsl", &map)]));
    assert_eq!(found, ["`m.xsl` went unchecked: elements nest deeper than the limit of 1,000 levels"]);
}

#[test]
fn a_map_that_would_take_too_long_is_listed_as_not_understood() {
    let doubling = (1..60).map(|n| format!("let $v{n} := <a>{{$v{0}}}<b>{{$v{0}}}</b></a>\n", n - 1));
    let query = format!("{QUERY}let $v0 := $o/s:nmber\n{} return $v59", String::from_iter(doubling));
    let found = messages(&querying(&query));
    assert!(found[0].contains("nmber") && found[1].contains("the limit of 3,000,000 steps"), "{found:?}");
    let chain = (0..3_000).map(|n| format!("declare function local:f{n}($x) {{ local:f{}($x) }};", n + 1));
    let query = format!("{QUERY}{} declare function local:f3000($x) {{ $x }}; local:f0($o)", String::from_iter(chain));
    assert!(messages(&querying(&query))[0].contains("nest deeper than the limit of 1,200"));
}

#[test]
fn recursion_and_circular_includes_end() {
    let declarations = r#"<xsl:include href="m.xsl"/><xsl:variable name="a" select="$b"/><xsl:variable name="b" select="$a"/>
        <xsl:template name="again"><s:row/><xsl:call-template name="again"/></xsl:template>"#;
    let map = stylesheet(r#"<xsl:call-template name="again"/><xsl:apply-templates select="/"/><s:rwo/>"#, declarations);
    assert_eq!(
        messages(&shop(&transform("$in.body"), &[("m.xsl", &map)])),
        ["its schema does not allow `invoice/rwo`"]
    );
}

#[test]
fn an_instruction_that_is_not_understood_leaves_the_rest_checked() {
    let map = stylesheet(r#"<s:reference><xsl:apply-imports/></s:reference><s:remrk/>"#, "");
    let found = messages(&shop(&transform("$in.body"), &[("m.xsl", &map)]));
    assert!(found.len() == 2 && found[0].contains("remrk") && found[1].starts_with("an instruction at"), "{found:?}");
}

#[test]
fn a_comment_in_a_map_suppresses_and_a_baseline_outlasts_new_prefixes() {
    let line = "<s:reference>{data($o/s:nmber)}</s:reference>";
    let ignored = querying(&format!("{QUERY}<s:invoice>{{\n(: bpel-audit: ignore maps :)\n{line}\n}}</s:invoice>"));
    assert_eq!(messages(&ignored), [""; 0]);
    let project = querying(&format!("{QUERY}<s:invoice>{line}</s:invoice>"));
    assert_eq!(project.findings(&["m.xqy"]), ["m.xqy:2 warning[map-impossible-read]"]);
    project.run(&["check", ".", "--write-baseline", "old.json"]);
    project.write(
        "m.xqy",
        &format!("\n\n{}", project.read("m.xqy").replace("s:", "ns7:").replace("namespace s", "namespace ns7")),
    );
    assert_eq!(project.findings(&[".", "--baseline", "old.json"]), [""; 0]);
}

#[test]
fn no_mutation_of_a_map_makes_the_analysis_fail() {
    let pieces = [
        "{", "}", "<", ">", "/", "//", "(", ")", "[", "$", "'", "\"", "..", "*", "@", "é", ":", "&amp;", "|", " ", ",",
    ];
    let (mut random, seeds) = (fastrand::Rng::with_seed(15), files_in("rules/maps/maps".as_ref(), &["xsl", "xqy"]));
    let rounds = std::env::var("MUTATIONS").map_or(600, |count| count.parse().unwrap());
    let (mut maps, mut body) = (Vec::new(), String::new());
    for number in 0..rounds {
        let seed = &seeds[random.usize(..seeds.len())];
        let mut text = std::fs::read_to_string(seed).unwrap();
        for _ in 0..random.usize(1..3) {
            let [at, from] = [(); 2].map(|()| text.floor_char_boundary(random.usize(text.len() / 4..text.len())));
            let stretch = |at: usize, most| at..text.ceil_char_boundary(at + most);
            let moved = text[stretch(from, random.usize(..40))].to_owned();
            text.replace_range(
                stretch(at, random.usize(..4)),
                if random.bool() { &moved } else { random.choice(pieces).unwrap() },
            );
        }
        let (is_query, name) = (seed.extension().unwrap() == "xqy", format!("m{number}"));
        let call =
            if is_query { format!("processXQuery10('{name}', 'order'") } else { format!("processXSLT('{name}'") };
        body += &copy(&format!("ora:{call}, $in.body)"), "$out.body");
        maps.push((name, text));
    }
    let project = shop(&body, &Vec::from_iter(maps.iter().map(|(name, text)| (&**name, &**text))));
    let outcome = project.run(&["check", "p.bpel", "--select", "maps", "--min-severity", "note"]);
    assert!(outcome.status == 1 && outcome.stderr.is_empty(), "{}", outcome.stderr);
    assert!(outcome.stdout.contains("is malformed") && outcome.stdout.contains("selects nothing"));
}

#[test]
fn a_changed_map_stands_for_a_process_that_reaches_it_only_through_other_maps() {
    let outer = stylesheet(r#"<xsl:call-template name="rows"/>"#, r#"<xsl:include href="middle%20part.xsl"/>"#);
    let part = |content: &str| {
        format!(
            r#"<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:s="urn:shop">{content}</xsl:stylesheet>"#
        )
    };
    let (middle, inner) =
        (part(r#"<xsl:include href="inner.xsl"/>"#), part(r#"<xsl:template name="rows"><s:rwo/></xsl:template>"#));
    let project =
        shop(&transform("$in.body"), &[("m.xsl", &outer), ("middle part.xsl", &middle), ("inner.xsl", &inner)]);
    assert_eq!(project.findings(&["inner.xsl", "--select", "maps"]), ["inner.xsl:1 warning[map-impossible-write]"]);
}

#[test]
fn each_copy_of_a_process_has_its_findings_in_its_own_map() {
    let original = shop(&transform("$in.body"), &[("m.xsl", &stylesheet("<s:rwo/>", ""))]);
    let project = Project::with(&[]);
    for (folder, file) in
        ["a", "b", "c"].into_iter().flat_map(|it| ["p.bpel", "shop.wsdl", "m.xsl"].map(|file| (it, file)))
    {
        project.write(&format!("{folder}/{file}"), &original.read(file));
    }
    project.write("c/m.xsl", &stylesheet("\n<s:rwo/>", ""));
    let files = crate::common::audit(project.path(""), &["--select", "maps", "--jobs", "1"]);
    let place = |file: &crate::common::File| {
        let place = &file.of("map-impossible-write").next().unwrap().place;
        format!("{}:{}", place.path.as_ref().unwrap().rsplit(['/', '\\']).nth(1).unwrap(), place.line)
    };
    assert_eq!(Vec::from_iter(files.iter().map(place)), ["a:2", "b:2", "c:3"]);
}

#[test]
fn variables_and_templates_of_one_local_name_in_two_namespaces_stay_apart() {
    let uses = r#"<s:reference xmlns:a="urn:a" xmlns:b="urn:b">
        <xsl:value-of select="concat($a:part/s:number, $b:part/s:item)"/></s:reference>
        <xsl:call-template name="b:rows" xmlns:b="urn:b"/>"#;
    let declarations = r#"<xsl:variable name="a:part" xmlns:a="urn:a" select="/s:order"/>
        <xsl:variable name="b:part" xmlns:b="urn:b" select="/s:order/s:line"/>
        <xsl:template name="other:rows" xmlns:other="urn:b"><s:row/></xsl:template>
        <xsl:template name="a:rows" xmlns:a="urn:a"><s:rwo/></xsl:template>"#;
    let found = |uses: &str| messages(&shop(&transform("$in.body"), &[("m.xsl", &stylesheet(uses, declarations))]));
    assert_eq!(found(uses), [""; 0]);
    assert_eq!(found(&uses.replace("$b:part", "$a:part")).len(), 1);
}

#[test]
fn a_changed_map_stands_for_its_caller_whatever_dots_and_spaces_its_name_has() {
    let project = shop(&transform("$in.body"), &[("m.xsl", &stylesheet("<s:rwo/>", ""))]);
    project.write("q.bpel", &project.read("p.bpel").replace("m.xsl", "my%20m.xsl.xslt"));
    project.write("my m.xsl.xslt", &project.read("m.xsl"));
    let audited = |map| Vec::from_iter(crate::common::audit(project.path(map), &[]).into_iter().map(|it| it.path));
    assert!(matches!(&audited("my m.xsl.xslt")[..], [only] if only.ends_with("q.bpel")));
}

#[test]
fn the_relations_of_stray_fields_are_the_whole_ones_for_those_fields() {
    for (narrow, whole, process) in [
        ("stray_step", "map_step", "rules/maps/map-impossible-read.bpel"),
        ("stray_write", "map_writes", "rules/maps/map-impossible-write.bpel"),
        ("stray_namespace", "field_namespace", "rules/maps/map-impossible-write.bpel"),
    ] {
        let [narrow, whole, undeclared, other_root] =
            crate::facts(process.as_ref(), [narrow, whole, "field_undeclared", "field_other_root"]);
        let is_stray = |row: &&Vec<String>| undeclared.iter().chain(&other_root).any(|it| it[0] == row[0]);
        assert!(!narrow.is_empty() && narrow.len() < whole.len());
        assert_eq!(Vec::from_iter(&narrow), Vec::from_iter(whole.iter().filter(is_stray)));
    }
}
