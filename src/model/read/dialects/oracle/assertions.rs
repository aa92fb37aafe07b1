//! Assertions and timeouts, by which an activity raises a fault of its own.

use crate::model::access::{Access, Certainty, Purpose};
use crate::model::fault::{Fault, Raiser};
use crate::model::namespaces::BPELX;
use crate::model::process::Raises;
use crate::model::read::reader::Reader;
use crate::syntax::{Element, Node, QName, Written};

/// The reads of an assertion's test and message. Only those of a `preAssert` count as faulting on an unset variable,
/// since the others may read what their activity has just written.
pub fn reads<'a>(reader: &mut Reader<'a>, node: Node<'a>) -> Vec<Access> {
    let written = |name| node.child(name).map(Written::inside).or_else(|| Written::attribute(node, None, name));
    let mut reads = reader.evaluate(&written("expression").unwrap_or_else(|| Written::inside(node))).reads;
    // The message may be plain text rather than an expression.
    for message in written("message").filter(|it| it.text.contains(['$', '('])).iter() {
        reads.extend(reader.evaluate(message).reads.into_iter().map(|read| read.at_most(Certainty::Conditional)));
    }
    let purpose = if node.local() == "preAssert" { Purpose::Evaluate } else { Purpose::Inspect };
    reads.into_iter().map(|read| Access { purpose, ..read }).collect()
}

pub fn raised_by(reader: &Reader<'_>, activity: Node<'_>) -> Raises {
    let mut raises = Raises::default();
    let is_leaf = matches!(activity.local(), "invoke" | "receive" | "reply" | "assign" | "assert");
    for node in is_leaf.then(|| activity.descendants()).into_iter().flatten().filter(|it| it.namespace() == BPELX) {
        let is_in_handler = node.ancestors().take_while(|it| *it != activity).count() > 2;
        let list = match node.local() {
            "preAssert" | "assert" if !is_in_handler => &mut raises.before,
            "postAssert" if !is_in_handler => &mut raises.after,
            _ => continue,
        };
        let default = || (QName::new(BPELX, "assertFailure"), Raiser::Engine);
        let (name, raiser) = reader.fault_name(node).unwrap_or_else(default);
        list.push(Fault::without_data(name, raiser));
    }
    let has = |name| activity.has_attribute((BPELX, name)) || activity.all(name).any(|it| it.namespace() == BPELX);
    if activity.local() == "receive" && !activity.is_set("createInstance") && (has("for") || has("until")) {
        raises.before.push(Fault::without_data(QName::new(BPELX, "timeout"), Raiser::Timeout));
    }
    raises
}
