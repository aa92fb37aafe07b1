//! A fault, and who raises it.

use super::{Content, QName};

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
    pub const STANDARD_NAMESPACE: &str = "http://docs.oasis-open.org/wsbpel/2.0/process/executable";

    pub fn standard(name: &str) -> Fault {
        Fault { name: QName::new(Fault::STANDARD_NAMESPACE, name), data: None, raiser: Raiser::Standard }
    }
}
