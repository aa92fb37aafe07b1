//! A fault, and who raises it.

use super::namespaces::EXECUTABLE;
use super::variable::Content;
use crate::syntax::QName;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fault {
    pub name: QName,
    pub data: Option<Content>,
    /// The element that the data is or wraps, followed by the heads of its substitution groups. None if unknown.
    pub elements: Option<Vec<QName>>,
    pub raiser: Raiser,
}

/// Who raises a fault, judging by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Raiser {
    Standard,
    Engine,
    /// The engine, but only for a receive that has a timeout.
    Timeout,
    /// The process itself, in a reply to its callers. No partner that it calls uses the fault's namespace.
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
