//! Throws and catches, and who can raise a fault of each name.

use super::dialects::oracle;
use super::reader::{Closed, Reader};
use crate::model::access::{Access, Purpose};
use crate::model::elements;
use crate::model::fault::{Fault, Raiser};
use crate::model::namespaces::{BPELX, EXECUTABLE, Version, is_engines, version_of};
use crate::model::place::Place;
use crate::model::process::{Body, Catch, Step};
use crate::syntax::{Element, Node, QName, Symbol};

impl<'a> Reader<'a> {
    pub(super) fn catch(&mut self, node: Node<'a>) -> Catch {
        let mut data = None;
        let entry = |reader: &mut Self| {
            let Some(name) = elements::attribute(node, "faultVariable") else {
                return Default::default();
            };
            let declared =
                reader.handler_variable(node, node, name, reader.content(node, "faultMessageType", "faultElement"));
            let variable = reader.variable_at(node, name);
            data = variable.map(|variable| reader.content_of(variable).clone());
            let write = variable.map(|variable| Access::new(Place::whole(variable), Purpose::Catch));
            (declared.into_iter().collect(), Step::new(node.span(), write.into_iter().collect()))
        };
        let kind = if node.local() == "catch" { "catch" } else { "catchAll" };
        let handler = self.closed_to_links("fault handler", Closed::Inward, |reader| reader.handler(kind, node, entry));
        let (name, raiser) = self.fault_name(node).unzip();
        Catch { name, data, raiser: raiser.unwrap_or(Raiser::Engine), is_legacy: self.version == Version::One, handler }
    }

    pub(super) fn throw(&mut self, node: Node<'a>) -> Body {
        if oracle::is_replay(node) {
            return Body::Replay { scope: None };
        }
        let reads = self.whole(node, "faultVariable", Purpose::Evaluate);
        let data = reads.first().map(|read| self.content_of(read.place.variable).clone());
        let (name, raiser) = self.fault_name(node).unwrap_or_else(|| (QName::new("", ""), Raiser::Application));
        let elements = data.as_ref().and_then(|data| self.definitions.elements_of(data));
        Body::Throw { step: Step::new(node.span(), reads), fault: Fault { name, data, elements, raiser } }
    }

    /// The element's `faultName`, and who raises that fault. Standard faults of any version get the 2.0 namespace.
    pub(super) fn fault_name(&self, node: Node<'_>) -> Option<(QName, Raiser)> {
        let name = node.qname("faultName")?;
        Some(if !name.namespace.is_empty() && version_of(&name.namespace).is_some() {
            (QName::new(EXECUTABLE, &name.local), Raiser::Standard)
        } else if name == QName::new(BPELX, "timeout") {
            (name, Raiser::Timeout)
        } else if is_engines(&name.namespace) || self.asserted_faults.contains(&name) {
            (name, Raiser::Engine)
        } else if self.own_fault_namespaces.contains(&name.namespace) {
            (name, Raiser::OwnService)
        } else {
            (name, Raiser::Application)
        })
    }
}

/// The namespaces of the faults that the process replies with, and its own if it throws a fault of that. Any that a
/// service which it calls also uses is left out.
pub fn own_fault_namespaces(root: Node<'_>) -> Vec<Symbol> {
    let (mut own, mut thrown, mut port_types, mut link_types) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for node in root.descendants().filter(Node::is_element) {
        match node.local() {
            "reply" => own.extend(node.qname("faultName")),
            "throw" => thrown.extend(node.qname("faultName")),
            "invoke" => port_types.push(node.qname("portType")),
            "partnerLink" if node.has_attribute("partnerRole") => link_types.extend(node.qname("partnerLinkType")),
            _ => {}
        }
    }
    // Some designers put every partner link type in the process's own namespace, so port types say more.
    if port_types.iter().all(Option::is_some) {
        link_types.clear();
        own.extend(thrown.into_iter().filter(|name| root.value("targetNamespace") == Some(&name.namespace)));
    }
    let called = Vec::from_iter(port_types.into_iter().flatten().chain(link_types));
    own.into_iter().map(|name| name.namespace).filter(|own| called.iter().all(|it| it.namespace != *own)).collect()
}

/// The faults that extensions name, such as an assertion. The engine raises those on their behalf.
pub fn asserted_faults(root: Node<'_>) -> Vec<QName> {
    let extensions = root.descendants().filter(|node| node.is_element() && version_of(node.namespace()).is_none());
    extensions.filter_map(|node| node.qname("faultName")).collect()
}
