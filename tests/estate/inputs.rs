//! Descriptors that are damaged, or that are not what their names say.

use crate::common::Project;
use crate::{edit, garden, items, json, process, service, text};

#[test]
fn no_change_to_a_descriptor_ends_a_command_with_a_panic() {
    let (project, mut random) = (garden(), fastrand::Rng::with_seed(7));
    let files =
        walkdir::WalkDir::new("corpus/estate").sort_by_file_name().into_iter().flatten().map(|it| it.into_path());
    let is_descriptor = |it: &std::path::PathBuf| {
        ["xml", "jca", "proxy", "pipeline", "bix", "componentType"]
            .iter()
            .any(|own| it.extension().is_some_and(|it| it == *own))
    };
    let paths: Vec<_> =
        files.filter(is_descriptor).map(|it| it.strip_prefix("corpus/estate").unwrap().display().to_string()).collect();
    let piece = regex::Regex::new(r#"\s[\w:.]+="[^"]*"|<[\w:.-]+[^<>]*/>|>[^<>\s]+<"#).unwrap();
    for round in 0..12 {
        for path in &paths {
            let original = std::fs::read_to_string(format!("corpus/estate/{path}")).unwrap();
            let damaged = piece.replace_all(&original, |it: &regex::Captures| match (random.u8(..8), &it[0][..1]) {
                (0, ">") => ">é/*/<".to_owned(),
                (0, _) if !it[0].contains("xmlns") => String::new(),
                (1, "<") => it[0].repeat(2),
                _ => it[0].to_owned(),
            });
            project.write(path, &damaged);
        }
        for command in ["check", "inventory", "graph"] {
            let outcome = project.run(&[command, "."]);
            assert!(
                !outcome.stderr.contains("panicked") && !outcome.stderr.contains("a bug"),
                "{round}: {}",
                outcome.stderr
            );
        }
    }
}

#[test]
fn a_descriptor_that_cannot_be_read_is_never_clean_and_another_tools_file_is_passed_over() {
    let project = Project::with(&[("ant/deploy.xml", "<project/>")]);
    service(&project, ".", "A", &["B"]);
    assert_eq!(project.run(&["check", ".", "--select", "estate"]).status, 0);
    project.write("B/composite.xml", "<composite");
    let outcome = project.run(&["check", ".", "--select", "estate"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("B/composite.xml:1:"), "{}", outcome.stderr);
    assert!(text(&items(&json(&project, &["inventory", "."]), "unresolved")[0], "reason").contains("cannot be read"));
}

#[test]
fn nothing_is_claimed_of_a_callee_that_cannot_be_read() {
    let project = Project::with(&[(".git/HEAD", "")]);
    service(&project, ".", "A", &["B"]);
    service(&project, ".", "B", &[]);
    project
        .write("B/B.bpel", &process("B", r#"<receive partnerLink="client" operation="other" createInstance="yes"/>"#));
    assert_eq!(project.findings(&["A", "--select", "estate"]), ["A/A.bpel:4 warning[contract-mismatch]"]);
    project.run(&["check", "A", "--write-baseline", "baseline.json"]);
    let accepted = project.read("baseline.json");
    project.write("B/B.bpel", "<process");
    assert_eq!(project.findings(&["A", "--select", "estate"]), [""; 0]);
    let caller = &json(&project, &["check", "A"])["files"][0];
    assert!(caller["not_checked"].to_string().contains("contract-mismatch"), "{caller}");
    assert!(caller["properties"]["deadlock-free"].is_null(), "{caller}");
    project.run(&["check", "A", "--write-baseline", "baseline.json"]);
    assert!(accepted.contains("contract-mismatch") && project.read("baseline.json") == accepted);
    edit(&project, "A/A.bpel", "<invoke ", r#"<invoke partnerLink="unwired" operation="call"/><invoke "#);
    let written = [(); 2].map(|()| {
        project.run(&["check", "A", "--write-baseline", "baseline.json"]);
        project.read("baseline.json")
    });
    assert!(written[0].contains("missing-wire") && written[0] == written[1], "{}", written[1]);
}

#[test]
fn a_caller_is_not_checked_if_a_proxy_that_cannot_be_read_may_have_its_address() {
    let (project, proxy) = (garden(), "CreditGateway/Proxy/CreditProxy.proxy");
    let is_checked = |process: &str| {
        !json(&project, &["check", process])["files"][0]["not_checked"].to_string().contains("contract-mismatch")
    };
    let (caller, other) = ("OrderProcess/SOA/BPEL/FulfilOrder.bpel", "StockService/SOA/BPEL/ManageStock.bpel");
    project.write("CreditGateway/Proxy/Empty.proxy", "");
    assert!(is_checked(caller));
    project.write(proxy, &project.read(proxy)[..200]);
    assert_eq!((is_checked(caller), is_checked(other)), (false, true));
}

#[test]
fn a_file_that_a_project_needs_and_that_cannot_be_read_is_an_error() {
    let bus = ["Pipeline/CreditPipeline.pipeline", "Business/CreditCheck.bix"].map(|it| format!("CreditGateway/{it}"));
    let errors = |project: &Project| project.findings(&[".", "--select", "missing-wire", "--min-severity", "error"]);
    for path in ["CreditCheck/AccountDb_db.jca", "CreditCheck/CheckCredit.componentType", &bus[0], &bus[1]] {
        let project = garden();
        project.write(path, &project.read(path)[..300]);
        assert_eq!((errors(&project).len(), project.run(&["inventory", "."]).status), (1, 2), "{path}");
    }
    let project = garden();
    assert_eq!(errors(&project), [""; 0]);
    std::fs::remove_file(project.path("CreditCheck/AccountDb_db.jca")).unwrap();
    assert!(project.run(&["check", "CreditCheck"]).stdout.contains("cannot read `AccountDb_db.jca`: not found"));
}

#[test]
fn outside_a_checkout_the_users_of_a_shared_file_are_looked_for_in_the_named_folder() {
    let project = garden();
    _ = std::fs::remove_dir_all(project.path(".git"));
    for file in ["mds/apps/garden/xsd/Order.xsd", "CreditGateway/Business/CreditCheck.bix"] {
        assert!(project.run(&["check", file]).stderr.contains("name the folder that holds its users"), "{file}");
        assert_eq!(project.run(&["check", file, "."]).status, 0, "{file}");
    }
}

#[test]
fn a_file_of_service_bus_that_cannot_be_read_is_named_and_another_tools_file_is_passed_over() {
    let project = garden();
    let clean = json(&project, &["inventory", "."]);
    for (path, text) in [
        ("ci/build.pipeline", "node { }"),
        ("ui/types.flow", "a < b"),
        ("ui/A.proxy", "<WebServiceProxy/>"),
        ("Dockerfile.proxy", "FROM nginx"),
    ] {
        project.write(path, text);
    }
    assert_eq!((project.run(&["inventory", "."]).status, json(&project, &["inventory", "."])), (0, clean));
    assert_eq!(project.run(&["check", "--force-exclude", "Dockerfile.proxy"]).status, 0);
    for file in ["Proxy/CreditProxy.proxy", "Pipeline/CreditPipeline.pipeline", "Business/CreditCheck.bix"] {
        let (project, path) = (garden(), format!("CreditGateway/{file}"));
        project.write(&path, &(project.read(&path) + "<<<<<<< HEAD\n"));
        let outcome = project.run(&["inventory", "."]);
        assert!(outcome.status == 2 && outcome.stderr.contains(&format!("{path}:")), "{}", outcome.stderr);
        assert!(outcome.stdout.contains("its target cannot be read"), "{}", outcome.stdout);
    }
}
