//! The model-labelled verdicts of `tests/cases/expected.tsv`.
//!
//! A row is about the findings of one rule on one activity or variable, where `*` is any. Its verdict is a severity
//! that one of them has, `reported` (an error or a warning), `single` (exactly one of those), `silent` (neither) or
//! `absent` (nothing at all).

mod common;

use common::Finding;

#[test]
fn every_verdict_holds() {
    let files = common::audit("tests/cases", &[]);
    let mut wrong = Vec::new();
    for row in include_str!("cases/expected.tsv").lines().skip(1) {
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
