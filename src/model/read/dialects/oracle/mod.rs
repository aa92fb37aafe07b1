//! Oracle SOA Suite: the `bpelx` namespace.

pub mod subprocess;

use super::dialect::Dialect;
use crate::model::access::{Access, Manner, Purpose};
use crate::model::expression::{Environment, constant, script};
use crate::model::namespaces::BPELX;
use crate::model::place::Segment;
use crate::model::process::{Body, Condition, ForEach, Step};
use crate::model::read::guesses::guess;
use crate::model::read::reader::Reader;
use crate::syntax::{Element, Node, Written};

const ACTIVITIES: &str = "exec flowN call bindEntity createEntity removeEntity replay signal receiveSignal dehydrate \
    checkpoint validate assert";

pub struct Oracle;

impl Dialect for Oracle {
    fn is_companion(&self, node: Node<'_>) -> bool {
        let companions = "skipCondition toProperties fromProperties inputProperty outputProperty property \
            inlineSubProcess preAssert postAssert for until";
        let is_import = node.local() == "exec" && node.own_text().trim().is_empty();
        is_import || companions.split_whitespace().any(|name| name == node.local())
    }

    fn activity<'a>(&self, reader: &mut Reader<'a>, node: Node<'a>) -> Option<Body> {
        let accesses = match node.local() {
            "flowN" => return Some(flow_n(reader, node)),
            "call" => return Some(subprocess::call(reader, node)),
            "replay" => return Some(Body::Replay { scope: node.value("scope").map(str::to_owned) }),
            "exec" => {
                return Some(Body::code(Step::new(
                    node.span(),
                    script::accessor_calls(&node.own_text(), &mut reader.at(node)),
                )));
            }
            "validate" => reader.validate(node).accesses,
            "assert" => assertion(reader, node),
            "bindEntity" | "createEntity" => {
                let keys = node.all("key").flat_map(|key| reader.evaluate(&Written::inside(key)).reads).collect();
                [keys, reader.whole(node, "variable", Purpose::Response)].concat()
            }
            "removeEntity" => reader.whole(node, "variable", Purpose::Inspect),
            "signal" | "receiveSignal" | "dehydrate" | "checkpoint" => Vec::new(),
            _ => return None,
        };
        Some(Body::Basic(reader.step(node.span(), accesses)))
    }

    /// Each of these but `assert` changes its destination in place.
    fn operation<'a>(&self, reader: &mut Reader<'a>, node: Node<'a>) -> Option<Vec<Access>> {
        let changes_siblings = match node.local() {
            "append" | "copyList" | "remove" => false,
            "insertBefore" | "insertAfter" | "rename" => true,
            "assert" => return Some(assertion(reader, node)),
            _ => return None,
        };
        let from = node.child("from").map(|from| reader.from(from)).unwrap_or_default();
        let (mut accesses, copy_of) = (from.reads, from.place);
        // The source is a list, which may be empty.
        accesses.iter_mut().filter(|read| read.manner == Manner::Sole).for_each(|read| read.manner = Manner::Plain);
        let mut place = reader.destination(node.child("to").or(node.child("target"))?, &mut accesses)?;
        if changes_siblings {
            place.segments.pop_if(|last| matches!(last, Segment::Child(..)));
        }
        let purpose = if node.local() == "remove" { Purpose::Removal } else { Purpose::Extension };
        accesses.push(Access { copy_of, ..Access::new(place, purpose) });
        Some(accesses)
    }

    fn companion<'a>(&self, reader: &mut Reader<'a>, node: Node<'a>) -> Option<Vec<Access>> {
        let holder = node.parent_element()?.local();
        let is_inbound = matches!(holder, "receive" | "onMessage" | "onEvent");
        let arrives = Some(if is_inbound { Purpose::Receive } else { Purpose::Response });
        let mut each =
            |list: Vec<Node<'a>>, purpose| list.into_iter().flat_map(|it| property(reader, it, purpose)).collect();
        Some(match node.local() {
            "toProperties" => each(node.elements().collect(), None),
            "fromProperties" => each(node.elements().collect(), arrives),
            "inputProperty" => each(vec![node], None),
            "outputProperty" => each(vec![node], arrives),
            "property" => each(vec![node], arrives.filter(|_| is_inbound)),
            "preAssert" | "postAssert" | "assert" => assertion(reader, node),
            "for" | "until" => reader.evaluate(&Written::inside(node)).reads,
            _ if self.is_companion(node) => Vec::new(),
            _ => return None,
        })
    }

    fn attribute<'a>(&self, reader: &mut Reader<'a>, holder: Node<'a>, name: &str, value: &str) -> Option<Vec<Access>> {
        let purpose = match (name, holder.local()) {
            ("inputHeaderVariable", _) | ("headerVariable", "reply") => Purpose::Send,
            ("outputHeaderVariable", _) => Purpose::Response,
            ("headerVariable", _) => Purpose::Receive,
            ("for" | "until" | "conversationId", _) => {
                return Some(
                    Written::attribute(holder, Some(BPELX), name).map(|it| reader.scan(&it)).unwrap_or_default(),
                );
            }
            _ => return None,
        };
        Some(value.split_whitespace().map(|name| Access::new(reader.at(holder).place(name, None), purpose)).collect())
    }
}

pub fn is_activity(node: Node<'_>) -> bool {
    node.namespace() == BPELX
        && ACTIVITIES.split_whitespace().any(|name| name == node.local())
        && !Oracle.is_companion(node)
}

/// The condition under which an activity is skipped: an element in 2.0, an attribute in 1.1.
pub fn skip_condition<'a>(reader: &mut Reader<'a>, activity: Node<'a>) -> Option<Condition> {
    let element = activity.all("skipCondition").find(|child| child.namespace() == BPELX).map(Written::inside);
    element
        .or_else(|| Written::attribute(activity, Some(BPELX), "skipCondition"))
        .filter(|written| !written.text.trim().is_empty())
        .map(|written| reader.condition(&written))
}

/// Whether a throw runs its scope again, which is how `replay` was written at first.
pub fn is_replay(throw: Node<'_>) -> bool {
    throw.qname("faultName").is_some_and(|name| name.namespace == BPELX && name.local == "replay")
}

/// A property of a message: sent from a variable or an expression, or put in a variable on arrival.
fn property<'a>(reader: &mut Reader<'a>, node: Node<'a>, arrival: Option<Purpose>) -> Vec<Access> {
    let mut accesses = Vec::new();
    if let Some(purpose) = arrival {
        let place = reader.named_place(node, &mut accesses);
        accesses.extend(place.map(|place| Access::new(place, purpose)));
    } else if node.has_attribute("variable") || node.has_attribute("expression") || !node.own_text().trim().is_empty() {
        accesses = reader.from(node).reads;
    }
    accesses
}

/// An assertion may look at the message that its own activity receives.
fn assertion<'a>(reader: &mut Reader<'a>, node: Node<'a>) -> Vec<Access> {
    let written = reader.written(node, "expression").unwrap_or_else(|| Written::inside(node));
    reader.evaluate(&written).reads.into_iter().map(|read| Access { purpose: Purpose::Inspect, ..read }).collect()
}

/// A parallel forEach. Each branch sees an index of its own under the name of a declared variable.
fn flow_n<'a>(reader: &mut Reader<'a>, node: Node<'a>) -> Body {
    let count = reader.written(node, "N").map(|written| reader.evaluate(&written)).unwrap_or_default();
    let passes = count.tree.as_deref().and_then(constant).map(|it| it.number).filter(|it| it.is_finite());
    let index = node.value("indexVariable");
    let declared =
        index.and_then(|name| reader.variable_at(node.parent_element()?, name)).map(|it| guess(it, Purpose::Extension));
    Body::ForEach(Box::new(ForEach {
        bounds: reader.step(node.span(), count.reads.into_iter().chain(declared).collect()),
        passes: passes.map(|passes| passes as u64),
        parallel: true,
        has_completion_condition: false,
        pass: reader.pass(node, index, true),
    }))
}
