//! The names that a process declares, and which declaration a name means at each element.

use roxmltree::NodeId;
use rustc_hash::FxHashMap;

use super::elements::{self, attribute, event_parameters, is_bpel, listed};
use super::namespaces::{BPELX, Version};
use crate::syntax::{Element, Node};

pub const VARIABLE: &str = "variable";
pub const PARTNER_LINK: &str = "partnerLink";
pub const MESSAGE_EXCHANGE: &str = "messageExchange";
pub const CORRELATION_SET: &str = "correlationSet";
pub const LINK: &str = "link";

#[derive(Default)]
pub struct Names {
    pub declarations: Vec<Declaration>,
    /// Indices of declarations, by name and then by kind and holder. Of duplicates in one holder, the last wins.
    by_name: FxHashMap<String, FxHashMap<(&'static str, NodeId), usize>>,
    root: Option<NodeId>,
    by_holder: FxHashMap<NodeId, Vec<usize>>,
}

pub struct Declaration {
    pub kind: &'static str,
    pub name: String,
    pub element: NodeId,
    /// The construct in which the name is visible.
    pub holder: NodeId,
}

impl Names {
    pub fn of(root: Node<'_>, version: Version) -> Self {
        let mut names = Names { root: Some(root.id()), ..Names::default() };
        elements::walk(root, &mut |node| {
            names.add(node, version);
            true
        });
        names
    }

    pub fn find(&self, at: Node<'_>, kind: &'static str, name: &str) -> Option<&Declaration> {
        // Most names are declared once, by the process, and a walk up to that is long where activities nest deeply.
        let only = self.by_name.get(name).filter(|namesakes| namesakes.len() == 1);
        let global = only.zip(self.root).and_then(|(only, root)| only.get(&(kind, root)));
        global.map(|&index| &self.declarations[index]).or_else(|| self.all_named(holders_around(at), kind, name).next())
    }

    /// Like `find`, but skips the element's own declarations, which an expression in one of its attributes cannot see.
    pub fn find_outside(&self, at: Node<'_>, kind: &'static str, name: &str) -> Option<&Declaration> {
        self.all_named(holders_around(at).skip(1), kind, name).next()
    }

    pub fn find_outermost(&self, at: Node<'_>, kind: &'static str, name: &str) -> Option<&Declaration> {
        self.all_named(holders_around(at), kind, name).last()
    }

    /// All declarations of this kind around the element, from the innermost, including shadowed ones.
    pub fn around(&self, at: Node<'_>, kind: &'static str) -> impl Iterator<Item = &Declaration> {
        holders_around(at).flat_map(move |holder| self.held_by(holder, kind))
    }

    pub fn held_by(&self, holder: NodeId, kind: &'static str) -> impl Iterator<Item = &Declaration> {
        let all = self.by_holder.get(&holder).into_iter().flatten().map(|&index| &self.declarations[index]);
        all.filter(move |declaration| declaration.kind == kind)
    }

    fn all_named(
        &self,
        holders: impl Iterator<Item = NodeId>,
        kind: &'static str,
        name: &str,
    ) -> impl Iterator<Item = &Declaration> {
        let namesakes = self.by_name.get(name);
        let holders = holders.take_while(move |_| namesakes.is_some());
        holders.filter_map(move |holder| namesakes?.get(&(kind, holder))).map(|&index| &self.declarations[index])
    }

    fn add(&mut self, node: Node<'_>, version: Version) {
        let parent = node.parent_element().map_or("", Element::local);
        match (node.local(), is_bpel(node), node.namespace() == BPELX) {
            ("process" | "scope", true, _) | ("subProcess" | "inlineSubProcess", _, true) => self.add_scope(node),
            ("flow", true, _) => self.add_listed(node, LINK, listed(node, "links", "link")),
            ("forEach", true, _) => self.declare(node, VARIABLE, node.value("counterName"), node),
            ("flowN", _, true) => self.declare(node, VARIABLE, node.value("indexVariable"), node),
            ("catch" | "catchAll", true, _) => self.add_written(node, node, attribute(node, "faultVariable"), version),
            ("onEvent" | "onMessage", true, _) if parent != "pick" => {
                self.add_written(node, node, attribute(node, "variable"), version);
                for part in listed(node, "fromParts", "fromPart") {
                    self.add_written(node, part, part.value("toVariable"), version);
                }
                for parameter in event_parameters(node) {
                    self.add_written(node, parameter, parameter.value("variable"), version);
                }
            }
            _ => {}
        }
    }

    fn add_scope(&mut self, scope: Node<'_>) {
        self.add_listed(scope, VARIABLE, listed(scope, "variables", "variable"));
        // An onEvent sees these declarations of its own scope.
        let holder = scope.parent_element().filter(|parent| parent.local() == "onEvent").unwrap_or(scope);
        let mut links = listed(scope, "partnerLinks", "partnerLink");
        links.extend(listed(scope, "partners", "partner").into_iter().filter(|it| it.has_attribute("serviceLinkType")));
        self.add_listed(holder, PARTNER_LINK, links);
        self.add_listed(holder, MESSAGE_EXCHANGE, listed(scope, "messageExchanges", "messageExchange"));
        self.add_listed(holder, CORRELATION_SET, listed(scope, "correlationSets", "correlationSet"));
    }

    fn add_listed(&mut self, holder: Node<'_>, kind: &'static str, items: Vec<Node<'_>>) {
        // A link without a name is still declared, so that it is reported as broken.
        let nameless = (kind == LINK).then_some("");
        items.into_iter().for_each(|item| self.declare(holder, kind, item.value("name").or(nameless), item));
    }

    /// In 2.0 a handler declares the variable that it writes. Earlier versions reuse a visible one, unless the handler
    /// gives a type.
    fn add_written(&mut self, handler: Node<'_>, element: Node<'_>, name: Option<&str>, version: Version) {
        let keys = ["messageType", "element", "type", "faultMessageType", "faultElement"];
        let is_typed = keys.iter().any(|key| element.value(key).is_some());
        let is_new = |name: &&str| version == Version::Two || is_typed || self.find(handler, VARIABLE, name).is_none();
        self.declare(handler, VARIABLE, name.filter(is_new), element);
    }

    fn declare(&mut self, holder: Node<'_>, kind: &'static str, name: Option<&str>, element: Node<'_>) {
        let (Some(name), index) = (name, self.declarations.len()) else { return };
        self.by_name.entry(name.to_owned()).or_default().insert((kind, holder.id()), index);
        self.by_holder.entry(holder.id()).or_default().push(index);
        self.declarations.push(Declaration { kind, name: name.to_owned(), element: element.id(), holder: holder.id() });
    }
}

/// The element, and those around it whose declarations it sees, from the inside out.
fn holders_around(element: Node<'_>) -> impl Iterator<Item = NodeId> {
    let seen = element.ancestors().filter(|inner| !is_outside(inner.local())).filter_map(|inner| inner.parent());
    [element].into_iter().chain(seen).map(|holder| holder.id())
}

/// Whether such a child of a construct is evaluated outside it, and so does not see what it declares.
fn is_outside(element: &str) -> bool {
    matches!(element, "sources" | "source" | "targets" | "target" | "skipCondition")
        || matches!(element, "iterator" | "startCounterValue" | "finalCounterValue" | "completionCondition")
}
