//! The attributes of a schema's declarations, read once for all the processes that import it.

use std::ops::Range;
use std::sync::OnceLock;

use crate::syntax::{Element, Node, QName, Symbol};

/// What an element of a schema or a WSDL document says in its attributes.
pub struct Attributes {
    pub name: Symbol,
    /// The names in `type`, `element` and `ref`.
    pub named_type: Option<QName>,
    pub named_element: Option<QName>,
    pub referred: Option<QName>,
    /// `minOccurs` and `maxOccurs`. `u32::MAX` stands for unbounded.
    pub bounds: [u32; 2],
    /// Whether `form` is `qualified`. None leaves that to the schema's default.
    pub is_qualified: Option<bool>,
    pub is_abstract: bool,
    pub is_nillable: bool,
}

/// The attributes of the declarations inside one element, each read when it is first asked for.
pub struct Declarations {
    nodes: Range<usize>,
    by_node: OnceLock<Box<[OnceLock<Box<Attributes>>]>>,
}

impl Declarations {
    pub fn inside(holder: Node<'_>) -> Self {
        let last = holder.descendants().next_back().unwrap_or(holder);
        Declarations { nodes: holder.id().get_usize()..last.id().get_usize() + 1, by_node: OnceLock::new() }
    }

    pub fn of(&self, node: Node<'_>) -> &Attributes {
        let by_node = self.by_node.get_or_init(|| self.nodes.clone().map(|_| OnceLock::new()).collect());
        by_node[node.id().get_usize() - self.nodes.start].get_or_init(|| Box::new(Attributes::of(node)))
    }
}

impl Attributes {
    fn of(node: Node<'_>) -> Self {
        let bound = |key| node.value(key).map_or(1, |text| text.parse().unwrap_or(u32::MAX));
        Attributes {
            name: node.value("name").unwrap_or_default().into(),
            named_type: node.qname("type"),
            named_element: node.qname("element"),
            referred: node.qname("ref"),
            bounds: ["minOccurs", "maxOccurs"].map(bound),
            is_qualified: node.value("form").map(|form| form == "qualified"),
            is_abstract: node.is_set("abstract"),
            is_nillable: node.is_set("nillable"),
        }
    }
}
