//! Runs each rule on the processes beside it, and every rule on `corpus/`.
//!
//! `<!-- expect: ID -->` or `<!-- expect: ID SEVERITY -->` stands before each element on which the rule must fire.
//! A finding inside an element counts for it, unless it lies in a nested activity. Any other finding is a failure.

mod common;

use std::fs;
use std::path::{Path, PathBuf};

use common::{File, Place};
use roxmltree::{Document, Node};

/// Elements that only ever are a part of an activity.
const PARTS: &str =
    "copy condition transitionCondition source sources extensionAssignOperation append remove for until";

#[test]
fn each_rule_fires_where_it_should_and_nowhere_else() {
    let mut problems = Vec::new();
    let listed = common::run(["rules"]).stdout;
    let ids: Vec<_> = listed.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(!ids.is_empty());
    let all_files: Vec<PathBuf> =
        walkdir::WalkDir::new("rules").into_iter().map(|entry| entry.unwrap().into_path()).collect();
    for id in &ids {
        // A process belongs to the longest id that its name starts with.
        let owner =
            |file: &Path| ids.iter().filter(|id| file.file_name().unwrap().to_str().unwrap().starts_with(**id)).max();
        let (mut fires, mut stays_quiet) = (false, false);
        for path in
            all_files.iter().filter(|file| file.extension().is_some_and(|it| it == "bpel") && owner(file) == Some(id))
        {
            let file = common::audit(path, &["--select", id]).remove(0);
            fires |= !file.findings.is_empty();
            stays_quiet |= file.findings.is_empty();
            problems.extend(mismatches(&file));
        }
        problems.extend((!fires).then(|| format!("{id} has no test process on which it fires")));
        problems.extend((!stays_quiet).then(|| format!("{id} has no test process on which it stays quiet")));
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn the_corpus_has_just_the_defects_that_its_comments_name() {
    let mut files = common::audit("corpus", &[]);
    files.iter_mut().for_each(|file| file.findings.retain(|finding| finding.severity != "note"));
    assert!(
        files.iter().any(|file| file.findings.is_empty()) && files.iter().all(|file| file.not_understood.is_empty())
    );
    let problems: Vec<_> = files.iter().flat_map(mismatches).collect();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

fn mismatches(file: &File) -> Vec<String> {
    assert_eq!(file.error, None);
    let text = fs::read_to_string(&file.path).unwrap();
    let document = Document::parse(&text).unwrap();
    let expectations: Vec<(Node, Vec<&str>)> = (document.descendants().filter(Node::is_comment))
        .filter_map(|comment| Some((comment.text()?.trim().strip_prefix("expect:")?, comment.next_sibling_element()?)))
        .map(|(words, element)| (element, words.split_whitespace().collect()))
        .collect();
    let meets = |(element, words): &(Node, Vec<&str>), rule: &str, (place, severity): (&Place, &str)| {
        words[0] == rule && words.get(1).is_none_or(|&it| it == severity) && holders(&document, place).contains(element)
    };

    let mut problems = Vec::new();
    for finding in &file.findings {
        if !expectations.iter().any(|it| meets(it, &finding.rule, (&finding.place, &finding.severity))) {
            problems.push(format!(
                "{}:{}: unexpected {}: {}",
                file.path, finding.place.line, finding.severity, finding.message
            ));
        }
    }
    for expectation in &expectations {
        if !file.findings.iter().any(|finding| finding.places().any(|place| meets(expectation, &finding.rule, place))) {
            let line = document.text_pos_at(expectation.0.range().start).row;
            problems.push(format!("{}:{line}: no {}", file.path, expectation.1.join(" ")));
        }
    }
    problems
}

/// The element at a place, and those around it up to its activity.
fn holders<'a>(document: &'a Document, place: &Place) -> Vec<Node<'a, 'a>> {
    let starts_there = |node: &Node| {
        let position = document.text_pos_at(node.range().start);
        (position.row as usize, position.col as usize) == (place.line, place.column)
    };
    let element = document.descendants().filter(Node::is_element).find(starts_there);
    let is_part = |node: &Node| PARTS.split(' ').any(|name| name == node.tag_name().name());
    std::iter::successors(element, |node| node.parent().filter(|_| is_part(node))).collect()
}
