//! Each place at which a process names something, with what that name means.

use roxmltree::NodeId;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::definitions::{Absence, BUILT_IN_TYPES, Component, Components, Definitions, Rank, Site, agreed};
use super::elements::{self, attribute, calls_no_partner, is_bpel};
use super::expression::{Expression, variables_in};
use super::grammar::first_spelling;
use super::ids::ExpressionId;
use super::names::{CORRELATION_SET, Declaration, LINK, MESSAGE_EXCHANGE, PARTNER_LINK, VARIABLE};
use super::namespaces::{BPELX, OPAQUE, XSD, is_engines, is_xsd};
use super::process::Process;
use super::variable::Content;
use crate::syntax::{Element, Node, QName, nearest};

/// Attributes that name a declaration of the process, with its kind.
const DECLARED: [(&str, &str); 11] = [
    ("variable", VARIABLE),
    ("inputVariable", VARIABLE),
    ("outputVariable", VARIABLE),
    ("faultVariable", VARIABLE),
    ("fromVariable", VARIABLE),
    ("toVariable", VARIABLE),
    ("variables", VARIABLE),
    ("partnerLink", PARTNER_LINK),
    ("set", CORRELATION_SET),
    ("messageExchange", MESSAGE_EXCHANGE),
    ("linkName", LINK),
];
/// Attributes that name a component of a WSDL or a schema, with its kind.
const DEFINED: [(&str, &str); 10] = [
    ("partnerLinkType", "partnerLinkType"),
    ("serviceLinkType", "partnerLinkType"),
    ("portType", "portType"),
    ("messageType", "message"),
    ("faultMessageType", "message"),
    ("element", "element"),
    ("faultElement", "element"),
    ("type", "type"),
    ("property", "property"),
    ("properties", "property"),
];
/// The standard defines the names of this namespace itself.
const SERVICE_REFERENCES: &str = "http://docs.oasis-open.org/wsbpel/2.0/serviceref";
/// Looking for a similar name takes time, so a process with more missing names than this gets no further suggestions.
const MAX_SUGGESTIONS: usize = 200;

pub struct Reference<'p> {
    pub element: NodeId,
    pub bearer: Bearer<'p>,
    pub kind: &'static str,
    /// The full name of a WSDL or schema component. Any other thing is named as it is spelt.
    pub expanded: Option<QName>,
    pub spelling: &'p str,
    /// For a role, an operation, a fault or a part, the name of the definition that should contain it.
    pub owner: Option<&'p str>,
    pub resolution: Resolution<'p>,
}

#[derive(Clone, Copy)]
pub enum Bearer<'p> {
    Attribute(&'p str),
    /// A term of an expression, by its number.
    Term(ExpressionId, u32),
}

pub enum Resolution<'p> {
    /// The definitions: none for a built-in name, and several where files define it differently.
    Found(SmallVec<[Site; 1]>),
    /// Not found. `similar` is a name spelt much like it. Failing that, `namespace` is one that has this local name.
    Missing { absence: Absence, similar: Option<&'p str>, namespace: Option<&'p str> },
    /// Its prefix is not declared.
    Unbound,
}

struct Collector<'p, 'v> {
    process: &'p Process,
    contents: FxHashMap<NodeId, &'p Content>,
    visit: &'v mut dyn FnMut(Reference<'p>),
    suggestions: usize,
    /// Undeclared names may be declared elsewhere: the file is a subprocess, or has no project and no partner links.
    is_fragment: bool,
}

/// The element, and the attribute or term in it, at which a name is used.
#[derive(Clone, Copy)]
struct Use<'p>(Node<'p>, Bearer<'p>);

pub fn each_reference<'p>(process: &'p Process, visit: &mut dyn FnMut(Reference<'p>)) {
    let root = process.root_element();
    let is_sketch =
        process.definitions.project.is_none() && process.names.declarations.iter().all(|it| it.kind != PARTNER_LINK);
    let contents = process.variables.iter().filter_map(|it| Some((it.element?, &it.content))).collect();
    let is_fragment = is_sketch || !is_bpel(root);
    let mut collector = Collector { process, contents, visit, suggestions: 0, is_fragment };
    elements::walk(root, &mut |element| {
        if element.attributes().len() > 0 && (is_bpel(element) || element.namespace() == BPELX) {
            collector.add_element(element);
        }
        true
    });
    (0..).map(ExpressionId).zip(&process.expressions).for_each(|(id, it)| collector.add_expression(id, it));
}

impl<'p> Collector<'p, '_> {
    fn add_element(&mut self, element: Node<'p>) {
        let is_dummy = |key| matches!(key, "partnerLink" | "portType" | "operation") && calls_no_partner(element);
        let plain = element.attributes().filter(|it| it.namespace().is_none() && !is_dummy(it.name()));
        for (key, value) in plain.map(|it| (it.name(), it.value().trim())).filter(|(_, it)| !matches!(*it, "" | OPAQUE))
        {
            let at = Use(element, Bearer::Attribute(key));
            let is_list = matches!(key, "variables" | "properties");
            let names =
                value.split(move |it: char| is_list && it.is_whitespace()).filter(|it| !matches!(*it, "" | OPAQUE));
            if let Some((_, kind)) =
                DECLARED.iter().find(|(known, _)| *known == key || first_spelling(known) == Some(key))
            {
                names.for_each(|name| _ = self.add_declared(at, kind, name, false));
            } else if let Some((_, kind)) = DEFINED.iter().find(|(known, _)| *known == key && is_bpel(element)) {
                names.for_each(|name| self.add_defined(at, kind, name));
            } else {
                self.add_member(at, key, value);
            }
        }
    }

    fn add_member(&mut self, at: Use<'p>, key: &str, name: &'p str) {
        let (element, definitions) = (at.0, &self.process.definitions);
        let link = |activity| self.declaration(activity, PARTNER_LINK, attribute(activity, "partnerLink")?);
        match (key, element.local()) {
            ("myRole" | "partnerRole", "partnerLink" | "partner") => {
                let link_type = element.qname("partnerLinkType").or_else(|| element.qname("serviceLinkType"));
                self.add_in(
                    at,
                    "role",
                    name,
                    link_type.map(|it| definitions.find("partnerLinkType", &it)).unwrap_or_default(),
                );
            }
            ("operation", _) if is_bpel(element) => {
                self.add_in(at, "operation", name, definitions.port_type(element, link(element)))
            }
            ("faultName", "reply") => {
                let local = name.rsplit(':').next().unwrap_or(name);
                self.add_in(at, "fault", local, definitions.operation(element, link(element)));
            }
            ("part", "toPart" | "fromPart") => {
                let activity = element.ancestors().find(|it| it.has_attribute("operation")).unwrap_or(element);
                let message =
                    carried(activity, element.local() == "toPart", definitions.operation(activity, link(activity)));
                self.add_in(at, "part", name, message.map(|it| definitions.find("message", &it)).unwrap_or_default());
            }
            ("part", _) => {
                let variable =
                    attribute(element, "variable").and_then(|it| self.process.names.find(element, VARIABLE, it));
                variable.into_iter().for_each(|variable| self.add_part(at, variable, name));
            }
            _ => {}
        }
    }

    fn add_expression(&mut self, id: ExpressionId, expression: &'p Expression) {
        let (names, element) = (&self.process.names, self.process.element(expression.whereabouts.element));
        let attribute = expression.whereabouts.attribute(element).map(|it| it.name());
        if attribute.unwrap_or(element.local()) == "joinCondition" {
            return;
        }
        for mention in variables_in(&expression.tree, |name| names.find(element, VARIABLE, name).is_some()) {
            let at = Use(element, Bearer::Term(id, mention.term));
            let Some(variable) = self.add_declared(at, VARIABLE, mention.variable, attribute.is_some()) else {
                continue;
            };
            let is_message = matches!(self.contents.get(&variable.element), Some(Content::Message { .. }));
            mention
                .part
                .filter(|_| is_message || !mention.may_be_query)
                .into_iter()
                .for_each(|it| self.add_part(at, variable, it));
        }
    }

    fn add_declared(
        &mut self,
        at: Use<'p>,
        kind: &'static str,
        name: &'p str,
        is_outside: bool,
    ) -> Option<&'p Declaration> {
        let names = &self.process.names;
        let found = if is_outside { names.find_outside(at.0, kind, name) } else { names.find(at.0, kind, name) };
        let resolution = match found {
            Some(declaration) => Resolution::Found(smallvec![Site { file: None, node: declaration.element }]),
            None => {
                let absence = if self.is_fragment { Absence::Unknown } else { Absence::Sure };
                self.missing(absence, || (nearest(name, names.around(at.0, kind).map(|it| it.name.as_str())), None))
            }
        };
        self.push(at, kind, None, name, None, resolution);
        found
    }

    fn add_defined(&mut self, at: Use<'p>, kind: &'static str, spelling: &'p str) {
        let (definitions, name) = (&self.process.definitions, self.process.definitions.name_at(at.0, spelling));
        let found = definitions.find(kind, &name);
        let types = || BUILT_IN_TYPES.split_whitespace().filter(|_| kind == "type");
        let resolution = match name.namespace.as_str() {
            _ if spelling.split_once(':').is_some_and(|(prefix, _)| at.0.namespace_of(prefix).is_none()) => {
                Resolution::Unbound
            }
            _ if !found.is_empty() => Resolution::Found(found.iter().map(|it| it.site()).collect()),
            XSD if types().all(|it| it != name.local) => {
                self.missing(Absence::Sure, || (nearest(&name.local, types()), None))
            }
            namespace if is_xsd(namespace) || namespace == SERVICE_REFERENCES => Resolution::Found(SmallVec::new()),
            namespace => {
                let absence = if is_engines(namespace) { Absence::Unknown } else { definitions.absence(kind, &name) };
                self.missing(absence, || {
                    (definitions.nearest(kind, &name), definitions.namespace_with(kind, &name.local))
                })
            }
        };
        self.push(at, kind, Some(name), spelling, None, resolution);
    }

    fn add_part(&mut self, at: Use<'p>, variable: &'p Declaration, name: &'p str) {
        match self.contents.get(&variable.element) {
            Some(Content::Message { name: message, .. }) => {
                self.add_in(at, "part", name, self.process.definitions.find("message", message))
            }
            Some(Content::Element(_) | Content::Type(_)) => {
                let resolution = self.missing(Absence::Sure, || (None, None));
                self.push(at, "part of a value", None, name, Some(&variable.name), resolution);
            }
            Some(Content::Unknown) | None => self.add_in(at, "part", name, Components::new()),
        }
    }

    /// Adds a reference to a member, such as a part, of a component. `holders` are that component's definitions.
    fn add_in(&mut self, at: Use<'p>, kind: &'static str, name: &'p str, holders: Components<'p>) {
        let found = Definitions::members(&holders, kind, name);
        let resolution = match holders.first() {
            _ if !found.is_empty() => Resolution::Found(found.iter().map(|it| it.site()).collect()),
            None => self.missing(Absence::Unknown, || (None, None)),
            Some(holder) => {
                // A file that substitutes for an unread import or for a server's copy may be a different version.
                let definitions = &self.process.definitions;
                let is_unread = || definitions.absence("message", &holder.qualified_name()) == Absence::Unknown;
                let is_stand_in = definitions.is_stand_in(holder.file) || (holder.rank > Rank::Imported && is_unread());
                let members = holders.iter().flat_map(|it| it.all(kind)).map(Component::name);
                self.missing(if is_stand_in { Absence::Likely } else { Absence::Sure }, || {
                    (nearest(name, members), None)
                })
            }
        };
        self.push(at, kind, None, name, holders.first().map(|it| it.name()), resolution);
    }

    fn missing(
        &mut self,
        absence: Absence,
        suggest: impl FnOnce() -> (Option<&'p str>, Option<&'p str>),
    ) -> Resolution<'p> {
        let is_worth_it = absence != Absence::Unknown && self.suggestions < MAX_SUGGESTIONS;
        self.suggestions += usize::from(is_worth_it);
        let (similar, namespace) = if is_worth_it { suggest() } else { (None, None) };
        Resolution::Missing { absence, similar, namespace: namespace.filter(|_| similar.is_none()) }
    }

    fn declaration(&self, at: Node<'p>, kind: &'static str, name: &str) -> Option<Node<'p>> {
        self.process.names.find(at, kind, name).map(|declaration| self.process.element(declaration.element))
    }

    fn push(
        &mut self,
        at: Use<'p>,
        kind: &'static str,
        expanded: Option<QName>,
        spelling: &'p str,
        owner: Option<&'p str>,
        resolution: Resolution<'p>,
    ) {
        (self.visit)(Reference { element: at.0.id(), bearer: at.1, kind, expanded, spelling, owner, resolution });
    }
}

/// The message that an activity sends, or receives, by its operation.
fn carried(activity: Node<'_>, is_sent: bool, operations: Components<'_>) -> Option<QName> {
    let message = |operation: Component<'_>| match activity.qname("faultName") {
        Some(fault) => operation.all("fault").find(|it| it.name() == fault.local)?.reference("message"),
        None => operation
            .child(if is_sent == (activity.local() == "invoke") { "input" } else { "output" })?
            .reference("message"),
    };
    agreed(operations.into_iter().map(message))?
}
