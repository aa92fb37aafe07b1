//! The types of the messages that a mediator receives and sends, from its component's service and references.

use crate::model::definitions::{Component, Components, Definitions, agreed};
use crate::model::files::End;
use crate::model::variable::Content;
use crate::syntax::{Element, Node, QName};

pub struct Interfaces<'a> {
    pub definitions: &'a Definitions,
    pub ends: Vec<End>,
}

/// One end of the component: a reference by its name, or the service.
#[derive(Clone, Copy)]
pub enum Side<'a> {
    Service,
    Reference(&'a str),
}

impl Interfaces<'_> {
    pub fn name_of<'s>(&'s self, side: Side<'s>) -> &'s str {
        match side {
            Side::Service => self.end(side).map_or("service", |end| &end.name),
            Side::Reference(name) => name,
        }
    }

    /// `direction` is `input` or `output`.
    pub fn message(&self, side: Side<'_>, operation: &str, direction: &str) -> Content {
        self.content(self.operations(side, operation, false).into_iter().filter_map(|it| it.child(direction)))
    }

    pub fn callback(&self, side: Side<'_>, operation: &str) -> Content {
        self.content(self.operations(side, operation, true).into_iter().filter_map(|it| it.child("input")))
    }

    /// The message of the fault that the element names.
    pub fn fault(&self, side: Side<'_>, operation: &str, node: Node<'_>) -> Content {
        let name = node.qname("name").map(|name| name.local).unwrap_or_default();
        self.content(Definitions::members(&self.operations(side, operation, false), "fault", &name).into_iter())
    }

    /// The payload of the event that the element names.
    pub fn event(&self, node: Node<'_>) -> Content {
        let found =
            node.qname("event").map(|name| self.definitions.find("event-definition", &name)).unwrap_or_default();
        agreed(found.iter().filter_map(|it| it.child("content")?.named_element()))
            .map_or(Content::Unknown, Content::Element)
    }

    pub fn has_response(&self, side: Side<'_>, operation: &str) -> Option<bool> {
        agreed(self.operations(side, operation, false).iter().map(|it| it.child("output").is_some()))
    }

    pub fn port_type(&self, side: Side<'_>, is_callback: bool) -> Option<&QName> {
        self.end(side).and_then(|end| if is_callback { &end.callback } else { &end.interface }.as_ref())
    }

    fn end(&self, side: Side<'_>) -> Option<&End> {
        self.ends.iter().find(|end| match side {
            Side::Service => end.is_service,
            Side::Reference(name) => !end.is_service && end.name == name,
        })
    }

    fn operations(&self, side: Side<'_>, name: &str, is_callback: bool) -> Components<'_> {
        let found = self.port_type(side, is_callback).map(|it| self.definitions.find("portType", it));
        Definitions::members(&found.unwrap_or_default(), "operation", name)
    }

    fn content<'c>(&self, uses: impl Iterator<Item = Component<'c>>) -> Content {
        let name = agreed(uses.filter_map(|it| it.reference("message")));
        name.map_or(Content::Unknown, |name| Content::Message { parts: self.definitions.parts(&name), name })
    }
}
