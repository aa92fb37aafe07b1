//! Misspells one step of a path in each process, and counts how many of those the default audit finds.
//!
//! `BPEL_FOLDER=DIR cargo test --test misspellings -- --nocapture` does so for up to 100 processes of any checkout.

mod common;

use std::io::Write;
use std::ops::Range;
use std::path::Path;
use std::process::{Command, Stdio};

/// The names of the steps in a process's copies and conditions, found without the tool's own parser.
fn steps(text: &str) -> Vec<Range<usize>> {
    let Ok(document) = roxmltree::Document::parse(text) else { return Vec::new() };
    let holds_code = |node: roxmltree::Node| {
        let is_data = node.ancestors().skip(1).any(|it| matches!(it.tag_name().name(), "literal" | "annotation"));
        matches!(node.tag_name().name(), "from" | "to" | "query" | "condition" | "target" | "case" | "while")
            && !is_data
    };
    let mut code = Vec::new();
    for element in document.descendants().filter(|&node| holds_code(node)) {
        code.extend(element.children().filter(|it| it.is_text()).map(|it| it.range()));
        let attributes = element.attributes().filter(|it| matches!(it.name(), "query" | "expression" | "condition"));
        code.extend(attributes.map(|it| it.range_value()));
    }
    let step = regex::bytes::Regex::new(r#"(?-u)'[^'/][^']*'|'\.[^']*'|"[^"]*"|</|/(?:\w+:)?([A-Za-z]\w{3,})\b[(:.]?"#)
        .unwrap();
    let names_in = |part: &Range<usize>| -> Vec<_> {
        let matches = step.captures_iter(text[part.clone()].as_bytes());
        let names = matches.filter_map(|it| it.get(1).filter(|name| name.end() == it.get_match().end()));
        names.map(|name| part.start + name.start()..part.start + name.end()).collect()
    };
    code.iter().flat_map(names_in).collect()
}

fn report(path: &Path, text: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bpel-audit"));
    command.args(["check", "-", "--format", "json", "--stdin-filename"]).arg(path);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn nine_in_ten_misspelt_steps_are_found() {
    let example = common::Project::copy_of("corpus/estate");
    std::fs::create_dir(example.path(".git")).unwrap();
    let folder = std::env::var_os("BPEL_FOLDER").map_or(example.path(""), Into::into);
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let mut paths: Vec<_> = files.filter(|path| path.extension().is_some_and(|it| it == "bpel")).collect();
    let mut random = fastrand::Rng::with_seed(std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()));
    random.shuffle(&mut paths);

    let (mut planted, mut found) = (0, 0);
    for path in paths {
        let Ok(mut text) = std::fs::read_to_string(&path) else { continue };
        let Some(name) = random.choice(steps(&text)).filter(|_| planted < 100) else { continue };
        text.insert(name.start + 2, 'q');
        let misspelt = &text[name.start..=name.end];
        let is_found =
            report(&path, &text).lines().any(|line| line.contains(r#""message":"#) && line.contains(misspelt));
        if !is_found {
            println!("missed {misspelt} at {}:{}", path.display(), text[..name.start].lines().count());
        }
        (planted, found) = (planted + 1, found + usize::from(is_found));
    }
    println!("found {found} of {planted}");
    assert!(planted >= 5 && 10 * found >= 9 * planted);
}
