//! Files as people save them, the limits, and damaged input.

mod common;

use std::fs;
use std::path::PathBuf;

use common::{File, audit, audit_bytes, process, run};

const SAMPLE_BODY: &str = r#"<!-- Café -->
<if name="Prüfung">
  <condition>$start > 1</condition>
  <assign><copy><from>1</from><to variable="größe"/></copy></assign>
</if>
<wait name="Ende"><for>$größe</for></wait>"#;

fn sample(encoding: &str) -> String {
    format!("<?xml version = \"1.0\" encoding = \"{encoding}\" ?>\n{}", process(&["größe"], SAMPLE_BODY))
}

#[test]
fn every_encoding_and_line_ending_gives_the_same_findings_on_the_same_lines() {
    let clean = audit_bytes(sample("UTF-8"), &[]).findings;
    let read = clean.iter().find(|finding| finding.rule == "uninitialized-read").unwrap();
    assert_eq!((read.variable.as_deref(), read.place.line), (Some("größe"), 12));

    let utf16 = |bytes_of: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", sample("UTF-16")).encode_utf16().flat_map(bytes_of).collect()
    };
    let one_byte = |encoding| sample(encoding).chars().map(|character| character as u8).collect();
    let variants: [Vec<u8>; 7] = [
        format!("\u{feff}{}", sample("UTF-8")).into(),
        sample("UTF-8").replace('\n', "\r\n").into(),
        sample("UTF-8").replace('\n', "\r").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        one_byte("ISO-8859-1"),
        one_byte("windows-1252"),
    ];
    for (index, bytes) in variants.iter().enumerate() {
        assert_eq!(audit_bytes(bytes, &[]).findings, clean, "variant {index}");
    }
}

#[test]
fn bytes_that_do_not_fit_the_declared_encoding_are_refused() {
    let latin: Vec<u8> = sample("UTF-8").chars().map(|character| character as u8).collect();
    assert!(audit_bytes(latin, &[]).error.unwrap().contains("cannot decode"));
    let wide = |text: String| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for text in [sample("UTF-8"), sample("UTF-8").replace(|it: char| !it.is_ascii(), "x")] {
        let error = audit_bytes(wide(format!("\u{feff}{text}")), &[]).error.unwrap();
        assert!(error.contains("seems to be in UTF-16"), "{error}");
    }
}

#[test]
fn the_order_of_elements_does_not_matter() {
    let parts = [
        r#"<variables><variable name="x" type="xsd:int"/></variables>"#,
        r#"<faultHandlers><catchAll><wait name="Log" for="$x"/></catchAll></faultHandlers>"#,
        r#"<if name="Choice"><else><invoke outputVariable="x"/></else><exit/><condition>$start</condition></if>"#,
    ];
    for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0]] {
        let body = format!("<scope>{}</scope>", order.map(|index| parts[index]).concat());
        let file = audit_bytes(process(&[], &body), &["--select", "uninitialized-read,reachability"]);
        let found: Vec<_> =
            file.findings.iter().map(|it| (it.severity.as_str(), it.place.activity.as_deref())).collect();
        assert_eq!(found, [("error", Some("Log"))]);
    }
}

#[test]
fn a_walk_takes_any_case_enters_a_folder_named_like_a_process_and_ends_on_a_loop() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("old.bpel")).unwrap();
    fs::write(folder.path().join("old.bpel/ORDER.BPEL"), sample("UTF-8")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), folder.path().join("old.bpel/loop")).unwrap();
    let files = audit(folder.path(), &[]);
    assert_eq!(files.iter().map(|file| file.status.as_str()).collect::<Vec<_>>(), ["analysed"]);
}

fn nested(levels: usize) -> String {
    // The process and its sequence are two levels, and the innermost activity one more.
    process(&[], &format!("{}<empty/>{}", "<scope>".repeat(levels - 3), "</scope>".repeat(levels - 3)))
}

#[test]
fn a_file_past_a_limit_is_refused_by_name() {
    assert_eq!(audit_bytes(nested(1000), &[]).error, None);
    for (text, limit) in [
        (nested(1001), "1,000 levels"),
        (nested(100_000), "1,000 levels"),
        (nested(100_000).replace("<scope>", "<scope xmlns:a='urn:a'>"), "1,000 levels"),
        (" ".repeat((64 << 20) + 1), "64 MiB"),
        (format!("<!DOCTYPE process [<!ENTITY a 'b'>]>{}", nested(3)), "DOCTYPE"),
    ] {
        let error = audit_bytes(text, &[]).error.unwrap();
        assert!(error.contains(limit), "{error}");
    }
}

#[test]
fn an_expression_past_its_limit_is_only_not_understood() {
    let with = |levels: usize| {
        audit_bytes(process(&[], &format!("<wait for='{}$start{}'/>", "(".repeat(levels), ")".repeat(levels))), &[])
    };
    assert_eq!(with(200).not_understood, []);
    for levels in [201, 50_000] {
        let File { status, not_understood, .. } = with(levels);
        assert!(status == "analysed" && not_understood[0].what.contains("200 levels"), "{not_understood:?}");
    }
}

/// `MUTANTS=20000 cargo test --release --test inputs` tries more.
#[test]
fn no_mutation_of_a_valid_process_makes_the_audit_panic() {
    let count = std::env::var("MUTANTS").map_or(400, |count| count.parse().unwrap());
    let files = ["corpus", "rules", "tests/cases"]
        .into_iter()
        .flat_map(|folder| walkdir::WalkDir::new(folder).sort_by_file_name());
    let files =
        files.map(|entry| entry.unwrap().into_path()).filter(|path| path.extension().is_some_and(|it| it == "bpel"));
    let originals: Vec<(PathBuf, String)> =
        files.map(|path| (path.canonicalize().unwrap(), fs::read_to_string(path).unwrap())).collect();

    let folder = tempfile::tempdir().unwrap();
    for seed in 0..count {
        let mut random = fastrand::Rng::with_seed(seed);
        let ((path, text), (_, donor)) =
            (&originals[random.usize(..originals.len())], &originals[random.usize(..originals.len())]);
        let text = text.replace("location=\"", &format!("location=\"{}/", path.parent().unwrap().display()));
        let mutant = (0..random.usize(1..6)).fold(text, |text, _| mutated(&text, donor, &mut random));
        fs::write(folder.path().join(format!("{seed}.bpel")), mutant).unwrap();
    }
    let outcome = run(["check", "--min-severity", "note", folder.path().to_str().unwrap()]);
    let crashes: Vec<_> =
        outcome.stderr.lines().filter(|line| line.contains("panicked") || line.contains("a bug")).collect();
    assert_eq!(crashes, [""; 0]);
    assert!(outcome.stdout.contains("Analysed") && (outcome.stderr.lines().count() as u64) < count / 2);
}

/// Mostly keeps the XML well-formed, so that the damage gets past the parser.
fn mutated(text: &str, donor: &str, random: &mut fastrand::Rng) -> String {
    let (Ok(document), Ok(donor_document)) = (roxmltree::Document::parse(text), roxmltree::Document::parse(donor))
    else {
        return text.to_owned();
    };
    let mut pick = |document: &roxmltree::Document| {
        let elements: Vec<_> = document.descendants().filter(|node| node.is_element()).collect();
        let element = elements[random.usize(..elements.len())];
        let attribute = random.choice(element.attributes().map(|it| it.range_value()).collect::<Vec<_>>());
        (element.range(), attribute, element.tag_name().name().to_owned())
    };
    let ((place, value, tag), (other, other_value, _), (foreign, _, foreign_tag)) =
        (pick(&document), pick(&document), pick(&donor_document));
    let element = &text[place.clone()];
    let (range, replacement) = match (random.u8(0..20), value, other_value) {
        (0, ..) => (text.floor_char_boundary(random.usize(..text.len()))..text.len(), String::new()),
        (1..4, ..) => (place, String::new()),
        (4..7, ..) => (place, format!("{element}{}", &text[other])),
        (7..10, ..) => (place, format!("{}{element}", &donor[foreign])),
        (10..13, ..) => (
            place,
            element
                .replace(&format!("<{tag}"), &format!("<{foreign_tag}"))
                .replace(&format!("</{tag}"), &format!("</{foreign_tag}")),
        ),
        (13..17, Some(value), Some(other)) => (value, text[other].to_owned()),
        (17, Some(value), _) => (value, ["", "é[$", "##opaque", "yes", "/*/..//@a[1"][random.usize(..5)].to_owned()),
        _ => {
            let wrapper =
                ["flow", "while", "scope isolated='yes'", "forEach parallel='yes'", "compensationHandler", "if"]
                    [random.usize(..6)];
            (place, format!("<{wrapper}>{element}</{}>", wrapper.split(' ').next().unwrap()))
        }
    };
    [&text[..range.start], &replacement, &text[range.end..]].concat()
}
