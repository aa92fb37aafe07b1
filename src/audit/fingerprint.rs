//! Identifies a finding by names alone, so that it keeps its fingerprint when lines move.

use std::hash::Hasher;

use fnv::FnvHasher;
use rustc_hash::FxHashMap;

use super::Finding;
use crate::xcfg::{Class, NodeId, Xcfg};

/// Findings that names do not tell apart are counted in the order given.
pub fn assign(graph: &Xcfg<'_>, findings: Vec<(NodeId, Finding)>) -> Vec<Finding> {
    let mut occurrences: FxHashMap<u64, u64> = FxHashMap::default();
    let with_fingerprint = |(node, finding): (NodeId, Finding)| {
        let around = graph.outward(graph.node(node).owner).map(|id| graph.construct(id));
        let names = around.filter_map(|construct| match construct.class {
            Class::Activity => construct.activity.name.as_deref(),
            Class::Handler => Some(construct.kind),
            Class::Branch => None,
        });
        let variable = finding.variable.as_deref().unwrap_or_default();
        let mut hasher = FnvHasher::default();
        for word in [finding.rule.id.as_str(), variable, graph.owner(node).kind].into_iter().chain(names) {
            hasher.write(word.as_bytes());
            hasher.write(&[0]);
        }
        let occurrence = occurrences.entry(hasher.finish()).and_modify(|count| *count += 1).or_default();
        hasher.write(&occurrence.to_le_bytes());
        Finding { fingerprint: format!("{:016x}", hasher.finish()), ..finding }
    };
    findings.into_iter().map(with_fingerprint).collect()
}
