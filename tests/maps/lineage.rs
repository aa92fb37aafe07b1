//! The command `lineage`.

use serde_json::Value;

use crate::common::Project;
use crate::{copy, shop, stylesheet, transform};

fn project() -> Project {
    let content = r#"
<s:reference><xsl:value-of select="concat('R', /s:order/s:number)"/></s:reference>
<xsl:if test="/s:order/@channel = 'web'"><s:remark><xsl:value-of select="/s:order/s:remark"/></s:remark></xsl:if>
<s:row>fixed</s:row>"#;
    let body =
        copy("$in.body", "$work") + &copy("string($in.body/s:line[1]/s:item)", "$work/s:remark") + &transform("$work");
    shop(&body, &[("m.xsl", &stylesheet(content, ""))])
}

/// Each step without its column, indented by its depth.
fn steps(project: &Project, arguments: &[&str]) -> Vec<String> {
    let outcome = project.run(&[&["lineage", "p.bpel"], arguments].concat());
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    outcome.stdout.lines().skip(1).map(|line| line[2..line.rfind(':').unwrap()].replace('(', "at ")).collect()
}

#[test]
fn a_value_is_followed_back_through_a_map_and_whole_copies_and_past_nothing_that_overwrites_it() {
    assert_eq!(
        steps(&project(), &["$out.body/s:reference"]),
        [
            "work/number is used to compute out.body/reference at m.xsl:3",
            "  in.body/number is passed on to work/number at p.bpel:8",
            "    in.body/number is received from client.bill at p.bpel:7",
        ]
    );
    assert_eq!(
        steps(&project(), &["out/invoice/remark"]),
        [
            "work/@channel is only tested for out.body/remark at m.xsl:4",
            "work/remark is passed on to out.body/remark at m.xsl:4",
            "  in.body/line/item is passed on to work/remark at p.bpel:9",
            "    in.body/line/item is received from client.bill at p.bpel:7",
        ]
    );
    assert_eq!(steps(&project(), &["invoice/row"]), ["out.body/row is made from no other field at m.xsl:5"]);
}

#[test]
fn a_value_is_followed_forwards_only_while_it_lasts() {
    assert_eq!(
        steps(&project(), &["in.body/number", "--forward"]),
        [
            "in.body/number is passed on to work/number at p.bpel:8",
            "  work/number is used to compute out.body/reference at m.xsl:3",
            "    out.body/reference is sent to client.bill at p.bpel:12",
        ]
    );
    assert_eq!(
        steps(&project(), &["in.body/remark", "--forward"]),
        ["in.body/remark is passed on to work/remark at p.bpel:8"]
    );
}

#[test]
fn a_value_is_followed_through_a_subprocess_and_round_a_loop() {
    let call = r#"<bpelx:call target="label"><bpelx:param name="given" variable="in" part="body"/></bpelx:call>"#;
    let project =
        shop(&format!("<while><condition>$text</condition>{call}</while>{}", copy("$text", "$out.body/s:remark")), &[]);
    let routine = format!(
        r#"<bpelx:inlineSubProcess name="label"><variables><variable name="given" element="s:order"/></variables>{}</bpelx:inlineSubProcess><sequence>"#,
        copy("concat($text, $given/s:number)", "$text").trim()
    );
    project.write("p.bpel", &project.read("p.bpel").replacen("<sequence>", &routine, 1));
    let found = steps(&project, &["out.body/remark"]).join("\n");
    assert!(
        found.contains("given/number is used to compute text") && found.contains("in.body/number is received"),
        "{found}"
    );
}

#[test]
fn json_and_the_picture_have_each_step() {
    let project = project();
    let shown = |format| project.run(&["lineage", "p.bpel", "out.body/remark", "--format", format]).stdout;
    let report: Value = serde_json::from_str(&shown("json")).unwrap();
    let step = |index: &Value| &report["steps"][index.as_u64().unwrap() as usize];
    let passing = step(&report["first"][1]);
    assert_eq!((&passing["kind"], &passing["path"], &passing["line"]), (&"passes".into(), &"m.xsl".into(), &4.into()));
    assert_eq!(step(&passing["next"][0])["from"], "in.body/line/item");
    let svg = shown("svg");
    let picture = roxmltree::Document::parse(&svg).unwrap();
    let count = |class| picture.descendants().filter(|it| it.attribute("class") == Some(class)).count();
    assert_eq!((count("wire"), count("name")), (4, 5));
}

#[test]
fn a_field_that_is_not_there_is_refused_with_the_near_name() {
    for (field, hint) in [
        ("out.body/refrence", "did you mean `reference`?"),
        ("wrk/number", "did you mean `work`?"),
        ("out.p", "only `body`"),
    ] {
        let outcome = project().run(&["lineage", "p.bpel", field]);
        assert!(outcome.status == 2 && outcome.stderr.contains(hint), "{}", outcome.stderr);
    }
}
