//! Abstract processes, in which an opaque token stands for code that may touch any variable in sight.

use super::Dialect;
use crate::bpel::read::extensions::{guess, may_read_and_write};
use crate::bpel::read::{Node, Reader};
use crate::bpel::xml::Element;
use crate::bpel::{Access, Body, Purpose, Step};

pub const NAMESPACE: &str = "http://docs.oasis-open.org/wsbpel/2.0/process/abstract";
/// The value of an attribute that is left open.
pub const OPAQUE: &str = "##opaque";

pub struct Abstract;

impl Dialect for Abstract {
    fn name(&self) -> Option<&'static str> {
        Some("bpel")
    }

    fn owns(&self, namespace: &str) -> bool {
        namespace == NAMESPACE
    }

    fn activity<'a>(&self, reader: &mut Reader<'a>, node: Node<'a>) -> Option<Body> {
        let step = || Step::new(node.span(), may_read_and_write(reader.variable_names.visible()));
        (node.local() == "opaqueActivity").then(|| Body::code(step()))
    }
}

/// Whether an expression, a from-spec or a to-spec is left open.
pub fn is_opaque(node: Node<'_>) -> bool {
    node.is_set("opaque") || node.local() == "opaqueFrom" || node.value("variable") == Some(OPAQUE)
}

/// What a token may do that stands for a read, or for a write.
pub fn any_variable(reader: &Reader<'_>, is_write: bool) -> Vec<Access> {
    let purpose = if is_write { Purpose::Extension } else { Purpose::Inspect };
    reader.variable_names.visible().into_iter().map(|variable| guess(variable, purpose)).collect()
}
