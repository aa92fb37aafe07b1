//! The kind of the project, and each attempt to load a file.

use super::inputs::{Import, Inputs};
use crate::model::{DefinitionsKind, Expected, Load, Outcome, Rank};

impl Inputs<'_, '_> {
    pub fn add_imports(&mut self) {
        let definitions = &self.graph.process.definitions;
        definitions.project.iter().for_each(|(kind, _)| self.project(kind.name()));
        if self.wants_any(Self::ALL_IMPORTS) {
            (0..).map(Import).zip(&definitions.loads).for_each(|(id, load)| self.add_import(id, load));
        }
    }

    fn add_import(&mut self, id: Import, load: &Load) {
        let process = self.graph.process;
        let (definitions, root) = (&process.definitions, process.root_element().id());
        let asker = match (load.importer, load.rank) {
            (None, Rank::Imported) => "process",
            (None, Rank::Wired) => "descriptor",
            (None, _) => "guess",
            (Some(_), Rank::Imported) => "import",
            (Some(_), _) => "project",
        };
        self.import(id, self.element_at(load.site()), load.import.location.as_deref().unwrap_or_default(), asker);
        let (sort, namespace) = (sort_name(load.import.sort), load.import.namespace.as_deref());
        self.import_claims(id, sort, namespace.unwrap_or_default());
        if load.importer.is_some() && load.origin != root {
            self.import_origin(id, self.own(load.origin));
        }
        let failure = match &load.outcome {
            Outcome::Read { file, is_exact, is_miscased } => {
                let document = &definitions.files[*file].document;
                if *is_exact {
                    self.import_finds(id, &document.root_name, &document.target_namespace);
                }
                if *is_miscased {
                    self.import_miscased(id, &document.name);
                }
                None
            }
            Outcome::Unresolved(unresolved) => Some(failure_name(Some(unresolved.expected_at))),
            Outcome::Unreadable(_) => Some(failure_name(None)),
            Outcome::Unlocated => Some("unlocated"),
        };
        failure.into_iter().for_each(|failure| self.import_fails(id, failure, &load.failure().unwrap_or_default()));
        if load
            .import
            .namespace
            .is_some_and(|namespace| definitions.has_namespace(namespace, load.import.sort, load.importer))
        {
            self.import_covered(id);
        }
    }
}

fn sort_name(sort: DefinitionsKind) -> &'static str {
    match sort {
        DefinitionsKind::Wsdl => "wsdl",
        DefinitionsKind::Schema => "xsd",
        DefinitionsKind::Other => "",
    }
}

/// The name of a failure to load a file. None stands for a file that exists but cannot be read.
pub fn failure_name(expected_at: Option<Expected>) -> &'static str {
    match expected_at {
        Some(Expected::Local) => "absent",
        Some(Expected::Elsewhere) => "elsewhere",
        Some(Expected::Engine) => "built-in",
        None => "unreadable",
    }
}
