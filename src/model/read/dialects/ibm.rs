//! IBM WebSphere Process Server and BPM.

use super::dialect::Dialect;
use crate::model::access::{Access, Purpose};
use crate::model::expression::{Atom, script};
use crate::model::formula::Formula;
use crate::model::namespaces::{Vendor, vendor_of};
use crate::model::process::LinkSource;
use crate::model::read::guesses::{all_text, may_read_and_write};
use crate::model::read::reader::Reader;
use crate::syntax::{Element, Node};

pub struct Ibm;

impl Dialect for Ibm {
    fn is_companion(&self, node: Node<'_>) -> bool {
        matches!(
            node.local(),
            "input" | "output" | "script" | "javaGlobals" | "customProperty" | "adminTask" | "expiration"
        )
    }

    fn companion<'a>(&self, reader: &mut Reader<'a>, node: Node<'a>) -> Option<Vec<Access>> {
        let is_invoke = node.parent_element().is_some_and(|holder| holder.local() == "invoke");
        let purpose = match node.local() {
            "input" => Purpose::Send,
            "output" if is_invoke => Purpose::Response,
            "output" => Purpose::Receive,
            // In Java the variables are plain identifiers, and a method call may change any of them.
            "script" => return Some(may_read_and_write(script::identifiers(&all_text(node), &reader.at(node)))),
            "javaGlobals" | "customProperty" => return Some(Vec::new()),
            _ => return None,
        };
        Some(node.all("parameter").flat_map(|parameter| reader.whole(parameter, "variable", purpose)).collect())
    }

    /// The designer numbers each variable, and those numbers name none.
    fn attribute<'a>(&self, _: &mut Reader<'a>, _: Node<'a>, name: &str, _: &str) -> Option<Vec<Access>> {
        (name.ends_with("Id") || name.ends_with("IsBusinessRelevant")).then(Vec::new)
    }
}

/// A link whose transition condition is `otherwise` is true when no other conditional link of its activity is.
pub fn settle_otherwise(elements: &[Node<'_>], sources: &mut [LinkSource]) {
    let is_otherwise = |source: &Node<'_>| {
        source.descendants().any(|it| it.has_tag_name("otherwise") && vendor_of(it.namespace()) == Some(Vendor::Ibm))
    };
    let Some(otherwise) = elements.iter().position(is_otherwise) else { return };
    let mut any_other = Formula::Constant(false);
    for (index, source) in sources.iter_mut().enumerate() {
        let Some(condition) = source.condition.as_mut().filter(|_| index != otherwise) else { continue };
        if condition.formula.constant().is_none() {
            condition.formula = Formula::Leaf(Atom::outcome_at(elements[index].range().start));
        }
        any_other = any_other.or(condition.formula.clone());
    }
    if let Some(condition) = &mut sources[otherwise].condition {
        condition.formula = any_other.negated();
    }
}
