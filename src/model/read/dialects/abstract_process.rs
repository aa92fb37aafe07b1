//! Abstract processes, in which an opaque token stands for code that may touch any variable in sight.

use super::dialect::Dialect;
use crate::model::access::{Access, Purpose};
use crate::model::namespaces::OPAQUE;
use crate::model::process::{Body, Step};
use crate::model::read::guesses::{guess, may_read_and_write};
use crate::model::read::reader::Reader;
use crate::syntax::{Element, Node};

pub struct Abstract;

impl Dialect for Abstract {
    fn activity<'a>(&self, reader: &mut Reader<'a>, node: Node<'a>) -> Option<Body> {
        let step = || Step::new(node.span(), may_read_and_write(reader.visible_variables(node)));
        (node.local() == "opaqueActivity").then(|| Body::code(step()))
    }
}

/// Whether an expression, a from-spec or a to-spec is left open.
pub fn is_opaque(node: Node<'_>) -> bool {
    node.is_set("opaque") || node.local() == "opaqueFrom" || node.value("variable") == Some(OPAQUE)
}

/// A guessed read, or a guessed write, of every visible variable: the effect of an opaque token.
pub fn any_variable<'a>(reader: &Reader<'a>, node: Node<'a>, is_write: bool) -> Vec<Access> {
    let purpose = if is_write { Purpose::Extension } else { Purpose::Inspect };
    reader.visible_variables(node).into_iter().map(|variable| guess(variable, purpose)).collect()
}
