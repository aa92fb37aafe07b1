//! What code that is not understood may do.

use super::reader::Reader;
use crate::model::access::{Access, Certainty, Purpose};
use crate::model::expression::lexical;
use crate::model::ids::VarId;
use crate::model::place::Place;
use crate::syntax::Node;

impl<'a> Reader<'a> {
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
