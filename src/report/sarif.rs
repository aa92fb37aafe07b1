//! The results of a run as SARIF 2.1.0.

use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::Arc;

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::json::{File, write_document};
use super::trace::sentence;
use crate::audit::{Finding, Moment, Place, Related, Rule};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn write<'a>(
    out: &mut dyn Write,
    chosen: impl Iterator<Item = &'a Arc<Rule>>,
    files: &'a [File],
) -> io::Result<()> {
    let findings = || files.iter().flat_map(|file| file.findings.iter().map(|finding| (&file.path, finding)));
    let rules: IndexMap<_, _> = chosen.chain(findings().map(|(_, it)| &it.rule)).map(|it| (&it.id, it)).collect();
    let driver = json!({
        "name": env!("CARGO_PKG_NAME"),
        "version": env!("CARGO_PKG_VERSION"),
        "rules": Value::from_iter(rules.values().map(|rule| descriptor(rule))),
    });
    let invocation = json!({
        "executionSuccessful": files.iter().all(|file| file.error.is_none()),
        "toolExecutionNotifications": Value::from_iter(files.iter().flat_map(notifications)),
    });
    let results = findings().map(|(path, finding)| result(path, finding, rules.get_index_of(&finding.rule.id)));
    let run = json!({
        "tool": {"driver": driver},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": Value::from_iter(results),
    });
    write_document(out, &json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}))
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
    let place = json!({"physicalLocation": {"artifactLocation": {"uri": uri(&file.path)}}});
    let notification =
        move |(level, text): (_, String)| json!({"level": level, "message": message(&text), "locations": [place]});
    failures.chain(gaps).chain(stopped).map(notification)
}

fn result(path: &str, finding: &Finding, rule: Option<usize>) -> Value {
    let related = |(id, related): (u32, &Related)| json!({"id": id, "physicalLocation": location(path, &related.place), "message": message(&related.message)});
    let text =
        finding.help.as_ref().map_or(finding.message.clone(), |help| format!("{}\nHelp: {help}", finding.message));
    let mut result = json!({
        "ruleId": finding.rule.id,
        "ruleIndex": rule,
        "level": finding.severity,
        "message": message(&text),
        "locations": [{"physicalLocation": location(path, &finding.place)}],
        "relatedLocations": Value::from_iter((1..).zip(&finding.related).map(related)),
        "partialFingerprints": {"bpelAudit/v1": finding.fingerprint},
        "properties": {"activity": finding.place.activity, "variable": finding.variable, "also": Vec::from_iter(finding.ids().skip(1))},
    });
    if let Some(confirmation) = &finding.confirmation {
        result["properties"]["confirmation"] = json!(confirmation.outcome);
        if !confirmation.trace.moments.is_empty() {
            let steps = Value::from_iter(confirmation.trace.moments.iter().map(|moment| step(path, moment)));
            result["codeFlows"] =
                json!([{"message": message(&confirmation.to_string()), "threadFlows": [{"locations": steps}]}]);
        }
    }
    result
}

fn step(path: &str, moment: &Moment) -> Value {
    let place = json!({"artifactLocation": {"uri": uri(path)}, "region": {"startLine": moment.line}});
    json!({"location": {"physicalLocation": place, "message": message(&sentence(moment))}})
}

fn location(path: &str, place: &Place) -> Value {
    json!({"artifactLocation": {"uri": uri(place.path(path))}, "region": {"startLine": place.line, "startColumn": place.column}})
}

/// Brackets would make a link of a user's text, and braces a placeholder.
fn message(text: &str) -> Value {
    let linkless = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({"text": linkless.replace('{', "{{").replace('}', "}}")})
}

fn uri(path: &str) -> String {
    let slashed = path.replace(MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(slashed.trim_start_matches("./"), RESERVED).to_string();
    if Path::new(path).is_absolute() { format!("file:///{}", encoded.trim_start_matches('/')) } else { encoded }
}
