//! The components that the WSDL and the schemas define, and how the process imports each.

use rustc_hash::FxHashSet;

use super::inputs::Inputs;
use crate::model::{Component, Definitions, Rank, kind_of_component};

impl Inputs<'_, '_> {
    pub fn add_components(&mut self) {
        if !self.wants_any(Self::ALL_COMPONENTS) {
            return;
        }
        let definitions = &self.graph.process.definitions;
        let direct = imported_directly(definitions);
        let reach = |component: Component<'_>| match component.rank {
            Rank::Imported if direct.contains(&component.file) => "directly",
            Rank::Imported => "indirectly",
            _ => "otherwise",
        };
        for component in definitions.components().filter(|it| it.rank != Rank::BuiltIn) {
            let (kind, name) = (kind_of_component(component.node), component.qualified_name());
            let element = self.element_at(component.site());
            self.defines(element, kind, &name.to_string(), reach(component));
            if matches!(definitions.find(kind, &name)[..], [only] if only.key() == component.key()) {
                self.name_means(kind, &name.to_string(), element);
            }
        }
        definitions
            .aliases()
            .for_each(|alias| self.defines(self.element_at(alias.site()), "propertyAlias", "", reach(alias)));
    }
}

/// The files that the process imports itself, and the files that those include.
fn imported_directly(definitions: &Definitions) -> FxHashSet<usize> {
    let (mut files, mut pending) = (FxHashSet::default(), vec![None]);
    while let Some(importer) = pending.pop() {
        let loads = definitions.loads.iter().filter(|load| load.importer == importer && load.rank == Rank::Imported);
        let found = loads.filter(|load| importer.is_none() || load.import.is_include).filter_map(|load| load.file());
        pending.extend(found.filter(|&file| files.insert(file)).map(Some));
    }
    files
}
