//! Apache ODE, and WSO2 BPS which is built on it.

use super::abstract_process::any_variable;
use super::dialect::Dialect;
use crate::model::access::{Access, Purpose};
use crate::model::expression::script;
use crate::model::namespaces::{Vendor, vendor_of};
use crate::model::process::Body;
use crate::model::read::guesses::{all_text, may_read_and_write};
use crate::model::read::reader::Reader;
use crate::syntax::{Element, Node};

const EXTERNAL_VARIABLES: &str = "http://ode.apache.org/externalVariables";

pub struct Ode;

impl Dialect for Ode {
    fn is_companion(&self, node: Node<'_>) -> bool {
        node.local() == "failureHandling"
    }

    fn activity<'a>(&self, reader: &mut Reader<'a>, node: Node<'a>) -> Option<Body> {
        let mut accesses = Vec::new();
        match node.local() {
            "snippet" => accesses = self.operation(reader, node)?,
            // The deployment says which variables go into the event.
            "publish" => accesses = any_variable(reader, node, false),
            "readProperties" => {
                for to in node.all("property").flat_map(|property| property.all("to")) {
                    let place = reader.destination(to, &mut accesses);
                    accesses.extend(place.map(|place| Access::new(place, Purpose::Extension)));
                }
            }
            _ => return None,
        }
        Some(Body::Basic(reader.step(node.span(), accesses)))
    }

    /// In an E4X snippet the variables are plain identifiers.
    fn operation<'a>(&self, reader: &mut Reader<'a>, node: Node<'a>) -> Option<Vec<Access>> {
        let code = all_text(node);
        (node.local() == "snippet").then(|| may_read_and_write(script::identifiers(&code, &reader.at(node))))
    }

    fn companion<'a>(&self, _: &mut Reader<'a>, node: Node<'a>) -> Option<Vec<Access>> {
        self.is_companion(node).then(Vec::new)
    }
}

/// Whether the process has a namespace of ODE's or of its examples, or an attribute that only ODE knows.
pub fn is_used_by(root: Node<'_>, namespaces: &[&str]) -> bool {
    let is_extended = |node: Node<'_>| match node.local() {
        "from" | "to" => node.has_attribute("header"),
        "copy" => node.attributes().any(|it| it.name() == "insertMissingToData" && it.namespace().is_none()),
        "correlationSet" => node.has_attribute("unique"),
        _ => false,
    };
    namespaces.iter().any(|it| vendor_of(it) == Some(Vendor::Ode) || it.starts_with("http://ode/bpel/"))
        || root.descendants().any(is_extended)
}

/// The names among these declarations whose values a database shares: external variables, and their keys.
pub fn external_variables<'a>(declarations: &[Node<'a>]) -> Vec<&'a str> {
    let external = declarations.iter().filter(|node| node.has_attribute((EXTERNAL_VARIABLES, "id")));
    external
        .flat_map(|node| [node.value("name"), node.attribute((EXTERNAL_VARIABLES, "relates-to"))])
        .flatten()
        .collect()
}
