//! BPEL4People, in which a task for a person is a call.

use super::dialect::Dialect;
use crate::model::access::{Access, Purpose};
use crate::model::process::Body;
use crate::model::read::reader::Reader;
use crate::syntax::{Element, Node};

pub struct People;

impl Dialect for People {
    fn is_companion(&self, node: Node<'_>) -> bool {
        matches!(node.local(), "humanInteractions" | "peopleAssignments")
    }

    fn activity<'a>(&self, reader: &mut Reader<'a>, node: Node<'a>) -> Option<Body> {
        if node.local() != "peopleActivity" {
            return None;
        }
        let mut accesses =
            [reader.outgoing(node, "inputVariable"), reader.incoming(node, "outputVariable", Purpose::Response)]
                .concat();
        for child in node.elements().filter(|child| !child.local().ends_with("Parts")) {
            accesses.extend(self.companion(reader, child)?);
        }
        let (request, response) = reader.split_call(node, accesses);
        Some(Body::Invoke { request, response: response.map(Box::new) })
    }

    /// Assignments, deadlines and task definitions hold expressions, which only read.
    fn companion<'a>(&self, reader: &mut Reader<'a>, node: Node<'a>) -> Option<Vec<Access>> {
        Some(reader.guesses(node).into_iter().filter(|access| !access.is_write()).collect())
    }
}
