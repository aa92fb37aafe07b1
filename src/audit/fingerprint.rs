//! Identifies a finding by names alone, so that it keeps its fingerprint when lines move.

use std::hash::Hasher;
use std::path::Path;

use fnv::FnvHasher;
use rustc_hash::FxHashMap;

use super::places::Spot;
use super::{Analysis, Finding};
use crate::xcfg::Class;

/// Findings that names do not tell apart are counted in the order given.
pub fn assign(analysis: &Analysis<'_>, findings: Vec<(Spot, Finding)>) -> Vec<Finding> {
    let mut occurrences: FxHashMap<u64, u64> = FxHashMap::default();
    let with_fingerprint = |(spot, finding): (Spot, Finding)| {
        let variable = finding.variable.as_deref().unwrap_or_default();
        let mut hasher = FnvHasher::default();
        for word in [finding.rule.id.as_str(), variable].into_iter().chain(names(analysis, spot)) {
            hasher.write(word.as_bytes());
            hasher.write(&[0]);
        }
        let occurrence = occurrences.entry(hasher.finish()).and_modify(|count| *count += 1).or_default();
        hasher.write(&occurrence.to_le_bytes());
        Finding { fingerprint: format!("{:016x}", hasher.finish()), ..finding }
    };
    findings.into_iter().map(with_fingerprint).collect()
}

fn names<'a>(analysis: &'a Analysis<'_>, spot: Spot) -> Vec<&'a str> {
    let (graph, documents) = (analysis.graph, &analysis.documents);
    match spot {
        Spot::Node(node) => {
            let node = analysis.node(node);
            let around = graph.outward(graph.node(node).owner).map(|id| graph.construct(id));
            let names = around.filter_map(|construct| match construct.class {
                Class::Activity => construct.activity.name.as_deref(),
                Class::Handler => Some(construct.kind),
                Class::Branch => None,
            });
            [graph.owner(node).kind].into_iter().chain(names).collect()
        }
        Spot::Element(element) => {
            let file = documents.import_of(element).and_then(|file| Path::new(&file.name).file_name()?.to_str());
            let names = documents.outward(element).filter_map(|tag| tag.label());
            [documents.tag(element).name.local.as_str()].into_iter().chain(names).chain(file).collect()
        }
    }
}
