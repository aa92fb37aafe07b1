//! Merges two findings where one rule `restates` what another has found at the same place.

use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::{Alias, Alone, Finding, Place, Related, Spot};
use crate::sorting::Arrange;
use crate::syntax::Span;

/// Of each pair, the more severe finding is kept, with the other as evidence.
pub fn merged(findings: Vec<Finding>) -> Vec<Finding> {
    let pairs = pairs(&findings);
    let mut slots: Vec<_> = findings.into_iter().map(Some).collect();
    for (restating, (original, span)) in pairs {
        let Ok([restating, Some(original)]) = slots.get_disjoint_mut([restating, original]) else { continue };
        let Some(mut other) = restating.take() else { continue };
        let mut meeting = [span, other.place.span];
        if other.severity > original.severity {
            std::mem::swap(original, &mut other);
            meeting.reverse();
        }
        original.absorb(other, meeting);
    }
    slots.into_iter().flatten().collect()
}

/// The pairs to merge, as (restating finding, (restated finding, its span where they meet)). A place is merged with
/// at most one finding of each rule.
fn pairs(findings: &[Finding]) -> Vec<(usize, (usize, Span))> {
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
            there.arrange_by_key(|(_, span)| *span != place.span);
            // If both findings point at XML elements, they are the same defect only if it is the same element.
            let is_on_element = |place: &Place| matches!(place.spot, Some(Spot::Element(_)));
            there.retain(|(other, span)| {
                *span == place.span || !(is_on_element(place) && is_on_element(&findings[*other].place))
            });
            there
        });
        if let Some(&other) = { candidates }.find(|&&candidate| taken.insert((&finding.rule.id, candidate))) {
            pairs.push((index, other));
        }
    }
    pairs
}

impl Finding {
    /// Merges `other` into this finding. `meeting` holds the span of `self` and the span of `other` that count as one
    /// place. A place that only `other` has becomes a repeat.
    fn absorb(&mut self, other: Finding, meeting: [Span; 2]) {
        self.related.push(Related::evidence(format!("{}: {}", other.rule, other.message), other.place.clone()));
        let alone = Alone {
            message: other.message.clone(),
            fingerprint: other.fingerprint,
            aliases: other.aliases,
            claimed_at: other.claimed_at,
        };
        let first = Related::repeat(other.severity, other.message, other.place, alone);
        for mut repeat in [first].into_iter().chain(other.related) {
            let Related { place, alone: Some(alone), .. } = &mut repeat else { continue };
            alone.aliases.push(Alias { rule: other.rule.id.clone(), fingerprint: alone.fingerprint });
            let is_twin = |own: &Place| match place.span == meeting[1] {
                true => own.span == meeting[0],
                false => own.span == place.span && own.file == place.file,
            };
            match self.aliases_where(is_twin) {
                Some(aliases) => aliases.append(&mut alone.aliases),
                None => self.related.push(repeat),
            }
        }
        for rule in [other.rule].into_iter().chain(other.also) {
            if self.ids().all(|known| known != rule.id) {
                self.also.push(rule);
            }
        }
    }

    fn aliases_where(&mut self, is_wanted: impl Fn(&Place) -> bool) -> Option<&mut Vec<Alias>> {
        let repeats = self.related.iter_mut().filter_map(|it| Some((&it.place, &mut it.alone.as_mut()?.aliases)));
        let mut all = [(&self.place, &mut self.aliases)].into_iter().chain(repeats);
        all.find(|(place, _)| is_wanted(place)).map(|(_, aliases)| aliases)
    }
}
