//! A fault, and who raises it.

use super::namespaces::EXECUTABLE;
use super::variable::Content;
use crate::syntax::QName;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fault {
    pub name: QName,
    pub data: Option<Content>,
    pub raiser: Raiser,
}

/// Whose namespace a fault's name is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Raiser {
    Standard,
    Engine,
    /// The process, to its own callers. No partner shares that namespace.
    OwnService,
    Application,
}

impl Raiser {
    pub fn is_engine(self) -> bool {
        matches!(self, Raiser::Standard | Raiser::Engine)
    }
}

impl Fault {
    pub fn standard(name: &str) -> Fault {
        Fault { name: QName::new(EXECUTABLE, name), data: None, raiser: Raiser::Standard }
    }
}
