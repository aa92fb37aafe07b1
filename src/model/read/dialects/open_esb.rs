//! OpenESB and GlassFish ESB.

use super::dialect::Dialect;
use crate::model::access::{Access, Purpose};
use crate::model::expression::Environment;
use crate::model::namespaces::{Vendor, vendor_of};
use crate::model::place::{Place, Segment};
use crate::model::read::reader::Reader;
use crate::syntax::{Element, Node};

pub struct OpenEsb;

impl Dialect for OpenEsb {
    fn is_companion(&self, node: Node<'_>) -> bool {
        matches!(node.local(), "trace" | "editor" | "predicate")
    }

    /// A script with `inputVars="js=variable.part"` and `outputVars="variable.part=js"`.
    fn operation<'a>(&self, reader: &mut Reader<'a>, node: Node<'a>) -> Option<Vec<Access>> {
        let pairs = |name| node.value(name).unwrap_or_default().split(',').filter_map(|pair| pair.split_once('='));
        let reads = pairs("inputVars").map(|(_, variable)| (variable, Purpose::Evaluate));
        let writes = pairs("outputVars").map(|(variable, _)| (variable, Purpose::CopyOfCall));
        let access = |(name, purpose): (&str, _)| Access::new(reader.at(node).reference(name.trim()), purpose);
        (node.local() == "Expression").then(|| reads.chain(writes).map(access).collect())
    }

    fn companion<'a>(&self, _: &mut Reader<'a>, node: Node<'a>) -> Option<Vec<Access>> {
        self.is_companion(node).then(Vec::new)
    }
}

pub fn traces<'a>(activity: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    activity.all("trace").filter(|trace| vendor_of(trace.namespace()) == Some(Vendor::OpenEsb))
}

/// What the logs and alerts of a trace read.
pub fn traced<'a>(reader: &mut Reader<'a>, trace: Node<'a>) -> Vec<Access> {
    trace.elements().flat_map(|entry| entry.all("from")).flat_map(|from| reader.from(from).reads).collect()
}

/// The property that a from-spec or a to-spec names, which travels beside the parts of its message.
pub fn message_property(spec: Node<'_>, message: &Place) -> Option<Place> {
    let property = spec.attributes().find(|it| it.name() == "nmProperty")?;
    Some(Place::whole(message.variable).then(Segment::Part(format!("({})", property.value()).as_str().into())))
}
