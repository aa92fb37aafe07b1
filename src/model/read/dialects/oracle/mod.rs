//! Oracle SOA Suite: the `bpelx` namespace.

mod assertions;
pub mod subprocess;

pub use assertions::raised_by;

use super::dialect::Dialect;
use crate::model::access::{Access, Manner, Purpose};
use crate::model::expression::{Environment, script};
use crate::model::namespaces::BPELX;
use crate::model::place::Segment;
use crate::model::process::{Body, Condition, Step};
use crate::model::read::assign::has_option;
use crate::model::read::for_each::Counting;
use crate::model::read::guesses::guess;
use crate::model::read::reader::Reader;
use crate::syntax::{Element, Node, Written};

const ACTIVITIES: &str = "exec flowN call bindEntity createEntity removeEntity replay signal receiveSignal dehydrate \
    checkpoint validate assert";

pub struct Oracle;

impl Dialect for Oracle {
    fn is_companion(&self, node: Node<'_>) -> bool {
        let companions = "skipCondition toProperties fromProperties inputProperty outputProperty property \
            inlineSubProcess preAssert postAssert preAsserts postAsserts for until";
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
            "assert" => assertions::reads(reader, node),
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

    /// The `bpelx` operations of an assign. All but `assert` change their destination in place.
    fn operation<'a>(&self, reader: &mut Reader<'a>, node: Node<'a>) -> Option<Vec<Access>> {
        let changes_siblings = match node.local() {
            "append" | "copyList" | "remove" => false,
            "insertBefore" | "insertAfter" | "rename" => true,
            "assert" => return Some(assertions::reads(reader, node)),
            _ => return None,
        };
        let from = node.child("from").map(|from| reader.from(from)).unwrap_or_default();
        let (mut accesses, copy_of) = (from.reads, from.place);
        // The source is a list, which may be empty.
        accesses.iter_mut().filter(|read| read.manner == Manner::Sole).for_each(|read| read.manner = Manner::Plain);
        let mut place = reader.destination(node.child("to").or(node.child("target"))?, &mut accesses)?;
        let may_be_missing = matches!(node.local(), "copyList" | "remove") || has_option(node, "insertMissingToData");
        if !may_be_missing {
            accesses.push(Access { manner: Manner::Sole, ..Access::new(place.clone(), Purpose::Extension) });
        }
        if changes_siblings {
            place.segments.pop_if(|last| matches!(last, Segment::Child(..)));
        }
        let purpose = if node.local() == "remove" { Purpose::Removal } else { Purpose::Extension };
        let manner = if may_be_missing && purpose == Purpose::Extension { Manner::Creating } else { Manner::Plain };
        accesses.push(Access { copy_of, manner, ..Access::new(place, purpose) });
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
            "preAssert" | "postAssert" | "assert" => assertions::reads(reader, node),
            "preAsserts" | "postAsserts" => node.elements().flat_map(|it| assertions::reads(reader, it)).collect(),
            "for" => reader.timer("for", &Written::inside(node)),
            "until" => reader.timer("until", &Written::inside(node)),
            _ if self.is_companion(node) => Vec::new(),
            _ => return None,
        })
    }

    fn attribute<'a>(&self, reader: &mut Reader<'a>, holder: Node<'a>, name: &str, value: &str) -> Option<Vec<Access>> {
        let written = Written::attribute(holder, Some(BPELX), name);
        let purpose = match (name, holder.local()) {
            ("inputHeaderVariable", _) | ("headerVariable", "reply") => Purpose::Send,
            ("outputHeaderVariable", _) => Purpose::Response,
            ("headerVariable", _) => Purpose::Receive,
            ("for", _) => return Some(reader.timer("for", &written?)),
            ("until", _) => return Some(reader.timer("until", &written?)),
            ("conversationId", _) => return Some(reader.scan(&written?)),
            _ => return None,
        };
        let manner = if purpose == Purpose::Send { Manner::Header } else { Manner::Plain };
        let header = |name| Access { manner, ..Access::new(reader.at(holder).place(name, None), purpose) };
        // Oracle's guide puts spaces between the names, and deployed processes commas too.
        Some(value.split(',').flat_map(str::split_whitespace).map(header).collect())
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

/// Reads a `flowN` as a parallel forEach. Each branch has its own index, which shadows the declared variable.
fn flow_n<'a>(reader: &mut Reader<'a>, node: Node<'a>) -> Body {
    let (counter, mut reads) = (node.value("indexVariable"), Vec::new());
    let last = reader.tree_of(reader.written(node, "N"), &mut reads);
    let declared = counter.and_then(|name| reader.variable_at(node.parent_element()?, name));
    reads.extend(declared.map(|variable| guess(variable, Purpose::Extension)));
    Body::ForEach(Box::new(reader.passes(node, Counting { counter, first: Some(1.0), last, reads }, true)))
}
