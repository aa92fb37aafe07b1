//! Puts one finding at each cause, in place of the findings that are its symptoms.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::finding::{Finding, Origin, Related, RelatedKind, Severity, Symptom};
use super::subject::Subject;
use crate::sorting::Arrange;

/// Replaces each finding with findings at its causes. The original is kept too if one of its causes has no message.
pub fn to_their_causes(mut findings: Vec<Finding>, subject: &dyn Subject) -> Vec<Finding> {
    if findings.iter().all(|finding| finding.origins.is_empty()) {
        return findings;
    }
    let mut by_severity: Vec<_> = findings.iter().collect();
    by_severity.arrange_by_key(|finding| Reverse(finding.severity));
    let mut moved = IndexMap::new();
    for finding in by_severity {
        for origin in finding.origins.iter().filter(|origin| !origin.message.is_empty()) {
            let key = (&finding.rule.id, origin.place.path(""), origin.place.span, &origin.message);
            moved.entry(key).or_insert_with(|| at_origin(finding, origin)).add_symptom(finding);
        }
    }
    let mut moved: Vec<_> = moved.into_values().collect();
    moved.arrange_by_key(|finding| finding.place.span.start());
    subject.assign_fingerprints(&mut moved, &["cause"]);

    findings.retain(|it| it.origins.is_empty() || it.origins.iter().any(|origin| origin.message.is_empty()));
    findings.append(&mut moved);
    findings.arrange_by_key(Finding::order);
    findings
}

fn at_origin(symptom: &Finding, origin: &Origin) -> Finding {
    Finding {
        restates: symptom.restates.clone(),
        claim: symptom.claim.clone(),
        claimed_at: symptom.claimed_at.clone(),
        consequence: symptom.consequence,
        variable: symptom.variable.clone(),
        label: origin.label.clone(),
        help: origin.help.clone().or(symptom.help.clone()),
        ..Finding::new(symptom.rule.clone(), symptom.severity, origin.message.clone(), origin.place.clone())
    }
}

impl Finding {
    fn add_symptom(&mut self, Finding { place, severity, fingerprint, label, message, .. }: &Finding) {
        // A note rests on a weak assumption, so it is not listed as a symptom of an error or a warning.
        if *severity == Severity::Note && self.severity > Severity::Note {
            return;
        }
        let shown = Related::evidence(label.as_ref().unwrap_or(message).clone(), place.clone());
        if *place != self.place {
            self.related.push(Related { kind: RelatedKind::Repeat, severity: Some(*severity), ..shown });
        }
        self.symptoms.push(Symptom { place: place.clone(), severity: *severity, fingerprint: *fingerprint });
    }
}
