//! Chooses what is hashed into each finding's fingerprint. Baselines store fingerprints, so this must not change.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::analysis::Analysis;
use super::finding::{Finding, Place, Spot};
use super::fingerprint::Counter;
use crate::model;
use crate::model::maps::Location;
use crate::syntax::Element;
use crate::xcfg::Class;

/// How many tokens of a map's text go into the fingerprint of a place in that map.
const MAX_WORDS: usize = 32;

/// A repeat gets the fingerprint that it would have as a finding. A cause's fingerprint also includes its data path.
pub fn assign(analysis: &Analysis<'_>, findings: &mut [Finding], marker: &[&str]) {
    let places = findings.iter().flat_map(|it| it.places().chain(it.causes.iter().map(|cause| &cause.place)));
    let own = places.filter(|place| place.file.is_none());
    let signatures = model::signatures(analysis.graph.process.root_element(), own.map(|place| place.span.start()));
    let root = &analysis.graph.process.root;
    let mut counter = Counter::default();
    let mut fingerprint = |words: &[&str], place: &Place| {
        let mut words = [words, marker, &place.spot.map(|spot| names(analysis, spot)).unwrap_or_default()].concat();
        if place.file.is_some() {
            return counter.fingerprint(&words, None, 0);
        }
        let process = words.pop_if(|last| Some(*last) == root.name.as_deref()).unwrap_or_default();
        counter.fingerprint(&words, Some(process), signatures[&place.span.start()])
    };
    for finding in findings {
        let subject = [finding.rule.id.as_str(), finding.variable.as_deref().unwrap_or_default()];
        finding.fingerprint = fingerprint(&subject, &finding.place);
        for repeat in &mut finding.related {
            repeat.alone.iter_mut().for_each(|alone| alone.fingerprint = fingerprint(&subject, &repeat.place));
        }
        for cause in &mut finding.causes {
            cause.alone.fingerprint = fingerprint(&[subject[0], subject[1], &cause.kind], &cause.place);
        }
    }
}

/// Fingerprints the estate findings of one process or descriptor. Each place must still have its `file` set.
pub fn in_estate(findings: &mut [Finding]) {
    let mut counter = Counter::default();
    // The children of the elements that have been searched, since thousands of repeats can lie in one.
    let mut children = FxHashMap::<_, Vec<_>>::default();
    let mut fingerprint = |rule: &str, place: &Place| {
        let (root, start) = (place.file.as_ref().and_then(|file| file.tree()), place.span.start());
        let around = std::iter::successors(root, |parent| {
            let key = (place.file.as_ref().map(Arc::as_ptr), parent.id());
            let all =
                children.entry(key).or_insert_with(|| parent.elements().map(|it| (it.range(), it.id())).collect());
            let (range, id) = all.get(all.partition_point(|(range, _)| range.end <= start))?;
            parent.document().get_node(*id).filter(|_| range.contains(&start))
        });
        let names = around.skip(1).flat_map(|it| [it.local(), it.label().or(it.value("id")).unwrap_or_default()]);
        counter.fingerprint(&Vec::from_iter([rule].into_iter().chain(names.filter(|it| *it != "sequence"))), None, 0)
    };
    for finding in findings {
        finding.fingerprint = fingerprint(&finding.rule.id, &finding.place);
        for repeat in &mut finding.related {
            repeat.alone.iter_mut().for_each(|it| it.fingerprint = fingerprint(&finding.rule.id, &repeat.place));
        }
    }
}

/// Fingerprints findings that lie on no element, by rule and message.
pub fn by_message(findings: &mut [Finding]) {
    let mut counter = Counter::default();
    findings.iter_mut().for_each(|it| it.fingerprint = counter.fingerprint(&[&it.rule.id, &it.message], None, 0));
}

/// The kind of the place, then the names around it from the inside out.
fn names<'a>(analysis: &'a Analysis<'_>, spot: Spot) -> Vec<&'a str> {
    let (graph, numbering) = (analysis.graph, &analysis.numbering);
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
        // Namespace prefixes are skipped, since design tools renumber them each time that they save a map.
        Spot::Location(location) => {
            let Some(Location { map: Some(map), span }) = numbering.location(location) else { return Vec::new() };
            let document = &graph.process.maps.files[map].document;
            let words = document.source().text()[span.range()].split_inclusive(|it: char| !it.is_alphanumeric());
            let names = words.filter(|word| !word.ends_with(':')).map(str::trim).filter(|word| !word.is_empty());
            names.take(MAX_WORDS).chain(document.path.file_name().and_then(|name| name.to_str())).collect()
        }
        Spot::Element(element) => {
            let file = numbering.import_of(element).and_then(|file| Path::new(&file.name).file_name()?.to_str());
            let element = numbering.element(element);
            let names = element.ancestors().filter_map(Element::label);
            [element.local()].into_iter().chain(names).chain(file).collect()
        }
    }
}
