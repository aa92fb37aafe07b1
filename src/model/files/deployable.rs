//! What a server knows by a name or an address.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

/// Descriptors, by the names that they are deployed under.
pub type Directory = FxHashMap<String, Vec<PathBuf>>;

/// The key of the files that cannot be read. Addresses are looked up without their `?query`, so none equals it.
pub const UNREADABLE: &str = "?";

/// The kinds of thing that can be looked up by a deployed name or address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Deployable {
    Composite,
    Suitcase,
    Proxy,
    /// A service that a process of ODE provides, by its qualified name.
    Service,
    /// A composite, by each event that it subscribes to.
    Subscriber,
}

pub const DEPLOYABLES: usize = Deployable::Subscriber as usize + 1;

/// A proxy service of Oracle Service Bus.
#[derive(Clone)]
pub struct Proxy {
    /// The path of its URL, or `sb:` and its name.
    pub uri: String,
    /// The path of the proxy's WSDL from the root of its Service Bus configuration, without the extension.
    pub wsdl: Option<String>,
}
