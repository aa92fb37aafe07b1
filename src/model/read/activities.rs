//! Activities: what all of them share, and the body of each kind.

use super::dialects::{open_esb, oracle};
use super::reader::{Closed, Reader};
use crate::model::access::{Access, Purpose};
use crate::model::elements::{self, is_bpel};
use crate::model::expression::Environment;
use crate::model::grammar::{is_companion, kind_of};
use crate::model::namespaces::{BPELX, OPAQUE};
use crate::model::process::{Activity, Alternative, Block, Body, Step};
use crate::syntax::{Element, Node};

impl<'a> Reader<'a> {
    /// The activities directly inside an element.
    pub(super) fn block(&mut self, parent: Node<'a>) -> Block {
        let first = self.progress.activity_count;
        let activities = self.activity_elements(parent).into_iter().map(|child| self.activity(child)).collect();
        Block { activities, numbers: first..self.progress.activity_count }
    }

    pub(super) fn activity_elements(&self, parent: Node<'a>) -> Vec<Node<'a>> {
        let is_standard = |child: Node<'a>| is_bpel(child) && !is_companion(child.local());
        // A vendor's element is an activity where one is expected, or where it names a variable.
        let has_room = matches!(parent.local(), "sequence" | "flow") || !parent.elements().any(is_standard);
        let is_holder = is_bpel(parent) || parent.namespace() == BPELX;
        let matters = |child: Node<'a>| parent != self.root && self.names_a_variable(child);
        let is_foreign = |child: Node<'a>| {
            oracle::is_activity(child) || (is_holder && self.could_be_activity(child) && (has_room || matters(child)))
        };
        parent.elements().filter(|&child| is_standard(child) || is_foreign(child)).collect()
    }

    pub(super) fn activity(&mut self, element: Node<'a>) -> Activity {
        let wrapped =
            element.elements().find(|&child| self.could_be_activity(child) && element.local() == "extensionActivity");
        let node = wrapped.unwrap_or(element);
        let kind = match kind_of(node.local()).filter(|_| is_bpel(node)) {
            _ if node == self.root => "process",
            None if oracle::is_activity(node) && node.local() == "flowN" => "forEach",
            kind => kind.unwrap_or("extensionActivity"),
        };
        let inherited = self.progress.suppresses_join_failure;
        self.progress.suppresses_join_failure = node.flag("suppressJoinFailure").unwrap_or(inherited);
        let (number, starts_before) = (self.take_number(), self.progress.start_count);
        let holders = if node == element { vec![node] } else { vec![element, node] };
        let (join, sources) = (self.join(&holders, number), self.link_sources(&holders, number));

        let skip = holders.iter().find_map(|&holder| oracle::skip_condition(self, holder));
        let has_handlers = kind == "invoke" && self.has_inline_handlers(node);
        let body = if has_handlers { self.invoke_in_scope(node) } else { self.body(kind, node) };
        self.progress.suppresses_join_failure = inherited;
        Activity {
            kind: if has_handlers { "scope" } else { kind },
            name: node.value("name").or(element.value("name")).map(str::to_owned),
            starts: self.progress.start_count > starts_before,
            join: join.map(Box::new),
            skip: skip.map(Box::new),
            trace: self.trace(node).map(Box::new),
            sources,
            ..self.bare_activity(kind, node, number, body)
        }
    }

    /// An activity without links, once its body has been read.
    pub(super) fn bare_activity(&self, kind: &'static str, node: Node<'a>, number: u32, body: Body) -> Activity {
        let raises = if matches!(body, Body::Scope(_)) { Default::default() } else { oracle::raised_by(self, node) };
        Activity { raises, ..Activity::bare(kind, node, number..self.progress.activity_count, body) }
    }

    fn trace(&mut self, node: Node<'a>) -> Option<Step> {
        let reads: Vec<_> = open_esb::traces(node).flat_map(|trace| open_esb::traced(self, trace)).collect();
        Some(self.step(node.span(), reads)).filter(|step| !step.accesses.is_empty())
    }

    pub(super) fn take_number(&mut self) -> u32 {
        self.progress.activity_count += 1;
        self.progress.activity_count - 1
    }

    fn body(&mut self, kind: &str, node: Node<'a>) -> Body {
        match kind {
            "process" | "scope" => Body::Scope(Box::new(self.scope(node))),
            "sequence" => Body::Sequence(self.block(node)),
            "flow" => self.flow(node),
            "if" => Body::If(self.alternatives(node)),
            "while" => Body::While { condition: self.required_condition(node), body: self.loop_body(node) },
            "repeatUntil" => Body::RepeatUntil { condition: self.required_condition(node), body: self.loop_body(node) },
            "forEach" if is_bpel(node) => Body::ForEach(Box::new(self.for_each(node))),
            "pick" => self.pick(node),
            "receive" => Body::Receive(self.receive(node)),
            "reply" => Body::Basic(self.reply(node)),
            "invoke" => self.invoke(node),
            "assign" => Body::Assign(self.assign(node)),
            "throw" => self.throw(node),
            "rethrow" => Body::Rethrow,
            "exit" => Body::Exit,
            "compensate" | "compensateScope" => {
                Body::Compensate { target: node.value("target").or(node.value("scope")).map(str::to_owned) }
            }
            "validate" => Body::Basic(self.validate(node)),
            "wait" | "empty" => {
                let accesses = [self.timer_reads(node), self.extension_accesses(node)].concat();
                Body::Basic(self.step(node.span(), accesses))
            }
            _ => self.extension_activity(node),
        }
    }

    fn loop_body(&mut self, node: Node<'a>) -> Block {
        self.closed_to_links("loop", Closed::BothWays, |reader| reader.block(node))
    }

    fn alternatives(&mut self, node: Node<'a>) -> Vec<Alternative> {
        let mut alternatives = Vec::new();
        if node.local() == "if" {
            let condition = Some(self.required_condition(node));
            let holder = elements::child(node, "then").unwrap_or(node);
            // The first branch has no element of its own, so it is known by its condition.
            let mut extent = elements::child(node, "condition").unwrap_or(node).extent();
            let body = self.block(holder);
            extent.end = body.activities.last().map_or(extent.end, |last| last.extent.end);
            alternatives.push(Alternative { extent, condition, body });
        }
        for branch in [elements::all(node, "elseif"), elements::all(node, "case")].concat() {
            let condition = Some(self.required_condition(branch));
            alternatives.push(Alternative { extent: branch.extent(), condition, body: self.block(branch) });
        }
        for branch in [elements::all(node, "else"), elements::all(node, "otherwise")].concat() {
            alternatives.push(Alternative { extent: branch.extent(), condition: None, body: self.block(branch) });
        }
        alternatives
    }

    pub(super) fn validate(&mut self, node: Node<'a>) -> Step {
        let names = node.value("variables").unwrap_or_default().split_whitespace().filter(|&name| name != OPAQUE);
        let accesses = names.map(|name| Access::new(self.at(node).place(name, None), Purpose::Evaluate)).collect();
        Step::new(node.span(), accesses)
    }
}
