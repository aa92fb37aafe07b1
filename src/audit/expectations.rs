//! Holds the findings on a test process against its `<!-- expect: ID -->` comments.

use super::{Audit, Finding, Place, RuleSet};
use crate::bpel::{self, InputError};
use crate::source::{Source, Span};

/// A rule must fire on the element after the comment, with this severity if one is given.
pub struct Expectation {
    pub rule: String,
    severity: Option<String>,
    line: usize,
    tags: Vec<Span>,
}

pub fn expectations(source: &Source) -> Result<Vec<Expectation>, InputError> {
    let expectation = |(text, span, tags): (String, Span, _)| {
        let mut words = text.strip_prefix("expect:")?.split_whitespace().map(str::to_owned);
        Some(Expectation {
            rule: words.next().unwrap_or_default(),
            severity: words.next(),
            line: source.line_of(span.start),
            tags,
        })
    };
    Ok(bpel::comments(source)?.into_iter().filter_map(expectation).collect())
}

/// What is wrong, each with its line. A place that was folded into a finding may meet an expectation, but needs none.
pub fn mismatches(id: &str, rules: &RuleSet, audit: &Audit, expectations: &[Expectation]) -> Vec<(usize, String)> {
    let findings = || audit.findings.iter().filter(|finding| finding.rule.id == id);
    let mut mismatches = Vec::new();
    for finding in findings().filter(|finding| !expectations.iter().any(|it| it.is_met(finding, &finding.place))) {
        mismatches.push((finding.place.line, format!("unexpected {}[{id}]: {}", finding.severity, finding.message)));
    }
    for expectation in expectations {
        let is_met = || findings().any(|finding| finding.places().any(|place| expectation.is_met(finding, place)));
        let severity = expectation.severity.as_deref().unwrap_or("a finding");
        match rules.find(&expectation.rule) {
            Err(unknown) => mismatches.push((expectation.line, unknown)),
            Ok(rule) if rule.id == id && !is_met() => {
                mismatches.push((expectation.line, format!("expected {severity} of {id}")))
            }
            Ok(_) => {}
        }
    }
    mismatches.sort();
    mismatches
}

impl Expectation {
    fn is_met(&self, finding: &Finding, place: &Place) -> bool {
        let is_there = self.tags.iter().any(|tag| tag.start == place.span.start || *tag == place.element);
        is_there
            && self.rule == finding.rule.id
            && self.severity.as_ref().is_none_or(|it| *it == finding.severity.to_string())
    }
}
