//! What a process imports: WSDL and XML Schema.

mod imports;
mod outline;
mod schema;
mod wsdl;

use std::sync::Arc;

pub use imports::{Imports, Loader};
pub use outline::Outline;
pub use schema::Type;
use wsdl::{Alias, Declarations, Part};

use super::QName;

/// Everything that one process imports.
#[derive(Default)]
pub struct Definitions {
    files: Vec<Arc<Declarations>>,
}

impl Definitions {
    pub fn message(&self, name: &QName) -> Option<&[Part]> {
        self.agreed(|file| file.messages.get(name)).map(Vec::as_slice)
    }

    pub fn alias(&self, property: QName, holder: QName) -> Option<&Alias> {
        let key = (property, holder);
        self.agreed(|file| file.aliases.get(&key))
    }

    /// The port type of a role in a partner link type.
    pub fn port_type(&self, link_type: QName, role: &str) -> Option<&QName> {
        let key = (link_type, role.to_owned());
        self.agreed(|file| file.roles.get(&key))
    }

    pub fn has_response(&self, port_type: QName, operation: &str) -> Option<bool> {
        let key = (port_type, operation.to_owned());
        self.agreed(|file| file.operations.get(&key)).copied()
    }

    /// A definition, unless two files differ on it: nothing says which of them an engine would take.
    fn agreed<'a, T: PartialEq>(&'a self, find: impl Fn(&'a Declarations) -> Option<&'a T>) -> Option<&'a T> {
        let mut found = self.files.iter().filter_map(|file| find(file));
        found.next().filter(|&first| found.all(|other| other == first))
    }
}
