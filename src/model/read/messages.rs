//! The activities that send and receive.

use super::reader::Reader;
use crate::model::access::{Access, Purpose};
use crate::model::conversation::Action;
use crate::model::elements;
use crate::model::process::{Body, Step};
use crate::syntax::{Element, Node};

impl<'a> Reader<'a> {
    pub(super) fn receive(&mut self, node: Node<'a>) -> Step {
        self.progress.start_count += usize::from(node.is_set("createInstance"));
        self.inbound(node)
    }

    pub(super) fn reply(&mut self, node: Node<'a>) -> Step {
        let accesses = [self.outgoing(node, "variable"), self.extension_accesses(node)].concat();
        self.message_step(node, accesses, Action::Close)
    }

    pub(super) fn invoke(&mut self, node: Node<'a>) -> Body {
        let (request, response) =
            (self.outgoing(node, "inputVariable"), self.incoming(node, "outputVariable", Purpose::Response));
        let accesses = [request, response, self.extension_accesses(node)].concat();
        if elements::calls_no_partner(node) && node.child("script").is_some() {
            return Body::code(self.step(node.span(), accesses));
        }
        let (mut request, mut response) = self.split_call(node, accesses);
        self.converse(node, None, &mut request);
        self.correlate(node, &mut request, response.as_mut());
        Body::Invoke { request, response: response.map(Box::new) }
    }

    /// The request of a call, which does the reads, and its response if there is anything to write.
    pub(super) fn split_call(&mut self, node: Node<'a>, accesses: Vec<Access>) -> (Step, Option<Step>) {
        let (writes, reads): (Vec<_>, _) = accesses.into_iter().partition(Access::is_write);
        (self.step(node.span(), reads), (!writes.is_empty()).then(|| Step::new(node.span(), writes)))
    }

    pub(super) fn pick(&mut self, node: Node<'a>) -> Body {
        self.progress.start_count += usize::from(node.is_set("createInstance"));
        let accesses = self.extension_accesses(node);
        let mut timers = self.step(node.span(), accesses);
        let mut branches = Vec::new();
        for message in elements::all(node, "onMessage") {
            branches.push(self.handler("onMessage", message, |reader| (Vec::new(), reader.inbound(message))));
        }
        for alarm in elements::all(node, "onAlarm") {
            let alarm_timers = self.timers(alarm);
            timers.accesses.extend(alarm_timers.accesses);
            timers.timers.extend(alarm_timers.timers);
            timers.expressions.extend(alarm_timers.expressions);
            branches.push(self.handler("onAlarm", alarm, |_| Default::default()));
        }
        Body::Pick { timers, branches }
    }

    /// The step of a receive, an onMessage or an onEvent.
    pub(super) fn inbound(&mut self, node: Node<'a>) -> Step {
        let accesses = [self.incoming(node, "variable", Purpose::Receive), self.extension_accesses(node)].concat();
        self.message_step(node, accesses, Action::Open)
    }

    fn message_step(&mut self, node: Node<'a>, accesses: Vec<Access>, action: Action) -> Step {
        let mut step = self.step(node.span(), accesses);
        self.converse(node, Some(action), &mut step);
        self.correlate(node, &mut step, None);
        step
    }

    pub(super) fn incoming(&mut self, node: Node<'a>, attribute: &str, purpose: Purpose) -> Vec<Access> {
        let mut accesses = self.whole(node, attribute, purpose);
        for part in list_items(node, "fromParts", "fromPart") {
            accesses.extend(self.whole(part, "toVariable", purpose));
        }
        accesses
    }

    pub(super) fn outgoing(&mut self, node: Node<'a>, attribute: &str) -> Vec<Access> {
        let mut accesses = self.whole(node, attribute, Purpose::Send);
        for part in list_items(node, "toParts", "toPart") {
            accesses.extend(self.whole(part, "fromVariable", Purpose::Evaluate));
        }
        accesses
    }
}

/// The items of a list in any namespace, since extensions copy the standard's lists into their own.
fn list_items<'a>(parent: Node<'a>, wrapper: &str, item: &str) -> Vec<Node<'a>> {
    parent.all(wrapper).chain([parent]).flat_map(|list| list.all(item)).collect()
}
