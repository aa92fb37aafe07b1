//! The process, its WSDL and its schemas as they are written.

use super::inputs::{Element, Inputs};
use crate::model::{OPAQUE, Site, digest, vocabulary};
use crate::syntax::{Element as _, Node, QName, is_ncname};

/// The attributes whose values are qualified names.
const REFERENCES: [&str; 14] = [
    "base",
    "element",
    "faultElement",
    "faultMessageType",
    "faultName",
    "message",
    "messageType",
    "partnerLinkType",
    "portType",
    "properties",
    "property",
    "propertyName",
    "substitutionGroup",
    "type",
];

impl Inputs<'_, '_> {
    pub fn add_markup(&mut self) {
        if !self.wants_any(Self::ALL_MARKUP) {
            return;
        }
        let process = self.graph.process;
        self.add_tree(None, process.root_element(), usize::MAX);
        self.add_literals();
        let files = process.definitions.files.iter().enumerate().filter(|(_, file)| file.is_markup());
        files.for_each(|(index, file)| self.add_tree(Some(index), file.document.root(), usize::MAX));
        for load in &process.definitions.loads {
            let is_stated = load.importer.map_or(load.import.node != process.root_element().id(), |it| {
                process.definitions.files[it].is_markup()
            });
            if let Some(file) = load.file().filter(|_| is_stated) {
                let root = Site { file: Some(file), node: process.definitions.files[file].document.root().id() };
                self.xml_loads(self.element_at(load.site()), self.element_at(root));
            }
        }
    }

    /// Emits the texts inside literals. Before BPEL 2.0, the whole content of a `from` is a literal.
    fn add_literals(&mut self) {
        let process = self.graph.process;
        let is_literal = |it: &Node<'_>| match it.local() {
            "literal" => it.parent_element().is_some_and(|parent| parent.local() == "from"),
            "from" => process.is_legacy || it.elements().any(|child| child.namespace() != it.namespace()),
            _ => false,
        };
        let wanted = process.root_element().descendants().filter(|_| self.wanted[Self::LITERAL_TEXT]);
        for literal in wanted.filter(is_literal) {
            for node in literal.descendants().filter(Node::is_element) {
                let (own, values) =
                    (node.own_text(), node.attributes().filter(|_| node != literal).map(|it| it.value()));
                for text in values.chain([&*own]).map(str::trim).filter(|text| !text.is_empty()) {
                    self.literal_text(self.element_at(Site { file: None, node: node.id() }), text);
                }
            }
        }
    }

    fn add_tree(&mut self, file: Option<usize>, node: Node<'_>, levels: usize) {
        let numbering = self.numbering;
        let number = |node: Node<'_>| Element(numbering.element_number(Site { file, node: node.id() }));
        let (element, kind) = (number(node), (vocabulary(node.namespace()), node.local()));
        self.xml(element, kind.0, kind.1);
        match node.parent_element() {
            Some(parent) => self.xml_parent(element, number(parent)),
            None => self.xml_root(element, node.namespace()),
        }
        node.prev_sibling_element().into_iter().for_each(|previous| self.xml_next(number(previous), element));
        self.add_content(element, node);
        // What lies deeper is data, or the inside of a type.
        let levels = match kind {
            (_, "documentation") | ("xsd", "annotation") | ("wsdl", "binding" | "service") => 0,
            ("bpel" | "bpel4ws", "literal") => levels.min(1),
            ("xsd", "schema") => levels.min(2),
            _ => levels,
        };
        node.elements().take_while(|_| levels > 0).for_each(|child| self.add_tree(file, child, levels - 1));
    }

    /// Emits one element without its children, for a declaration that may lie deeper than `add_tree` goes.
    pub(super) fn add_lone_element(&mut self, element: Element, node: Node<'_>) {
        if self.wants_any(Self::ALL_MARKUP) {
            self.xml(element, vocabulary(node.namespace()), node.local());
            self.add_content(element, node);
        }
    }

    fn add_content(&mut self, element: Element, node: Node<'_>) {
        // Before 2.0, a role names its port type in a child.
        let is_in_role = node.parent().is_some_and(|parent| parent.local() == "role");
        for attribute in node.attributes() {
            let (key, value) = (attribute.name(), attribute.value().trim());
            if let Some(namespace) = attribute.namespace() {
                self.xml_qualified_attribute(element, vocabulary(namespace), key, value);
                continue;
            }
            self.xml_attribute(element, key, value);
            if key == "namespace" {
                self.xml_vocabulary(value, vocabulary(value));
            } else if is_ncname(value) {
                self.xml_ncname(value, value.matches('.').count() as u32);
            }
            let is_reference = REFERENCES.contains(&key) || (is_in_role && key == "name");
            for name in value.split_whitespace().filter(|name| is_reference && *name != OPAQUE) {
                let name = self.spell(&node.resolve(name));
                self.xml_reference(element, key, &name);
            }
        }
        Some(node.own_text().trim())
            .filter(|text| !text.is_empty())
            .into_iter()
            .for_each(|text| self.xml_text(element, text));
        if let Some(name) = component_name(node) {
            let name = self.spell(&name);
            if self.wants(Self::XML_DEFINES) {
                self.xml_defines(element, &name, &format!("{:016x}", digest(node)));
            }
        }
    }

    pub(super) fn spell(&mut self, name: &QName) -> String {
        let text = name.to_string();
        self.xml_qname(&text, &name.namespace, &name.local);
        text
    }
}

fn component_name(node: Node<'_>) -> Option<QName> {
    let holder = node.ancestors().skip(1).find(|holder| holder.local() != "redefine")?;
    let is_top =
        matches!((holder.local(), vocabulary(holder.namespace())), ("definitions", "wsdl") | ("schema", "xsd"));
    let name = node.value("name").filter(|_| is_top)?;
    Some(QName::new(holder.value("targetNamespace").unwrap_or_default(), name))
}
