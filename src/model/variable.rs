//! A variable, and what it is declared to hold.

use roxmltree::NodeId;

use crate::syntax::{QName, Span, Symbol};

pub struct Variable {
    pub name: String,
    pub span: Span,
    /// The element that declares it.
    pub element: Option<NodeId>,
    pub origin: Origin,
    pub content: Content,
    /// In a subprocess, it stands for the process's variable of that name.
    pub is_borrowed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Declared,
    /// Declared by a catch, an event handler or a forEach.
    Implicit,
    /// Its value lives outside the process, where others write and read it.
    External,
    Undeclared,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    /// The parts are unknown where the WSDL is missing.
    Message {
        name: QName,
        parts: Option<Vec<Symbol>>,
    },
    Element(QName),
    Type(QName),
    Unknown,
}
