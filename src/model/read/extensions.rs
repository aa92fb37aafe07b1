//! Elements outside the standard. One that no dialect knows may read and write the variables that it names.

use super::dialects;
use super::guesses::all_text;
use super::reader::{Reader, expanded_name};
use crate::model::access::Access;
use crate::model::elements::is_bpel;
use crate::model::expression::lexical;
use crate::model::grammar::{is_remark, kind_of};
use crate::model::process::{Body, Gap, Lack, Step};
use crate::syntax::{Element, Node};

impl<'a> Reader<'a> {
    /// Whether the element is outside BPEL's namespaces, and is not just documentation.
    fn is_extension(&self, node: Node<'a>) -> bool {
        !is_bpel(node) && !is_remark(node.local())
    }

    pub(super) fn could_be_activity(&self, node: Node<'a>) -> bool {
        self.is_extension(node) && !dialects::of(node.namespace()).is_companion(node)
    }

    pub(super) fn names_a_variable(&self, node: Node<'a>) -> bool {
        lexical::words(&all_text(node)).any(|word| self.variable_at(node, word).is_some())
    }

    pub(super) fn extension_activity(&mut self, node: Node<'a>) -> Body {
        if let Some(body) = dialects::of(node.namespace()).activity(self, node) {
            return body;
        }
        let what = if is_bpel(node) {
            format!("element {}", node.local())
        } else {
            format!("extension activity {}", expanded_name(node))
        };
        let step = Step::new(node.span(), self.guesses(node));
        let has_activities = node.elements().any(|child| is_bpel(child) && kind_of(child.local()).is_some());
        let lack = if has_activities || is_bpel(node) { Lack::Control } else { Lack::Data };
        self.not_understood.push(Gap::new(node.span(), what, lack));
        let outside = std::mem::replace(&mut self.progress.is_in_unknown, true);
        let nested = if has_activities { self.block(node) } else { Default::default() };
        self.progress.is_in_unknown = outside;
        Body::Opaque { step, nested }
    }

    /// A child of an assign other than a copy.
    pub(super) fn extension_operation(&mut self, node: Node<'a>) -> Option<Step> {
        let is_link = is_bpel(node) && matches!(node.local(), "targets" | "sources" | "target" | "source");
        let dialect = dialects::of(node.namespace());
        if is_link || is_remark(node.local()) {
            return None;
        }
        let known =
            if dialect.is_companion(node) { dialect.companion(self, node) } else { dialect.operation(self, node) };
        let accesses = known.unwrap_or_else(|| {
            self.give_up_on(node, format!("assign operation {}", expanded_name(node)));
            self.guesses(node)
        });
        Some(self.step(node.range().into(), accesses)).filter(|step| !step.accesses.is_empty())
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
}
