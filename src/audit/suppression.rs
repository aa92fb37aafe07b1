//! `<!-- bpel-audit: ignore ID reason -->`, which covers the element after it and all inside that.

use std::ops::Range;
use std::sync::Arc;

use super::finding::{Finding, Place, Severity};
use super::fingerprinting;
use super::outcome::Audit;
use super::rule::UNUSED_SUPPRESSION;
use super::rules::RuleSet;
use crate::model::Document;
use crate::syntax::{Comment, Source, Span};

const PREFIX: &str = "bpel-audit:";

struct Suppression {
    /// The id of a rule or of a pack. None where the comment is malformed.
    name: Option<String>,
    file: Option<Arc<Document>>,
    comment: Span,
    covers: Range<usize>,
    is_used: bool,
}

/// Removes and counts the findings that comments suppress, and adds a note for each unused comment.
/// Returns whether every comment could be checked, which requires its rule to have run.
pub fn apply(audit: &mut Audit, rules: &RuleSet) -> bool {
    let mut suppressions = read(audit);
    if suppressions.is_empty() {
        return true;
    }
    audit.findings.retain_mut(|finding| {
        let places = finding.places().count();
        let remains = suppress(finding, &mut suppressions);
        audit.withheld.suppressed += usize::from(!remains || finding.places().count() < places);
        remains
    });
    if !rules.judges_comments {
        audit.sort_findings();
        return false;
    }

    // Comments in imported files are never reported as unused, since other processes may need them.
    let idle = suppressions.iter().filter(|suppression| !suppression.is_used && suppression.file.is_none());
    let notes: Vec<_> = idle.map(|it| Some(note(it, complaint(it, audit, rules)?, &audit.source, rules))).collect();
    let has_judged_all = notes.iter().all(Option::is_some);
    let mut notes: Vec<_> = notes.into_iter().flatten().collect();
    fingerprinting::by_message(&mut notes);
    audit.findings.extend(notes);
    audit.sort_findings();
    has_judged_all
}

fn read(audit: &Audit) -> Vec<Suppression> {
    let mut suppressions = Vec::new();
    for (file, Comment { text, span, elements }) in audit.all_directives() {
        let Some(order) = text.strip_prefix(PREFIX) else { continue };
        let covers = elements.first().map_or(0..0, |element| element.start_tag.start()..element.end);
        let suppression =
            |name| Suppression { name, file: file.cloned(), comment: *span, covers: covers.clone(), is_used: false };
        let names = names(order);
        suppressions.extend(names.is_empty().then(|| suppression(None)));
        suppressions.extend(names.into_iter().map(Some).map(suppression));
    }
    suppressions
}

/// Parses the comma-separated names after `ignore`. The text after them is the reason.
fn names(order: &str) -> Vec<String> {
    let (mut words, mut list) = (order.split_whitespace(), String::new());
    if words.next() == Some("ignore") {
        for word in words {
            if !(list.is_empty() || list.ends_with(',') || word.starts_with(',')) {
                break;
            }
            list += word;
        }
    }
    list.split(',')
        .map(|name| name.trim_end_matches([':', ';', '.']))
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Removes the finding's places that comments cover. Returns whether any place is left.
fn suppress(finding: &mut Finding, suppressions: &mut [Suppression]) -> bool {
    let names: Vec<_> = finding.rules().flat_map(|rule| [rule.id.clone(), rule.pack.clone()]).collect();
    let mut is_covered = |place: &Place| {
        let applies = |it: &&mut Suppression| {
            it.covers.contains(&place.span.start())
                && it.file == place.file
                && names.iter().any(|name| it.name.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name)))
        };
        let mut is_covered = false;
        suppressions.iter_mut().filter(applies).for_each(|it| (it.is_used, is_covered) = (true, true));
        is_covered
    };
    finding.related.retain(|related| related.alone.is_none() || !is_covered(&related.place));
    finding.causes.retain(|cause| !is_covered(&cause.alone.claimed_at));
    if !finding.symptoms.is_empty() {
        let covered: Vec<_> = finding.symptoms.extract_if(.., |symptom| is_covered(&symptom.place)).collect();
        finding.related.retain(|related| covered.iter().all(|symptom| symptom.place != related.place));
        finding.symptoms.first().inspect(|first| finding.claimed_at = first.place.clone());
        return !is_covered(&finding.place) && !finding.symptoms.is_empty();
    }
    !is_covered(&finding.place) || finding.move_to_a_repeat()
}

/// The message for an unused suppression. None if its rule did not run, so that nothing can be said.
fn complaint(suppression: &Suppression, audit: &Audit, rules: &RuleSet) -> Option<String> {
    let Some(name) = &suppression.name else {
        return Some("this comment suppresses nothing, as it is not of the form `bpel-audit: ignore ID`".to_owned());
    };
    if [&UNUSED_SUPPRESSION.id, &UNUSED_SUPPRESSION.pack].contains(&name) {
        return Some(format!("this comment suppresses nothing, as only `--ignore` or `ignore` turns `{name}` off"));
    }
    if let Err(unknown) = rules.check_name(name) {
        return Some(format!("this comment suppresses nothing, as {unknown}"));
    }
    let has_run =
        audit.has_checked(name, rules) || (rules.chosen().any(|rule| rule.pack == *name) && rules.runs_all_of(name));
    has_run.then(|| format!("this comment suppresses nothing, as `{name}` has no finding in the element after it"))
}

fn note(suppression: &Suppression, message: String, source: &Source, rules: &RuleSet) -> Finding {
    let place = Place::new(None, source, suppression.comment);
    let help = Some("correct the comment, or remove it".to_owned());
    let severity = rules.severity(&UNUSED_SUPPRESSION, Severity::Note);
    Finding { help, ..Finding::new(UNUSED_SUPPRESSION.clone(), severity, message, place) }
}
