//! Hashes of an element's content that do not depend on its layout or on its neighbours.

use std::hash::Hasher;

use fnv::FnvHasher;
use rustc_hash::FxHashMap;

use super::grammar::kind_of;
use crate::sorting::Arrange;
use crate::syntax::{Element, Node};

/// Children that change when something is added nearby.
const ASIDE: [&str; 6] = ["documentation", "annotation", "sources", "source", "targets", "target"];

/// The signatures of the elements that start at these offsets. For one that holds activities, children are left out.
pub fn signatures(root: Node<'_>, offsets: impl Iterator<Item = usize>) -> FxHashMap<usize, u64> {
    let mut signatures: FxHashMap<_, _> = offsets.map(|offset| (offset, 0)).collect();
    let has_any = !signatures.is_empty();
    for element in root.descendants().take_while(|_| has_any).filter(Node::is_element) {
        if let Some(signature) = signatures.get_mut(&element.range().start) {
            let is_activity = |inner: Node<'_>| kind_of(inner.tag_name().name()).is_some();
            let mut hasher = FnvHasher::default();
            write(element, !element.descendants().skip(1).any(is_activity), &mut hasher);
            *signature = hasher.finish();
        }
    }
    signatures
}

/// Baselines store these hashes, so the algorithm must not change.
fn write<'a>(element: Node<'a>, with_content: bool, hasher: &mut FnvHasher) {
    let mut attributes: Vec<_> = element.attributes().map(|attribute| [attribute.name(), attribute.value()]).collect();
    attributes.arrange();
    for text in [element.local(), &element.own_text()].into_iter().chain(attributes.into_iter().flatten()) {
        text.split_whitespace().for_each(|word| hasher.write(word.as_bytes()));
        hasher.write(&[0]);
    }
    let content = element.elements().filter(|child| with_content && !ASIDE.contains(&child.local()));
    content.for_each(|child| write(child, true, hasher));
}

/// A hash of the control structure: the kinds of the activities, branches and handlers, and how they nest.
pub fn skeleton(root: Node<'_>) -> u64 {
    let mut hasher = FnvHasher::default();
    let is_part =
        |name: &str| matches!(name, "catch" | "catchAll" | "onMessage" | "onAlarm" | "onEvent" | "else" | "elseif");
    for node in root.descendants().filter(Node::is_element) {
        if let Some(kind) = kind_of(node.local()).or(Some(node.local()).filter(|it| is_part(it))) {
            hasher.write(kind.as_bytes());
            hasher.write_usize(node.ancestors().count());
        }
    }
    hasher.finish()
}
