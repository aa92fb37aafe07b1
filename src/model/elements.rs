//! Finds BPEL's own elements and attributes, in the spelling of any version.

use super::grammar::{first_spelling, is_leaf};
use super::namespaces::{Vendor, vendor_of, version_of};
use crate::syntax::{Element, Node};

pub fn is_bpel(node: Node<'_>) -> bool {
    version_of(node.namespace()).is_some()
}

pub fn all<'a>(parent: Node<'a>, local: &str) -> Vec<Node<'a>> {
    let old = first_spelling(local).unwrap_or(local);
    parent.elements().filter(|&child| [local, old].contains(&child.local()) && is_bpel(child)).collect()
}

pub fn child<'a>(parent: Node<'a>, local: &str) -> Option<Node<'a>> {
    parent.all(local).find(|&child| is_bpel(child))
}

/// The items of a list such as `<links>`, and any that stand without the wrapper as in 1.1.
pub fn listed<'a>(parent: Node<'a>, wrapper: &str, item: &str) -> Vec<Node<'a>> {
    all(parent, wrapper).into_iter().chain([parent]).flat_map(|list| all(list, item)).collect()
}

pub fn attribute<'a>(node: Node<'a>, name: &str) -> Option<&'a str> {
    node.value(name).or_else(|| node.value(first_spelling(name)?))
}

/// Visits the elements in document order, skipping the content of literals, expressions and documentation. `visit`
/// returns whether to descend into an element.
pub fn walk<'a>(node: Node<'a>, visit: &mut impl FnMut(Node<'a>) -> bool) {
    if visit(node) {
        let (has_code, has_query) = (!is_leaf(node.local()), matches!(node.local(), "from" | "to"));
        let is_code = |child: &Node<'a>| has_code || (has_query && child.local() == "query");
        node.elements().filter(is_code).for_each(|child| walk(child, visit));
    }
}

/// Whether the element is one of IBM's invokes that calls no partner, and holds a script or a task instead.
pub fn calls_no_partner(node: Node<'_>) -> bool {
    node.value("partnerLink") == Some("null") && node.elements().any(is_ibms)
}

/// The parameters that name the variables in which IBM's handler of an event gets its message.
pub fn event_parameters<'a>(event: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    event.all("output").filter(|&it| is_ibms(it)).flat_map(|it| it.all("parameter"))
}

fn is_ibms(node: Node<'_>) -> bool {
    vendor_of(node.namespace()) == Some(Vendor::Ibm)
}
