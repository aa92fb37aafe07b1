//! The formats for other tools, the pictures, and the command's manners.

mod common;

use std::fs::{self, File};
use std::process::{Command, Stdio};

use common::{Project, process, run};
use serde_json::Value;

const BINARY: &str = env!("CARGO_BIN_EXE_bpel-audit");

#[test]
fn sarif_has_help_related_places_runs_and_fingerprints() {
    let path = "corpus/invoice-matching.bpel";
    let log: Value = serde_json::from_str(&run(["check", path, "--format", "sarif", "--confirm"]).stdout).unwrap();
    let (sarif, file) = (&log["runs"][0], common::audit(path, &[]).remove(0));
    let (result, finding) = (&sarif["results"][0], file.of("uninitialized-read").next().unwrap());
    let rule = &sarif["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
    assert_eq!((&rule["id"], &result["level"]), (&"uninitialized-read".into(), &"warning".into()));
    assert!(rule["help"]["text"].as_str().unwrap().contains("To fix it"));
    assert_eq!(result["locations"][0]["physicalLocation"]["region"]["startLine"], finding.place.line);
    assert_eq!(result["partialFingerprints"]["bpelAudit/v1"], *finding.fingerprint);
    assert_eq!(result["relatedLocations"].as_array().unwrap().len(), finding.related.len());
    assert!(result["codeFlows"][0]["threadFlows"][0]["locations"].as_array().unwrap().len() > 3);
}

#[test]
fn names_and_paths_stay_text_in_every_output() {
    let name = "&lt;b&gt;&quot;&#10;::error::x&#x9b;31m%0A";
    let body = format!(r#"<scope name="{name}"><invoke name="{name}" inputVariable="v{name}"/></scope>"#);
    let path = "a,b::c\n::stop\u{1b}[2J<i>.bpel";
    let project = Project::with(&[(path, &process(&[&format!("v{name}")], &body))]);
    let check = |format| vec!["check", path, "--confirm", "--format", format];
    let others = [["graph", "svg"], ["graph", "dot"], ["bvm", "smv"], ["bvm", "dot"], ["bvm", "svg"]];
    let others = others.map(|[command, format]| vec![command, path, "--format", format]);
    let compare = vec!["compare", path, "--left", "default", "--right", "paper", "--format", "csv"];
    for arguments in ["text", "short", "github", "html"].map(check).into_iter().chain(others).chain([compare]) {
        let outcome = project.run(&arguments);
        let (printed, format) = (outcome.stdout.clone() + &outcome.stderr, arguments[arguments.len() - 1]);
        assert!(outcome.status < 2 && printed.contains("31m"), "{arguments:?}: {printed}");
        assert!(!printed.contains(['\u{1b}', '\u{9b}']), "{arguments:?}");
        assert_eq!(
            printed.lines().filter(|line| line.trim().starts_with("::")).count(),
            usize::from(format == "github")
        );
        assert!(!matches!(format, "html" | "svg") || !(printed.contains("<b>") || printed.contains("<i>")));
        assert!(format != "svg" || roxmltree::Document::parse(&printed).is_ok());
    }
    let annotation = project.run(&check("github")).stdout;
    assert!(annotation.starts_with("::error file=a%2Cb%3A%3Ac%0A%3A%3Astop") && annotation.contains("%250A"));
}

/// The place of the box that has this name, and its classes.
fn box_of(svg: &roxmltree::Document<'_>, name: &str) -> ([i32; 2], String) {
    let group =
        svg.descendants().find(|it| it.has_tag_name("text") && it.text() == Some(name)).unwrap().parent().unwrap();
    let outline = group.children().find(|it| it.has_tag_name("rect")).unwrap();
    (["x", "y"].map(|axis| outline.attribute(axis).unwrap().parse().unwrap()), group.attribute("class").unwrap().into())
}

fn arrows(svg: &roxmltree::Document<'_>, class: &str) -> Vec<String> {
    let paths = svg.descendants().filter(|it| it.attribute("class") == Some(class));
    paths.map(|path| path.first_child().unwrap().text().unwrap().to_owned()).collect()
}

#[test]
fn the_picture_has_branches_side_by_side_handlers_beside_their_scope_links_and_findings() {
    let text = run(["graph", "corpus/travel-booking.bpel"]).stdout;
    let svg = roxmltree::Document::parse(&text).unwrap();
    let [flight, hotel, cancel, pay] = ["BookFlight", "BookHotel", "CancelFlight", "Pay"].map(|it| box_of(&svg, it).0);
    assert!(flight[1] == hotel[1] && flight[0] < cancel[0] && cancel[0] < hotel[0] && pay[1] > hotel[1]);

    let text = run(["graph", "corpus/employee-onboarding.bpel"]).stdout;
    let svg = roxmltree::Document::parse(&text).unwrap();
    assert_eq!((&*box_of(&svg, "CreateAccount").1, &*box_of(&svg, "PrintBadge").1), ("step error", "step"));
    assert_eq!(arrows(&svg, "link"), ["link laptopReady", "link badgeReady"]);
}

#[test]
fn the_picture_of_a_variable_shows_which_writes_reach_which_reads() {
    let set = |name| format!(r#"<assign name="{name}"><copy><from>1</from><to variable="price"/></copy></assign>"#);
    let body = [set("Old"), set("New"), r#"<invoke name="Pay" inputVariable="price"/>"#.to_owned()].concat();
    let project = Project::with(&[("a.bpel", &process(&["price"], &body))]);
    let text = project.run(&["graph", "a.bpel", "--variable", "price"]).stdout;
    assert_eq!(arrows(&roxmltree::Document::parse(&text).unwrap(), "data"), ["New reaches Pay"]);
    assert!(project.run(&["graph", "a.bpel", "--variable", "prize"]).stderr.contains("did you mean `price`?"));
}

#[test]
fn the_output_is_the_same_for_any_number_of_jobs() {
    for format in ["text", "json", "sarif"] {
        let [one, many] = ["1", "7"]
            .map(|jobs| run(["check", "rules/def-use", "missing.bpel", "corpus", "--format", format, "-j", jobs]));
        assert!(one.stdout.contains("uninitialized-read"));
        assert_eq!((one.status, one.stdout, one.stderr), (many.status, many.stdout, many.stderr));
    }
}

#[test]
fn timings_name_each_stage_and_pack() {
    let printed = run(["check", "corpus/mortgage-loan.bpel", "--timings"]).stderr;
    for stage in
        ["read", "lower", "facts", "rules/lib/reachability.dl", "rules/def-use", "rules/deadlock", "findings", "total"]
    {
        assert!(printed.lines().any(|line| line.starts_with(stage) && line.ends_with(" ms")), "{stage}: {printed}");
    }
}

#[test]
fn a_dash_is_standard_input() {
    let path = "corpus/insurance-claim.bpel";
    let arguments = ["check", "-", "--stdin-filename", path, "--format", "json"];
    let piped = Command::new(BINARY).args(arguments).stdin(File::open(path).unwrap()).output().unwrap();
    assert_eq!(String::from_utf8(piped.stdout).unwrap(), run(["check", path, "--format", "json"]).stdout);
}

#[test]
fn no_color_wins_over_forced_colours() {
    let is_coloured = |no_color| {
        let mut command = Command::new(BINARY);
        command.args(["check", "corpus/insurance-claim.bpel"]).env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color);
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!((is_coloured(""), is_coloured("1")), (true, false));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for (arguments, status) in [(["check", "corpus"], 1), (["completions", "bash"], 0)] {
        let (_, writer) = std::io::pipe().map(|(reader, writer)| (drop(reader), writer)).unwrap();
        let output = Command::new(BINARY).args(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(status), Vec::new()));
    }
}

#[test]
fn help_completions_and_the_man_page_know_the_options() {
    assert!(run(["check", "--help"]).stdout.contains("Examples:"));
    assert!(run(["man"]).stdout.contains(r"write\-baseline"));
    assert!(["bash", "zsh", "fish"].iter().all(|shell| run(["completions", shell]).stdout.contains("write-baseline")));
}

#[test]
fn the_library_gives_the_findings_of_the_command() {
    use bpel_audit::{Auditor, Options};
    let read = |path: &str| fs::read_to_string(path).unwrap();
    let options = Options::default().import("insurance-claim.wsdl", &read("corpus/insurance-claim.wsdl"));
    let auditor = Auditor::new(options.rules("house.dl", &read("examples/unguarded-invoke.dl"))).unwrap();
    let report = auditor.audit(&format!("\u{feff}{}", read("corpus/insurance-claim.bpel"))).unwrap();
    let file = common::audit("corpus/insurance-claim.bpel", &["--rules", "examples/unguarded-invoke.dl"]).remove(0);
    assert!(report.gaps.is_empty() && !report.findings.is_empty());
    assert!(report.findings.iter().map(|it| &it.fingerprint).eq(file.findings.iter().map(|it| &it.fingerprint)));
    assert!(auditor.audit("<order/>").unwrap_err().to_string().contains("not a BPEL process"));
    assert!(Auditor::new(Options::default().select("nothing")).is_err());
}

#[test]
fn github_gets_paths_from_its_workspace_and_a_shared_import_is_reported_once() {
    let importing = process(&[], "").replace("<variables>", r#"<import location="shared.wsdl"/><variables>"#);
    let wsdl = r#"<definitions xmlns="http://schemas.xmlsoap.org/wsdl/"><property name="untyped"/></definitions>"#;
    let project = Project::with(&[("src/a.bpel", &importing), ("src/b.bpel", &importing), ("src/shared.wsdl", wsdl)]);
    let mut command = Command::new(BINARY);
    command.args(["check", ".", "--select", "sa00019,sa00010", "--format", "github"]).current_dir(project.path("src"));
    let printed =
        String::from_utf8(command.env("GITHUB_WORKSPACE", project.path("")).output().unwrap().stdout).unwrap();
    let files: Vec<_> = printed.lines().map(|line| line.split(['=', ',']).nth(1).unwrap()).collect();
    assert_eq!(files, ["src/a.bpel", "src/shared.wsdl", "src/b.bpel"]);
}

#[test]
fn an_annotation_has_its_place_and_rule_in_its_message() {
    let project = Project::with(&[("a.bpel", &common::faulty()), ("b.bpel", "<process")]);
    let printed = project.run(&["check", "a.bpel", "b.bpel", "--format", "github"]).stdout;
    let messages: Vec<_> = printed.lines().map(|line| line.splitn(3, "::").last().unwrap()).collect();
    assert!(messages[0].starts_with("a.bpel:6:1: error[uninitialized-read]: `price` is read"), "{printed}");
    assert!(messages[1].starts_with("b.bpel:1:"), "{printed}");
}

#[test]
fn code_scanning_gets_links_whole_regions_and_the_fingerprint_that_it_reads() {
    let project = Project::with(&[("a.bpel", &common::faulty())]);
    let log: Value = serde_json::from_str(&project.run(&["check", ".", "--format", "sarif"]).stdout).unwrap();
    let result = &log["runs"][0]["results"][0];
    assert!(result["message"]["text"].as_str().unwrap().contains("\n[declared here, without a value](1)\n"));
    let end = common::unset_read("Pay", "price").len() + 1;
    let region = serde_json::json!({"startLine": 6, "startColumn": 1, "endLine": 6, "endColumn": end});
    assert_eq!(result["locations"][0]["physicalLocation"]["region"], region);
    assert_eq!(result["partialFingerprints"]["primaryLocationLineHash"], "65331ba607f3224d:1");
}

#[test]
fn more_results_than_code_scanning_takes_are_split_with_the_worst_first() {
    let rule = r#"#[rule(id = "any", severity = "warning", message = "found")] relation any(Node);
        any(n) <-- element(n, "empty");"#;
    let many = process(&[], &"<empty/>\n".repeat(25_000));
    let project = Project::with(&[("a.bpel", &many), ("z.bpel", &common::faulty()), ("any.dl", rule)]);
    let outcome =
        project.run(&["check", ".", "--rules", "any.dl", "--select", "any,uninitialized-read", "--format", "sarif"]);
    let log: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let runs = log["runs"].as_array().unwrap();
    assert_eq!(Vec::from_iter(runs.iter().map(|run| run["results"].as_array().unwrap().len())), [24_999, 2]);
    assert_eq!(runs[0]["results"][0]["level"], "error");
    assert!(runs[1]["automationDetails"]["id"].is_string() && outcome.stderr.contains("GitHub shows 5,000"));
}

#[test]
fn saved_facts_need_no_unescaping() {
    let project = Project::with(&[("a.bpel", &process(&[], r#"<empty name="&quot;a\b&quot;&#9;c&#10;d"/>"#))]);
    project.run(&["facts", "a.bpel", "--relation", "name", "--out", "facts"]);
    let saved = project.read("facts/name.facts");
    let names: Vec<_> = saved.lines().map(|line| line.split_once('\t').unwrap().1).collect();
    assert!(names.contains(&r#""a\b"␉c␊d"#), "{saved}");
}

#[test]
fn places_thousands_of_lines_apart_get_an_excerpt_each_with_the_finding_first() {
    let headings = |gap: usize| {
        let read = "\n".repeat(gap) + r#"<invoke partnerLink="client" operation="tell" inputVariable="x"/>"#;
        let project = Project::with(&[("p.bpel", &process(&["x"], &read))]);
        let text = project.run(&["check", "p.bpel", "--select", "uninitialized-read"]).stdout;
        assert!(text.contains("declared here") && text.contains("this read always fails"), "{text}");
        Vec::from_iter(
            text.split("[ p.bpel:").skip(1).map(|it| it.split(':').next().unwrap().parse::<usize>().unwrap()),
        )
    };
    let (near, far) = (headings(10), headings(3_010));
    assert_eq!((near.len(), far.len(), far[0]), (1, 2, near[0] + 3_000));
    assert!(far[1] < near[0]);
}

#[test]
fn the_summary_comes_after_the_findings_where_both_streams_go_to_one_log() {
    for format in ["short", "github"] {
        let log = tempfile::NamedTempFile::new().unwrap();
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_bpel-audit"));
        command.args(["check", "examples/ferry", "--format", format]);
        command.stdout(log.as_file().try_clone().unwrap()).stderr(log.as_file().try_clone().unwrap()).status().unwrap();
        let text = std::fs::read_to_string(log.path()).unwrap();
        assert!(text.lines().position(|line| line.starts_with("Analysed ")).unwrap() > 0, "{text}");
    }
}
