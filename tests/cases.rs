//! The model-labelled verdicts of `expected.tsv` in `tests/cases` and `tests/engines`.
//!
//! A row is about the findings of one rule on one activity or variable, where `*` is any. Its verdict is a severity
//! that one of them has, `reported` (an error or a warning), `single` (exactly one of those), `silent` (neither),
//! `no-error`, `noted` (any finding) or `absent` (nothing at all).

mod common;

use common::Finding;

#[test]
fn every_verdict_on_the_language_holds() {
    judge("tests/cases", include_str!("cases/expected.tsv"));
}

#[test]
fn every_verdict_on_an_engine_holds() {
    judge("tests/engines", include_str!("engines/expected.tsv"));
}

fn judge(folder: &str, table: &str) {
    let files = common::audit(folder, &[]);
    let mut wrong = Vec::new();
    for row in table.lines().skip(1) {
        let [name, _group, verdict, rule, subject, _why] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let file = files.iter().find(|file| std::path::Path::new(&file.path).ends_with(name)).unwrap();
        assert_eq!(file.status, "analysed", "{name}");
        let severities: Vec<_> = file.of(rule).filter(|it| is_on(it, subject)).map(|it| it.severity.as_str()).collect();
        let loud = severities.iter().filter(|&&severity| severity != "note").count();
        let holds = match verdict {
            "reported" => loud > 0,
            "single" => loud == 1,
            "silent" => loud == 0,
            "no-error" => !severities.contains(&"error"),
            "noted" => !severities.is_empty(),
            "absent" => severities.is_empty(),
            severity => severities.contains(&severity),
        };
        wrong.extend((!holds).then(|| format!("{row}: got {severities:?}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn is_on(finding: &Finding, subject: &str) -> bool {
    let mut names = finding.places().map(|(place, _)| &place.activity).chain([&finding.variable]);
    subject == "*" || names.any(|name| name.as_deref() == Some(subject))
}
