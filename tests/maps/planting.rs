//! Plants defects in the maps of an estate, one at a time, and counts how many the default audit finds.
//!
//! `BPEL_FOLDER=DIR cargo test --release --test maps planted -- --nocapture` plants 100 of each kind in any checkout.
//! It changes no file there: an import map puts the changed copy in the place of each.

use std::ops::Range;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::common::run;
use crate::{estate, files_in};

/// A call of a map by a process or a mediator, found without the tool's own parser.
struct Call {
    caller: PathBuf,
    location: String,
    map: PathBuf,
}

fn calls(folder: &Path) -> Vec<Call> {
    let call =
        Regex::new(r#"(?:doXSL\w+|doXsl\w+|processX\w+|xslt|xqueryt)\(\s*(?:['"]|&quot;)?([^'",&]+\.x\w+)"#).unwrap();
    let mut calls = Vec::new();
    for caller in files_in(folder, &["bpel", "sbpel", "mplan"]) {
        let text = without_comments(&std::fs::read_to_string(&caller).unwrap_or_default());
        for location in call.captures_iter(&text).map(|it| it[1].to_owned()) {
            let map = caller.with_file_name(&location);
            calls.extend(map.is_file().then(|| Call { caller: caller.clone(), location, map }));
        }
    }
    calls
}

/// With the same offsets.
fn without_comments(text: &str) -> String {
    let comment =
        Regex::new(r"(?s)<!--.*?-->|\(:.*?:\)|<\?.*?\?>|<oracle-xsl-mapper:schema>.*</oracle-xsl-mapper:schema>")
            .unwrap();
    comment.replace_all(text, |it: &regex::Captures| " ".repeat(it[0].len())).into_owned()
}

/// The names of the steps of paths.
fn reads(text: &str, is_query: bool) -> Vec<Vec<Range<usize>>> {
    let code =
        Regex::new(if is_query { r"\$[\w.-]+(?:/[\w.:@-]+)+\(?" } else { r#"\s(?:select|test)="[^"]*""# }).unwrap();
    let step = Regex::new(r#"'[^']*'|&quot;.*?&quot;|[/"](?:\w+:)?([A-Za-z]\w{3,})\b(?:[-:.]|\s*\()?"#).unwrap();
    let names_in = |part: regex::Match| -> Vec<_> {
        let names = step
            .captures_iter(part.as_str())
            .filter_map(|it| it.get(1).filter(|name| name.end() == it.get_match().end()));
        names.map(|name| vec![Range { start: part.start() + name.start(), end: part.start() + name.end() }]).collect()
    };
    code.find_iter(text).flat_map(names_in).collect()
}

/// The name in the start tag and in the end tag of each element of the result.
fn writes(text: &str) -> Vec<Vec<Range<usize>>> {
    let tag = Regex::new(r#"<(/?)(\w+:)?([A-Za-z][\w.-]*)(?:\s+[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'))*\s*(/?)>"#).unwrap();
    let (mut open, mut elements) = (Vec::new(), Vec::new());
    for found in tag.captures_iter(text).filter(|it| it.get(2).is_none_or(|prefix| prefix.as_str() != "xsl:")) {
        let name = found.get(3).unwrap().range();
        match (&found[1], &found[4]) {
            ("/", _) => elements.extend(open.pop().map(|start| vec![start, name])),
            (_, "/") => elements.push(vec![name]),
            _ => open.push(name),
        }
    }
    elements
}

fn report(caller: &Path, options: &[&str]) -> String {
    run([&["check", caller.to_str().unwrap(), "--format", "short"], options].concat()).stdout
}

/// Tries up to 100 distinct maps. `is_found` is None where nothing can be planted.
fn count(kind: &str, mut is_found: impl FnMut(&Call, &mut fastrand::Rng) -> Option<bool>) {
    let ((folder, _example), seed) = (estate(), std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()));
    let (mut calls, mut random) = (calls(&folder), fastrand::Rng::with_seed(seed));
    let mut seen = std::collections::HashSet::new();
    random.shuffle(&mut calls);
    calls.retain(|call| seen.insert(std::fs::read(&call.map).unwrap()));
    let trials = calls.iter().filter_map(|call| Some((call, is_found(call, &mut random)?)));
    let outcomes: Vec<_> = trials.take(100).collect();
    outcomes.iter().filter(|it| !it.1).for_each(|(call, _)| println!("missed {kind} in {}", call.map.display()));
    let found = outcomes.iter().filter(|it| it.1).count();
    println!("{kind}: found {found} of {}", outcomes.len());
    assert!(found > 0 && 10 * found >= 9 * outcomes.len());
}

fn misspell(kind: &str, rule: &str, places: impl Fn(&str, bool) -> Vec<Vec<Range<usize>>>) {
    count(kind, |call, random| {
        let (mut text, is_query) = (std::fs::read_to_string(&call.map).ok()?, call.location.contains(".xq"));
        let names = random.choice(places(&without_comments(&text), is_query))?;
        names.iter().rev().for_each(|name| text.insert(name.start + 1, 'q'));
        let (misspelt, copy) = (&text[names[0].start..=names[0].end], tempfile::NamedTempFile::new().unwrap());
        std::fs::write(&copy, &text).unwrap();
        let report = report(&call.caller, &["--import-map", &format!("{}={}", call.location, copy.path().display())]);
        let is_found = report.lines().any(|line| line.contains(rule) && line.contains(misspelt));
        if !is_found {
            println!("{misspelt}, at line {}:", text[..names[0].start].lines().count());
        }
        Some(is_found)
    });
}

#[test]
fn nine_in_ten_planted_misspellings_are_found() {
    misspell(
        "a read in XSLT",
        "map-impossible-read",
        |text, is_query| if is_query { Vec::new() } else { reads(text, false) },
    );
    misspell(
        "a read in XQuery",
        "map-impossible-read",
        |text, is_query| if is_query { reads(text, true) } else { Vec::new() },
    );
    misspell("an output element", "map-impossible-write", |text, _| writes(text));
}

#[test]
fn nine_in_ten_planted_deletions_are_found() {
    count("a deleted map", |call, _| {
        let project = call.caller.ancestors().find(|folder| folder.join("composite.xml").is_file())?;
        let (copy, within) =
            (tempfile::tempdir().unwrap(), |path: &Path| path.strip_prefix(project).unwrap().to_owned());
        let files = walkdir::WalkDir::new(project).into_iter().map(|entry| entry.unwrap().into_path());
        for file in files.filter(|it| it.is_file() && it.canonicalize().ok() != call.map.canonicalize().ok()) {
            std::fs::create_dir_all(copy.path().join(within(&file)).parent().unwrap()).unwrap();
            std::fs::copy(&file, copy.path().join(within(&file))).unwrap();
        }
        let report = report(&copy.path().join(within(&call.caller)), &[]);
        Some(report.lines().any(|line| line.contains("error[missing-map]") && line.contains(&call.location)))
    });
}
