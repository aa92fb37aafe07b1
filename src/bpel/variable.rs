//! A variable, and what it is declared to hold.

use super::QName;
use crate::source::Span;

pub struct Variable {
    pub name: String,
    pub span: Span,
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
        parts: Option<Vec<String>>,
    },
    Element(QName),
    Type(QName),
    Unknown,
}
