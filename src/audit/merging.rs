//! Makes one finding of two, where a rule restates what another has found at the same place.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Finding, Place, Related, RelatedKind};
use crate::source::Span;

/// The more severe of the two stays, and has the other as evidence.
pub fn merged(findings: Vec<Finding>) -> Vec<Finding> {
    let pairs = pairs(&findings);
    let mut slots: Vec<_> = findings.into_iter().map(Some).collect();
    for (restating, original) in pairs {
        let Ok([restating, Some(original)]) = slots.get_disjoint_mut([restating, original]) else { continue };
        let Some(mut other) = restating.take() else { continue };
        if other.severity > original.severity {
            std::mem::swap(original, &mut other);
        }
        original.absorb(other);
    }
    slots.into_iter().flatten().collect()
}

/// Each finding that restates another, with that other. One place takes only one finding of each rule.
fn pairs(findings: &[Finding]) -> Vec<(usize, usize)> {
    let mut at: FxHashMap<(&str, Span), Vec<(usize, Span)>> = FxHashMap::default();
    for (index, finding) in findings.iter().enumerate().filter(|(_, finding)| finding.place.file.is_none()) {
        for place in finding.places() {
            at.entry((&finding.rule.id, place.element)).or_default().push((index, place.span));
        }
    }
    let (mut pairs, mut taken) = (Vec::new(), FxHashSet::default());
    for (index, finding) in findings.iter().enumerate() {
        let Some(id) = finding.restates.as_deref() else { continue };
        let places = [&finding.place].into_iter().chain(finding.related.iter().map(|related| &related.place));
        let candidates = places.filter(|place| place.file.is_none()).flat_map(|place: &Place| {
            let mut there: Vec<_> = at.get(&(id, place.element)).into_iter().flatten().collect();
            there.sort_by_key(|(_, span)| *span != place.span);
            there
        });
        if let Some(&(other, _)) = { candidates }.find(|&&candidate| taken.insert((&finding.rule.id, candidate))) {
            pairs.push((index, other));
        }
    }
    pairs
}

impl Finding {
    fn absorb(&mut self, other: Finding) {
        let message = format!("{}: {}", other.rule, other.message);
        self.related.push(Related {
            kind: RelatedKind::Evidence,
            severity: None,
            message,
            place: other.place,
            alone: None,
        });
        self.aliases.extend([other.fingerprint].into_iter().chain(other.aliases));
        for rule in [other.rule].into_iter().chain(other.also) {
            if self.ids().all(|known| known != rule.id) {
                self.also.push(rule);
            }
        }
    }
}
