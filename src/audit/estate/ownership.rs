//! Distributes the findings of estate rules to the processes and descriptors that they lie in.

use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::analysis::EstateAnalysis;
use crate::audit::finding::Finding;
use crate::audit::outcome::{Audit, FileKind, References};
use crate::audit::subject::Subject;
use crate::audit::{coverage, findings, fingerprinting};
use crate::model::estate::{Destination, Estate, Holder};

/// When several files share a finding, all but the first keep at most this many of its related places.
const MAX_SHARED_PLACES: usize = 50;

impl EstateAnalysis<'_> {
    /// The findings of the chosen estate rules, each with the processes and descriptors that it belongs to.
    pub fn findings(&self) -> Vec<(Finding, IndexSet<&Path>)> {
        let findings = findings::collect(self, self.evaluation().rules.chosen().filter(|rule| rule.is_for_estate));
        let owners = |finding: &Finding| finding.places().filter_map(|place| self.owner_of(place.spot?)).collect();
        let owners: Vec<_> = findings.iter().map(owners).collect();
        findings.into_iter().zip(owners).collect()
    }

    /// Adds each finding, and each reason why a rule could not pass, to the audits of its owners. One with no owner
    /// among `audits` is dropped.
    pub(super) fn add_findings(&self, audits: Vec<&mut Audit>) {
        let mut shares: FxHashMap<PathBuf, Vec<Finding>> =
            audits.iter().map(|it| (it.path.clone(), Vec::new())).collect();
        for (mut finding, owners) in self.findings() {
            for (rank, owner) in owners.into_iter().enumerate() {
                if rank == 1 {
                    finding.related.truncate(MAX_SHARED_PLACES);
                }
                shares.get_mut(owner).into_iter().for_each(|share| share.push(finding.clone()));
            }
        }
        let mut obstacles = FxHashMap::<_, IndexMap<_, _>>::default();
        for obstacle in coverage::obstacles(self) {
            let owner = obstacle.spot.and_then(|spot| self.owner_of(spot));
            obstacles.entry(owner).or_default().insert(obstacle.reason.clone(), obstacle);
        }
        let references = references(self.estate);
        let composites: FxHashMap<_, _> =
            self.estate.composites.iter().zip(references).map(|it| (&it.0.place.file.path, it)).collect();
        for audit in audits {
            if let Some((composite, references)) =
                composites.get(&audit.path).filter(|_| audit.sort == FileKind::Descriptor)
            {
                audit.coverage.references = Some(*references);
                composite.files.iter().for_each(|file| audit.depend_on(file));
            }
            self.give(shares.remove(&audit.path).unwrap_or_default(), audit);
            // An obstacle without a place stands in the way of every file.
            let own = [Some(&*audit.path), None].into_iter().filter_map(|owner| obstacles.get(&owner)).flatten();
            for missed in Vec::from_iter(own.filter_map(|(_, obstacle)| obstacle.stops(&audit.findings))) {
                audit.miss(missed, self.evaluation().rules);
            }
        }
    }

    fn give(&self, mut findings: Vec<Finding>, audit: &mut Audit) {
        fingerprinting::in_estate(&mut findings);
        for finding in &mut findings {
            finding.places().filter_map(|place| place.file.as_ref()).for_each(|file| audit.depend_on(file));
            finding.each_place(|place| {
                let is_own = place.spot.is_some_and(|spot| self.owner_of(spot) == Some(&audit.path));
                place.spot = place.spot.filter(|_| is_own).and_then(|spot| self.own_spot(spot));
                place.file.take_if(|file| file.path == audit.path);
            });
            for (index, verdict) in audit.properties.iter_mut().enumerate().filter(|_| audit.sort == FileKind::Process)
            {
                *verdict = if finding.breaks(index) { Some(false) } else { *verdict };
            }
        }
        if !findings.is_empty() {
            audit.findings.append(&mut findings);
            audit.sort_findings();
        }
    }
}

/// For each composite, how many addresses it calls and how many of them resolve.
fn references(estate: &Estate) -> Vec<References> {
    let mut counts = vec![References::default(); estate.composites.len()];
    for binding in estate.bindings.iter().filter(|it| !matches!(it.destination, Destination::Itself)) {
        if let Some(composite) = estate.composite_of(Holder::Port(binding.port)) {
            counts[composite].total += 1;
            counts[composite].found += usize::from(matches!(binding.destination, Destination::Ports(_)));
        }
    }
    counts
}
