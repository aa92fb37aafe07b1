//! The ways, beside the standard's, in which an engine finds the files of a process.

use std::path::Path;

use crate::model::files::netbeans::Module;
use crate::model::files::{Expected, Located, Locator, Unresolved};

pub struct Conventions {
    /// Oracle's ways apply even if the process is audited for another engine.
    pub is_oracle: bool,
    /// A location can lead into a library of IBM's.
    pub has_libraries: bool,
    pub module: Option<Module>,
}

impl Conventions {
    pub fn locate(&self, importer: &Path, location: &str, locator: &Locator<'_>) -> Result<Located, Unresolved> {
        locator.locate(importer, location).or_else(|unresolved| {
            let may_be_in_library = unresolved.expected_at == Expected::Local || location.contains("/resource/");
            match &self.module {
                Some(module) => module.locate(location, locator).ok_or(unresolved),
                None if self.has_libraries && may_be_in_library => locator.in_library(importer, location),
                None => Err(unresolved),
            }
        })
    }
}
