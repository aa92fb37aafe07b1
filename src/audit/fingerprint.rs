//! Identifies a finding by names and content, so that it keeps its fingerprint when lines move.
//!
//! Baselines store fingerprints, so what goes into one must not change.

use std::hash::Hasher;
use std::path::Path;

use fnv::FnvHasher;
use rustc_hash::FxHashMap;

use super::places::Spot;
use super::{Analysis, Finding};
use crate::bpel;
use crate::xcfg::Class;

pub fn assign(analysis: &Analysis<'_>, findings: Vec<(Spot, Finding)>) -> Vec<Finding> {
    let own = findings.iter().map(|(_, finding)| &finding.place).filter(|place| place.file.is_none());
    let signatures = bpel::signatures(&analysis.graph.process.source, own.map(|place| place.span.start));
    let mut counter = Counter::default();
    let with_fingerprint = |(spot, finding): (Spot, Finding)| {
        let signature = if finding.place.file.is_none() { signatures[&finding.place.span.start] } else { 0 };
        let words = [finding.rule.id.as_str(), finding.variable.as_deref().unwrap_or_default()];
        let fingerprint = counter.fingerprint(words.into_iter().chain(names(analysis, spot)), signature);
        Finding { fingerprint, ..finding }
    };
    findings.into_iter().map(with_fingerprint).collect()
}

/// For findings that lie on no element.
pub fn by_message(findings: &mut [Finding]) {
    let mut counter = Counter::default();
    findings.iter_mut().for_each(|it| it.fingerprint = counter.fingerprint([it.rule.id.as_str(), &it.message], 0));
}

/// Numbers the findings that nothing else tells apart, in the order given.
#[derive(Default)]
struct Counter(FxHashMap<u64, u64>);

impl Counter {
    fn fingerprint<'a>(&mut self, words: impl IntoIterator<Item = &'a str>, signature: u64) -> String {
        let mut hasher = FnvHasher::default();
        for word in words {
            hasher.write(word.as_bytes());
            hasher.write(&[0]);
        }
        hasher.write(&signature.to_le_bytes());
        let occurrence = self.0.entry(hasher.finish()).and_modify(|count| *count += 1).or_default();
        hasher.write(&occurrence.to_le_bytes());
        format!("{:016x}", hasher.finish())
    }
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
