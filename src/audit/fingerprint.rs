//! Identifies a finding by names and content, so that it keeps its fingerprint when lines move.
//!
//! Baselines store fingerprints, so what goes into one must not change.

use std::hash::Hasher;
use std::path::Path;

use fnv::FnvHasher;
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use super::places::Spot;
use super::{Analysis, Finding, Place};
use crate::bpel;
use crate::xcfg::Class;

/// A hash of some words, the name of the process, the element's content and an ordinal.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Fingerprint {
    value: u64,
    /// The hasher's state before the name of the process, if that name goes in.
    before_process: Option<u64>,
    signature: u64,
    /// Counts the earlier findings that nothing else tells from this one.
    ordinal: u64,
}

impl Fingerprint {
    /// What it would be in a process of this name, which a baseline needs after a renaming.
    pub fn under(self, process: &str) -> String {
        let Some(state) = self.before_process else { return self.to_string() };
        let mut hasher = FnvHasher::with_key(state);
        write_words(&mut hasher, Some(process).filter(|name| !name.is_empty()));
        hasher.write(&self.signature.to_le_bytes());
        hasher.write(&self.ordinal.to_le_bytes());
        Fingerprint { value: hasher.finish(), ..self }.to_string()
    }
}

impl std::fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:016x}", self.value)
    }
}

impl Serialize for Fingerprint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A repeat gets the fingerprint that it would have as a finding. That of a cause also has the cause's message.
pub fn assign(analysis: &Analysis<'_>, findings: &mut [Finding]) {
    let places = findings.iter().flat_map(|it| it.places().chain(it.causes.iter().map(|cause| &cause.place)));
    let own = places.filter(|place| place.file.is_none());
    let signatures = bpel::signatures(&analysis.graph.process.source, own.map(|place| place.span.start));
    let root = &analysis.graph.process.root;
    let mut counter = Counter::default();
    let mut fingerprint = |words: &[&str], place: &Place| {
        let mut words = [words, &place.spot.map(|spot| names(analysis, spot)).unwrap_or_default()].concat();
        if place.file.is_some() {
            return counter.fingerprint(&words, None, 0);
        }
        let process = words.pop_if(|last| Some(*last) == root.name.as_deref()).unwrap_or_default();
        counter.fingerprint(&words, Some(process), signatures[&place.span.start])
    };
    for finding in findings {
        let subject = [finding.rule.id.as_str(), finding.variable.as_deref().unwrap_or_default()];
        finding.fingerprint = fingerprint(&subject, &finding.place);
        for repeat in &mut finding.related {
            repeat.alone.iter_mut().for_each(|alone| alone.fingerprint = fingerprint(&subject, &repeat.place));
        }
        for cause in &mut finding.causes {
            // The attributes of the process have its name in them.
            let is_process = cause.place.file.is_none() && cause.place.span == root.extent.start_tag;
            let place = if is_process { &cause.alone.claimed_at } else { &cause.place };
            cause.alone.fingerprint = fingerprint(&[subject[0], subject[1], &cause.kind], place);
        }
    }
}

/// For findings that lie on no element.
pub fn by_message(findings: &mut [Finding]) {
    let mut counter = Counter::default();
    findings.iter_mut().for_each(|it| it.fingerprint = counter.fingerprint(&[&it.rule.id, &it.message], None, 0));
}

/// Numbers the findings that nothing else tells apart, in the order given.
#[derive(Default)]
struct Counter(FxHashMap<u64, u64>);

impl Counter {
    fn fingerprint(&mut self, words: &[&str], process: Option<&str>, signature: u64) -> Fingerprint {
        let mut hasher = FnvHasher::default();
        write_words(&mut hasher, words.iter().copied());
        let before_process = process.map(|_| hasher.finish());
        write_words(&mut hasher, process.filter(|name| !name.is_empty()));
        hasher.write(&signature.to_le_bytes());
        let ordinal = *self.0.entry(hasher.finish()).and_modify(|count| *count += 1).or_default();
        hasher.write(&ordinal.to_le_bytes());
        Fingerprint { value: hasher.finish(), before_process, signature, ordinal }
    }
}

fn write_words<'a>(hasher: &mut FnvHasher, words: impl IntoIterator<Item = &'a str>) {
    for word in words {
        hasher.write(word.as_bytes());
        hasher.write(&[0]);
    }
}

/// The kind of the place, then the names around it from the inside out.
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
