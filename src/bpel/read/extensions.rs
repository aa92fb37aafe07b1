//! Elements outside the standard. One that is not understood may read and write the variables that it names.

use super::activities::kind_of;
use super::{Node, Reader, expanded_name};
use crate::bpel::expression::lexical;
use crate::bpel::xml::Element;
use crate::bpel::{Access, Body, Certainty, Place, Purpose, Step};

/// Local names that tools use for remarks and drawings.
const REMARKS: [&str; 4] = ["annotation", "documentation", "description", "comment"];

impl<'a> Reader<'a> {
    pub(super) fn could_be_activity(&self, node: Node<'a>) -> bool {
        !self.is_bpel(node) && !REMARKS.contains(&node.local())
    }

    pub(super) fn extension_activity(&mut self, node: Node<'a>) -> Body {
        if !self.is_bpel(node) {
            self.give_up_on(node, format!("extension activity {}", expanded_name(node)));
        } else if node.local() != "opaqueActivity" {
            self.give_up_on(node, format!("element {}", node.local()));
        }
        let step = Step { span: node.span(), accesses: self.guesses(node) };
        let has_activities = node.elements().any(|child| self.is_bpel(child) && kind_of(child.local()).is_some());
        Body::Opaque { step, nested: if has_activities { self.block(node) } else { Default::default() } }
    }

    /// A child of an assign other than a copy.
    pub(super) fn extension_operation(&mut self, node: Node<'a>) -> Option<Step> {
        let is_link = self.is_bpel(node) && matches!(node.local(), "targets" | "sources" | "target" | "source");
        if is_link || REMARKS.contains(&node.local()) {
            return None;
        }
        self.give_up_on(node, format!("assign operation {}", expanded_name(node)));
        Some(Step { span: node.span(), accesses: self.guesses(node) })
    }

    /// What the foreign attributes and children of a standard element may do.
    pub(super) fn extension_accesses(&mut self, node: Node<'a>) -> Vec<Access> {
        let mut accesses = Vec::new();
        let activities = if matches!(node.local(), "invoke" | "receive" | "reply" | "wait" | "empty") {
            Vec::new()
        } else {
            self.activity_elements(node)
        };
        let children: Vec<_> =
            node.elements().filter(|&child| self.could_be_activity(child) && !activities.contains(&child)).collect();
        for child in children {
            let guesses = self.guesses(child);
            if !guesses.is_empty() {
                self.give_up_on(child, format!("extension element {}", expanded_name(child)));
            }
            accesses.extend(guesses);
        }
        for attribute in node.attributes().filter(|attribute| attribute.name().to_lowercase().contains("var")) {
            let Some(namespace) = attribute.namespace() else { continue };
            self.give_up_on(node, format!("extension attribute {{{namespace}}}{}", attribute.name()));
            accesses.extend(self.guesses_in(node, attribute.value()));
        }
        accesses
    }

    fn guesses(&mut self, node: Node<'a>) -> Vec<Access> {
        self.guesses_in(node, &all_text(node))
    }

    fn guesses_in(&mut self, node: Node<'a>, text: &str) -> Vec<Access> {
        let variables = lexical::named_variables(text, &self.at(node));
        let guess = |variable, purpose| Access::new(Place::whole(variable), purpose).at_most(Certainty::Guessed);
        variables.into_iter().flat_map(|it| [guess(it, Purpose::Inspect), guess(it, Purpose::Extension)]).collect()
    }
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
