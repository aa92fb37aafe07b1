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

/// A repeat gets the fingerprint that it would have as a finding.
pub fn assign(analysis: &Analysis<'_>, findings: &mut [Finding]) {
    let own = findings.iter().flat_map(Finding::places).filter(|place| place.file.is_none());
    let signatures = bpel::signatures(&analysis.graph.process.source, own.map(|place| place.span.start));
    let mut counter = Counter::default();
    for Finding { rule, variable, place, fingerprint, related, .. } in findings {
        let repeats = related.iter_mut().filter_map(|it| Some((&it.place, &mut it.alone.as_mut()?.fingerprint)));
        for (place, fingerprint) in [(&*place, fingerprint)].into_iter().chain(repeats) {
            let signature = if place.file.is_none() { signatures[&place.span.start] } else { 0 };
            let words = [rule.id.as_str(), variable.as_deref().unwrap_or_default()].into_iter();
            let names = place.spot.into_iter().flat_map(|spot| names(analysis, spot));
            *fingerprint = counter.fingerprint(words.chain(names), signature);
        }
    }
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
