//! What a process imports: WSDL and XML Schema.

mod cache;
mod imports;
mod outline;
mod schema;
mod wsdl;

use std::sync::{Arc, OnceLock};

pub use imports::{Imports, Loader};
pub use outline::Outline;
pub use schema::Type;
use wsdl::{Alias, Declarations, Part};

use super::QName;
use super::markup::Markup;
use crate::source::{Source, Span};

/// Everything that one process imports.
#[derive(Default)]
pub struct Definitions {
    /// Those that it names come first, in its order.
    pub files: Vec<Arc<Document>>,
    pub loads: Vec<Load>,
}

/// An imported file.
pub struct Document {
    /// Its path, as the user is told it.
    pub name: String,
    pub source: Source,
    declarations: Declarations,
    markup: OnceLock<Markup>,
}

/// An element of the process, or of one of its files, brings in another of its files.
pub struct Load {
    pub importer: Option<usize>,
    pub span: Span,
    pub file: usize,
}

impl Document {
    pub fn markup(&self) -> &Markup {
        self.markup.get_or_init(|| Markup::of(&self.source))
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Definitions {
    fn declarations(&self) -> impl Iterator<Item = &Declarations> {
        self.files.iter().map(|file| &file.declarations)
    }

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
        let mut found = self.declarations().filter_map(find);
        found.next().filter(|&first| found.all(|other| other == first))
    }
}
