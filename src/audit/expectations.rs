//! Checks the findings on a test process against its `<!-- expect: ID -->` comments.

use std::sync::Arc;

use super::finding::{Finding, Place, Spot};
use super::outcome::Audit;
use super::rules::RuleSet;
use crate::model::Document;
use crate::sorting::Arrange;
use crate::syntax::{Comment, Source, Span};

/// A rule must fire on the element after the comment, with this severity if one is given.
pub struct Expectation {
    pub rule: String,
    severity: Option<String>,
    file: Option<Arc<Document>>,
    line: usize,
    tags: Vec<Span>,
}

/// The expectations in a process and in the files that it imports.
pub fn expectations(audit: &Audit) -> Vec<Expectation> {
    let expectation = |(file, Comment { text, span, elements }): (Option<&Arc<Document>>, &Comment)| {
        let mut words = text.strip_prefix("expect:")?.split_whitespace().map(str::to_owned);
        Some(Expectation {
            rule: words.next().unwrap_or_default(),
            severity: words.next(),
            file: file.cloned(),
            line: file.map_or(&audit.source, |file| file.source()).line_of(span.start()),
            tags: elements.iter().map(|element| element.start_tag).collect(),
        })
    };
    audit.all_directives().filter_map(expectation).collect()
}

/// Whether the text of a process expects a finding of this rule.
pub fn mentions(source: &Source, id: &str) -> bool {
    let comments = source.text().split("<!--").skip(1).filter_map(|rest| rest.split("-->").next());
    comments.filter_map(|it| it.trim().strip_prefix("expect:")).any(|it| it.split_whitespace().next() == Some(id))
}

/// The unexpected findings and unmet expectations, each with its file and line. A repeat folded into a finding may
/// meet an expectation, but does not need one.
pub fn mismatches(id: &str, rules: &RuleSet, path: &str, audit: &Audit, expectations: &[Expectation]) -> Vec<String> {
    let findings = || audit.findings.iter().filter(|finding| finding.rule.id == id);
    let mut mismatches = Vec::new();
    for finding in findings().filter(|finding| !expectations.iter().any(|it| it.is_met(finding, &finding.place))) {
        let problem = format!("unexpected {}[{id}]: {}", finding.severity, finding.message);
        mismatches.push(((finding.place.path(path), finding.place.line), problem));
    }
    for expectation in expectations {
        let is_met = || findings().any(|finding| finding.places().any(|place| expectation.is_met(finding, place)));
        let severity = expectation.severity.as_deref().unwrap_or("a finding");
        let place = (expectation.file.as_ref().map_or(path, |file| &file.name), expectation.line);
        match rules.find(&expectation.rule) {
            Err(unknown) => mismatches.push((place, unknown)),
            Ok(rule) if rule.id == id && !is_met() => mismatches.push((place, format!("expected {severity} of {id}"))),
            Ok(_) => {}
        }
    }
    mismatches.arrange();
    mismatches.into_iter().map(|((path, line), problem)| format!("{path}:{line}: {problem}")).collect()
}

impl Expectation {
    fn is_met(&self, finding: &Finding, place: &Place) -> bool {
        // In XQuery, a comment applies to the next line.
        let is_on_line =
            |tag: &Span| matches!(place.spot, Some(Spot::Location(_))) && tag.range().contains(&place.mark.start());
        let is_there =
            self.tags.iter().any(|tag| tag.start() == place.span.start() || *tag == place.element || is_on_line(tag));
        is_there
            && self.file == place.file
            && self.rule == finding.rule.id
            && self.severity.as_ref().is_none_or(|it| *it == finding.severity.to_string())
    }
}
