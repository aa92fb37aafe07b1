//! The activities that send and receive.

use super::{Node, Reader};
use crate::bpel::xml::Element;
use crate::bpel::{Access, Body, Purpose, Step};

impl<'a> Reader<'a> {
    pub(super) fn receive(&mut self, node: Node<'a>) -> Step {
        self.start_count += usize::from(node.is_set("createInstance"));
        Step { span: node.span(), accesses: self.inbound(node) }
    }

    pub(super) fn reply(&mut self, node: Node<'a>) -> Step {
        let mut accesses = self.outgoing(node, &["variable", "container"]);
        accesses.extend(self.extension_accesses(node));
        Step { span: node.span(), accesses }
    }

    pub(super) fn invoke(&mut self, node: Node<'a>) -> Body {
        let mut reads = self.outgoing(node, &["inputVariable", "inputContainer"]);
        let mut writes = self.incoming(node, &["outputVariable", "outputContainer"], Purpose::Response);
        for access in self.extension_accesses(node) {
            if access.is_write() { &mut writes } else { &mut reads }.push(access);
        }
        let step = |accesses| Step { span: node.span(), accesses };
        Body::Invoke { request: step(reads), response: (!writes.is_empty()).then(|| step(writes)) }
    }

    pub(super) fn pick(&mut self, node: Node<'a>) -> Body {
        self.start_count += usize::from(node.is_set("createInstance"));
        let mut timers = Step { span: node.span(), accesses: Vec::new() };
        let mut branches = Vec::new();
        for message in self.all(node, "onMessage") {
            branches.push(self.handler("onMessage", message, |reader| (Vec::new(), reader.inbound(message))));
        }
        for alarm in self.all(node, "onAlarm") {
            timers.accesses.extend(self.evaluations(alarm, &["for", "until"]).accesses);
            branches.push(self.handler("onAlarm", alarm, |_| Default::default()));
        }
        Body::Pick { timers, branches }
    }

    /// What a receive, an onMessage or an onEvent writes.
    pub(super) fn inbound(&mut self, node: Node<'a>) -> Vec<Access> {
        let mut accesses = self.incoming(node, &["variable", "container"], Purpose::Receive);
        accesses.extend(self.extension_accesses(node));
        accesses
    }

    fn incoming(&mut self, node: Node<'a>, attributes: &[&str], purpose: Purpose) -> Vec<Access> {
        let whole = self.whole(node, attributes, purpose);
        let parts = self.listed(node, "fromParts", "fromPart").into_iter();
        whole.into_iter().chain(parts.filter_map(|part| self.whole(part, &["toVariable"], purpose))).collect()
    }

    fn outgoing(&mut self, node: Node<'a>, attributes: &[&str]) -> Vec<Access> {
        let whole = self.whole(node, attributes, Purpose::Send);
        let parts = self.listed(node, "toParts", "toPart").into_iter();
        whole
            .into_iter()
            .chain(parts.filter_map(|part| self.whole(part, &["fromVariable"], Purpose::Evaluate)))
            .collect()
    }
}
