//! The elements and attributes of a process that no version of BPEL has.

use super::elements::{self, is_bpel};
use super::grammar::{attributes_of, element_names, is_remark, kind_of};
use super::namespaces::{EXECUTABLE, Version, version_of};
use crate::syntax::{Element, Node, nearest};

/// The activities that came with 2.0. Vendors had them earlier, in namespaces of their own.
const LATER_ACTIVITIES: [&str; 7] = ["compensateScope", "exit", "forEach", "if", "repeatUntil", "rethrow", "validate"];

pub struct Oddity<'a> {
    pub element: Node<'a>,
    /// `element`, `attribute`, or `namespace` for one of BPEL's elements in another namespace than the process.
    pub sort: &'static str,
    pub name: &'a str,
    /// The known name or namespace that was probably meant.
    pub nearest: Option<&'a str>,
}

/// Skips the content of a foreign element, whose children are often in BPEL's namespace only because it is the default.
pub fn oddities<'a>(root: Node<'a>) -> Vec<Oddity<'a>> {
    let (own, mut found) = (if is_bpel(root) { root.namespace() } else { EXECUTABLE }, Vec::new());
    elements::walk(root, &mut |element| {
        let name = element.local();
        let mut add = |sort, name, nearest| found.push(Oddity { element, sort, name, nearest });
        match attributes_of(name) {
            _ if is_remark(name) => false,
            Some(_) if is_displaced(element, own) => {
                add("namespace", element.namespace(), Some(own));
                false
            }
            _ if !is_bpel(element) => matches!(name, "subProcess" | "inlineSubProcess" | "flowN"),
            None => {
                add("element", name, nearest(name, element_names()));
                nearest(name, element_names()).is_some()
            }
            Some(known) => {
                let plain = element.attributes().filter(|it| it.namespace().is_none()).map(|it| it.name());
                for attribute in plain.filter(|&attribute| known.clone().all(|it| it != attribute)) {
                    add(
                        "attribute",
                        attribute,
                        nearest(attribute, known.clone().filter(|it| !element.has_attribute(*it))),
                    );
                }
                true
            }
        }
    });
    found
}

fn is_displaced(element: Node<'_>, own: &str) -> bool {
    let (name, parent) = (element.local(), element.parent_element().map_or("", Element::local));
    let may_be_vendors = name == "validate"
        || matches!(parent, "extensionActivity" | "extensionAssignOperation")
        || (version_of(own) != Some(Version::Two) && LATER_ACTIVITIES.contains(&name));
    element.namespace().trim_end_matches('/') != own.trim_end_matches('/')
        && (is_bpel(element) || (kind_of(name).is_some() && !may_be_vendors))
}
