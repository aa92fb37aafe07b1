//! Elements outside the standard. One that no dialect knows may read and write the variables that it names.

use super::activities::kind_of;
use super::{Node, Reader, dialects, expanded_name};
use crate::bpel::expression::lexical;
use crate::bpel::xml::Element;
use crate::bpel::{Access, Body, Certainty, Gap, Lack, Place, Purpose, Step, VarId};

/// Local names that tools use for remarks and drawings.
pub const REMARKS: [&str; 4] = ["annotation", "documentation", "description", "comment"];

impl<'a> Reader<'a> {
    /// Whether the element is a vendor's, and more than a remark.
    fn is_extension(&self, node: Node<'a>) -> bool {
        !self.is_bpel(node) && !REMARKS.contains(&node.local())
    }

    pub(super) fn could_be_activity(&self, node: Node<'a>) -> bool {
        self.is_extension(node) && !dialects::of(node.namespace()).is_companion(node)
    }

    pub(super) fn names_a_variable(&self, node: Node<'a>) -> bool {
        lexical::words(&all_text(node)).any(|word| self.variable_names.get(word).is_some())
    }

    pub(super) fn extension_activity(&mut self, node: Node<'a>) -> Body {
        if let Some(body) = dialects::of(node.namespace()).activity(self, node) {
            return body;
        }
        let what = if self.is_bpel(node) {
            format!("element {}", node.local())
        } else {
            format!("extension activity {}", expanded_name(node))
        };
        let step = Step::new(node.span(), self.guesses(node));
        let has_activities = node.elements().any(|child| self.is_bpel(child) && kind_of(child.local()).is_some());
        let lack = if has_activities || self.is_bpel(node) { Lack::Control } else { Lack::Data };
        self.not_understood.push(Gap { span: node.span(), what, lack });
        let outside = std::mem::replace(&mut self.is_in_unknown, true);
        let nested = if has_activities { self.block(node) } else { Default::default() };
        self.is_in_unknown = outside;
        Body::Opaque { step, nested }
    }

    /// A child of an assign other than a copy.
    pub(super) fn extension_operation(&mut self, node: Node<'a>) -> Option<Step> {
        let is_link = self.is_bpel(node) && matches!(node.local(), "targets" | "sources" | "target" | "source");
        let dialect = dialects::of(node.namespace());
        if is_link || REMARKS.contains(&node.local()) {
            return None;
        }
        let known =
            if dialect.is_companion(node) { dialect.companion(self, node) } else { dialect.operation(self, node) };
        let accesses = known.unwrap_or_else(|| {
            self.give_up_on(node, format!("assign operation {}", expanded_name(node)));
            self.guesses(node)
        });
        (!accesses.is_empty()).then(|| Step::new(node.range().into(), accesses))
    }

    /// What the foreign attributes and children of a standard element do.
    pub(super) fn extension_accesses(&mut self, node: Node<'a>) -> Vec<Access> {
        let mut accesses = Vec::new();
        let is_basic = matches!(node.local(), "invoke" | "receive" | "reply" | "wait" | "empty" | "throw" | "pick");
        let activities = if is_basic { Vec::new() } else { self.activity_elements(node) };
        for child in node.elements().filter(|child| !activities.contains(child)) {
            if self.is_extension(child) {
                let known = dialects::of(child.namespace()).companion(self, child);
                accesses.extend(known.unwrap_or_else(|| self.unknown_companion(child)));
            }
        }
        for attribute in node.attributes() {
            let (Some(namespace), name) = (attribute.namespace(), attribute.name()) else { continue };
            if let Some(known) = dialects::of(namespace.trim()).attribute(self, node, name, attribute.value()) {
                accesses.extend(known);
            } else if name.to_lowercase().contains("var") {
                self.give_up_on(node, format!("extension attribute {{{namespace}}}{name}"));
                accesses.extend(self.guesses_in(node, attribute.value()));
            }
        }
        accesses
    }

    fn unknown_companion(&mut self, node: Node<'a>) -> Vec<Access> {
        let guesses = self.guesses(node);
        if !guesses.is_empty() {
            self.give_up_on(node, format!("extension element {}", expanded_name(node)));
        }
        guesses
    }

    pub(super) fn guesses(&mut self, node: Node<'a>) -> Vec<Access> {
        self.guesses_in(node, &all_text(node))
    }

    pub(super) fn guesses_in(&mut self, node: Node<'a>, text: &str) -> Vec<Access> {
        may_read_and_write(lexical::named_variables(text, &self.at(node)))
    }
}

pub fn guess(variable: VarId, purpose: Purpose) -> Access {
    Access::new(Place::whole(variable), purpose).at_most(Certainty::Guessed)
}

pub fn may_read_and_write(variables: Vec<VarId>) -> Vec<Access> {
    variables.into_iter().flat_map(|it| [guess(it, Purpose::Inspect), guess(it, Purpose::Extension)]).collect()
}

/// The text and the attribute values in an element, apart from its own name.
pub fn all_text(element: Node<'_>) -> String {
    let mut words = Vec::new();
    for node in element.descendants() {
        words.extend(node.text().filter(|_| node.is_text()));
        words.extend(node.attributes().filter(|it| node != element || it.name() != "name").map(|it| it.value()));
    }
    words.join(" ")
}
