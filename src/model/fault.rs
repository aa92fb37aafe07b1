//! A fault, and who raises it.

use super::namespaces::EXECUTABLE;
use super::variable::Content;
use crate::syntax::QName;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fault {
    pub name: QName,
    pub data: Option<Content>,
    /// The element that the data is or wraps, and then each that it can stand in for. None if that is not known.
    pub elements: Option<Vec<QName>>,
    pub raiser: Raiser,
}

/// Whose namespace a fault's name is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Raiser {
    Standard,
    Engine,
    /// The engine, but only for a receive that has a timeout.
    Timeout,
    /// The process, to its own callers. No partner shares that namespace.
    OwnService,
    Application,
}

impl Raiser {
    pub fn is_engine(self) -> bool {
        matches!(self, Raiser::Standard | Raiser::Engine | Raiser::Timeout)
    }
}

impl Fault {
    pub fn standard(name: &str) -> Fault {
        Fault::without_data(QName::new(EXECUTABLE, name), Raiser::Standard)
    }

    pub fn without_data(name: QName, raiser: Raiser) -> Fault {
        Fault { name, data: None, elements: None, raiser }
    }
}
