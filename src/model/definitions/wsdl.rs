//! Messages, roles, operations and property aliases.

use super::component::{Component, Components};
use super::lookup::{Definitions, agreed};
use crate::syntax::{Element, Node, QName, Symbol};

/// Where a property lies in a message, an element or a type.
#[derive(PartialEq)]
pub struct Alias {
    pub part: Option<String>,
    pub query: Option<String>,
}

impl Definitions {
    /// The children of any of `holders` whose element is `local` and whose `name` attribute is `name`.
    pub fn members<'d>(holders: &[Component<'d>], local: &str, name: &str) -> Components<'d> {
        holders.iter().flat_map(|holder| holder.all(local)).filter(|member| member.name() == name).collect()
    }

    /// The names of a message's parts, unless its definitions differ on them.
    pub fn parts(&self, message: &QName) -> Option<Vec<Symbol>> {
        let names =
            |it: Component<'_>| it.all("part").filter_map(|part| part.node.value("name")).map(Symbol::new).collect();
        agreed(self.find("message", message).into_iter().map(names))
    }

    /// The role that a partner link names as its `myRole` or its `partnerRole`.
    pub fn role(&self, link: Node<'_>, side: &str) -> Components<'_> {
        let link_type = link.qname("partnerLinkType").or_else(|| link.qname("serviceLinkType"));
        let named = link_type.zip(link.value(side));
        named.map(|(name, role)| Self::members(&self.find("partnerLinkType", &name), "role", role)).unwrap_or_default()
    }

    /// The name of an activity's port type: from its partner link's role, or else from its own `portType`.
    pub fn port_type_name(&self, activity: Node<'_>, link: Option<Node<'_>>) -> Option<QName> {
        let side = if activity.local() == "invoke" { "partnerRole" } else { "myRole" };
        // Before 2.0 the port type is an element.
        let port_type =
            |role: Component<'_>| role.reference("portType").or_else(|| role.child("portType")?.reference("name"));
        let by_role = link.and_then(|link| agreed(self.role(link, side).into_iter().map(port_type))?);
        by_role.or_else(|| activity.qname("portType"))
    }

    pub fn port_type(&self, activity: Node<'_>, link: Option<Node<'_>>) -> Components<'_> {
        self.port_type_name(activity, link).map(|name| self.find("portType", &name)).unwrap_or_default()
    }

    pub fn operation(&self, activity: Node<'_>, link: Option<Node<'_>>) -> Components<'_> {
        Self::members(&self.port_type(activity, link), "operation", activity.value("operation").unwrap_or_default())
    }

    pub fn has_response(&self, activity: Node<'_>, link: Option<Node<'_>>) -> Option<bool> {
        agreed(self.operation(activity, link).into_iter().map(|operation| operation.child("output").is_some()))
    }

    pub fn alias(&self, property: &QName, holder: &QName) -> Option<Alias> {
        let is_it = |alias: &Component<'_>| {
            let own = ["messageType", "element", "type"].iter().find_map(|attribute| alias.reference(attribute));
            own.as_ref() == Some(holder) && alias.reference("propertyName").as_ref() == Some(property)
        };
        let aliases: Vec<_> = self.aliases().filter(is_it).collect();
        agreed(aliases.iter().take_while(|it| it.rank == aliases[0].rank).map(|Component { node, .. }| Alias {
            part: node.value("part").map(str::to_owned),
            query: node.child("query").map(Element::own_text).or_else(|| node.value("query").map(str::to_owned)),
        }))
    }
}
