//! The results of a run as SARIF 2.1.0.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::Arc;

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::json::{File, write_document};
use super::left_out::LeftOut;
use super::trace::sentence;
use super::wording::counted;
use crate::audit::{Finding, Moment, Place, Related, Rule};
use crate::sorting::Arrange;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// GitHub's code scanning shows this many results of a run, and refuses a run of 25,000.
const SHOWN_RESULTS: usize = 5_000;
const MAX_RESULTS: usize = 24_999;
/// GitHub shows this many related locations of one result, and rejects ten times as many.
const MAX_RELATED: usize = 100;

pub fn write<'a>(
    out: &mut dyn Write,
    chosen: impl Iterator<Item = &'a Arc<Rule>>,
    files: &'a [File],
    left_out: &[LeftOut],
) -> io::Result<()> {
    let mut findings: Vec<_> = files.iter().flat_map(|file| file.findings.iter().map(|it| (&file.path, it))).collect();
    if findings.len() > SHOWN_RESULTS {
        findings.arrange_by_key(|(_, finding)| Reverse(finding.severity));
    }
    let rules: IndexMap<_, _> = chosen.chain(findings.iter().map(|(_, it)| &it.rule)).map(|it| (&it.id, it)).collect();
    let driver = json!({
        "name": env!("CARGO_PKG_NAME"),
        "version": env!("CARGO_PKG_VERSION"),
        "rules": Value::from_iter(rules.values().map(|rule| descriptor(rule))),
    });
    let run = |part: &[(&String, &Finding)]| {
        let results = part.iter().map(|(path, finding)| result(path, finding, rules.get_index_of(&finding.rule.id)));
        json!({"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": Value::from_iter(results)})
    };
    let mut parts = findings.chunks(MAX_RESULTS);
    let mut runs = vec![run(parts.next().unwrap_or_default())];
    runs[0]["invocations"] = json!([invocation(files, left_out)]);
    for (part, number) in parts.zip(2..) {
        runs.push(run(part));
        // Two runs of one tool need different categories.
        runs[number - 1]["automationDetails"] = json!({"id": format!("bpel-audit-part-{number}/")});
    }
    write_document(out, &json!({"$schema": SCHEMA, "version": "2.1.0", "runs": runs}))
}

/// A warning, if there are more results than will be shown.
pub fn excess(files: &[File]) -> Option<String> {
    let count: usize = files.iter().map(|file| file.findings.len()).sum();
    let advice = "The most severe come first; --baseline or --min-severity leaves out others.";
    (count > SHOWN_RESULTS).then(|| format!("GitHub shows 5,000 results of a run, and there are {count}. {advice}"))
}

fn invocation(files: &[File], left_out: &[LeftOut]) -> Value {
    let skipped = |it: &LeftOut| notification("note", &format!("left out, as a file {}", it.reason.clause()), &it.path);
    let crowded = excess(files).map(|warning| json!({"level": "warning", "message": message(&warning)}));
    let all = files.iter().flat_map(notifications).chain(left_out.iter().map(skipped)).chain(crowded);
    json!({
        "executionSuccessful": files.iter().all(|file| file.error.is_none()),
        "toolExecutionNotifications": Value::from_iter(all),
    })
}

fn descriptor(rule: &Rule) -> Value {
    let (summary, docs) = if rule.docs.is_empty() { (rule.id.clone(), &rule.id) } else { (rule.summary(), &rule.docs) };
    json!({
        "id": rule.id,
        "shortDescription": {"text": summary},
        "fullDescription": {"text": docs.split_whitespace().collect::<Vec<_>>().join(" ")},
        "help": {"text": docs, "markdown": docs},
        "defaultConfiguration": {"level": rule.severity},
        "properties": {"tags": [rule.pack]},
    })
}

fn notifications(file: &File) -> impl Iterator<Item = Value> {
    let failures = file.error.iter().map(|error| ("error", error.clone()));
    let gaps = file.coverage.not_understood.iter().map(|gap| ("note", format!("not understood: {}", gap.what)));
    let stopped = file
        .coverage
        .not_checked
        .iter()
        .map(|it| ("note", format!("not checked, as {}: {}", it.reason, it.rules.join(", "))));
    let imprecise =
        file.coverage.lost_precision.iter().map(|it| ("note", format!("dropped precision at line {}", it.line)));
    failures.chain(gaps).chain(stopped).chain(imprecise).map(|(level, text)| notification(level, &text, &file.path))
}

fn notification(level: &str, text: &str, path: &str) -> Value {
    let place = json!({"physicalLocation": {"artifactLocation": {"uri": uri(path)}}});
    json!({"level": level, "message": message(text), "locations": [place]})
}

fn result(path: &str, finding: &Finding, rule: Option<usize>) -> Value {
    let related = || (1..).zip(finding.related.iter().take(MAX_RELATED));
    let located = |(id, it): (u32, &Related)| {
        json!({
            "id": id,
            "physicalLocation": location(path, &it.place),
            "message": message(&it.message),
        })
    };
    // GitHub shows a related location only where the message links to it.
    let links = related().map(|(id, it)| format!("[{}]({id})", plain(&it.message)));
    let unlisted = finding.related.get(MAX_RELATED..).filter(|rest| !rest.is_empty());
    let more = unlisted.map(|rest| format!("--format json lists {}", counted(rest.len(), "more place")));
    let help = finding.help.as_ref().map(|help| format!("Help: {}", plain(help)));
    let lines: Vec<_> = [plain(&finding.message)].into_iter().chain(links).chain(more).chain(help).collect();
    let mut result = json!({
        "ruleId": finding.rule.id,
        "ruleIndex": rule,
        "level": finding.severity,
        "message": {"text": lines.join("\n")},
        "locations": [{"physicalLocation": location(path, &finding.place)}],
        "relatedLocations": Value::from_iter(related().map(located)),
        "partialFingerprints": {
            "bpelAudit/v1": finding.fingerprint,
            "primaryLocationLineHash": format!("{}:1", finding.fingerprint),
        },
        "properties": {
            "activity": finding.place.activity,
            "variable": finding.variable,
            "also": Vec::from_iter(finding.ids().skip(1)),
        },
    });
    let on_path = |it: &Related| {
        let place = location(path, &it.place);
        json!({"location": {"physicalLocation": place, "message": message(&it.message)}})
    };
    let steps: Vec<_> = finding.related.iter().filter(|it| it.step.is_some()).map(on_path).collect();
    let mut flows = Vec::from_iter((!steps.is_empty()).then(|| json!({"threadFlows": [{"locations": steps}]})));
    if let Some(confirmation) = &finding.confirmation {
        result["properties"]["confirmation"] = json!(confirmation.outcome);
        if !confirmation.trace.moments.is_empty() {
            let steps = Value::from_iter(confirmation.trace.moments.iter().map(|moment| step(path, moment)));
            flows.insert(
                0,
                json!({"message": message(&confirmation.to_string()), "threadFlows": [{"locations": steps}]}),
            );
        }
    }
    if !flows.is_empty() {
        result["codeFlows"] = flows.into();
    }
    result
}

fn step(path: &str, moment: &Moment) -> Value {
    let place = json!({"artifactLocation": {"uri": uri(path)}, "region": {"startLine": moment.line}});
    json!({"location": {"physicalLocation": place, "message": message(&sentence(moment))}})
}

fn location(path: &str, place: &Place) -> Value {
    let Place { line, column, end, .. } = place;
    let region = json!({"startLine": line, "startColumn": column, "endLine": end.line, "endColumn": end.column});
    json!({"artifactLocation": {"uri": uri(place.path(path))}, "region": region})
}

fn message(text: &str) -> Value {
    json!({"text": plain(text)})
}

/// Escapes text for a SARIF message, where brackets would make a link and braces a placeholder.
fn plain(text: &str) -> String {
    let linkless = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    linkless.replace('{', "{{").replace('}', "}}")
}

fn uri(path: &str) -> String {
    let slashed = path.replace(MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(slashed.trim_start_matches("./"), RESERVED).to_string();
    if Path::new(path).is_absolute() { format!("file:///{}", encoded.trim_start_matches('/')) } else { encoded }
}
