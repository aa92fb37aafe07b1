//! The target of `impact`, and how the rules are asked for its uses in one process.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashSet;

use crate::audit::analysis::Analysis;
use crate::model::{Definitions, DefinitionsKind, Name, Rank, Typing};
use crate::syntax::{Element, InputError, Node};

const RESOURCES: [&str; 4] = ["table", "procedure", "queue", "folder"];

pub enum Target {
    Field(Field),
    /// A canonical path.
    File(PathBuf),
    /// A composite, optionally followed by a service and an operation.
    Service(Vec<String>),
    Resource {
        kind: &'static str,
        name: String,
    },
}

pub struct Field {
    namespace: Option<String>,
    /// The name of an element or type, and then the path of child names below it.
    steps: Vec<String>,
    /// The [`declaration_name`] of each declaration that the field has resolved to, over all processes so far.
    meant: Mutex<FxHashSet<String>>,
}

impl Target {
    /// `file` is the file that `text` names, if one exists.
    pub fn parse(text: &str, file: Option<PathBuf>) -> Result<Self, String> {
        let (kind, name) = text.split_once(':').unwrap_or_default();
        if let Some(kind) = RESOURCES.into_iter().find(|it| *it == kind) {
            return Ok(Target::Resource { kind, name: name.to_owned() });
        }
        let steps = |text: &str| Vec::from_iter(text.split('/').filter(|it| !it.is_empty()).map(str::to_owned));
        if kind == "service" && (1..=3).contains(&steps(name).len()) {
            return Ok(Target::Service(steps(name)));
        }
        let qualified = text.strip_prefix('{').and_then(|rest| rest.split_once('}'));
        let (namespace, names) =
            qualified.map_or((None, text), |(namespace, names)| (Some(namespace.to_owned()), names));
        match file {
            Some(file) => Ok(Target::File(file)),
            None if !steps(names).is_empty()
                && steps(names).iter().all(|it| crate::syntax::is_ncname(it.trim_start_matches('@'))) =>
            {
                Ok(Target::Field(Field { namespace, steps: steps(names), meant: Mutex::default() }))
            }
            None => Err(format!(
                "`{text}` is no file, no ELEMENT/CHILD, and no name after service:, {}:",
                RESOURCES.join(":, ")
            )),
        }
    }

    /// Tells `rules/lib/asked_uses.dl` what to look for.
    pub fn ask(&self, analysis: &mut Analysis<'_>) -> Result<(), InputError> {
        let process = analysis.graph.process;
        match self {
            Target::Field(field) => field.ask(analysis),
            Target::File(file) => {
                for (_, map) in process.maps.files.iter().zip(0..).filter(|(it, _)| it.document.path == *file) {
                    analysis.evaluation.ask("asked_map", &[map]);
                }
                let loads = process.definitions.loads.iter().filter(|load| load.paths.first() == Some(file));
                loads.for_each(|load| analysis.evaluation.ask("asked_import", &[load.origin.get()]));
            }
            Target::Service(_) | Target::Resource { .. } => {}
        }
        Ok(())
    }
}

impl Field {
    pub(super) fn meant(&self) -> FxHashSet<String> {
        self.meant.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Asks for the uses of every declaration named like the last step, since a process may use it without importing
    /// the root element. The uses are filtered by `meant` once all processes have been seen.
    fn ask(&self, analysis: &mut Analysis<'_>) {
        let definitions = &analysis.graph.process.definitions;
        let meant = self.declarations(definitions);
        self.meant.lock().unwrap_or_else(PoisonError::into_inner).extend(meant);
        let (last, program) =
            (self.steps[self.steps.len() - 1].trim_start_matches('@'), &analysis.evaluation.rules.program);
        let tables = ["path_declaration", "field_declaration"].map(|name| program.exported(name));
        let elements =
            tables.into_iter().flatten().flat_map(|it| analysis.evaluation.database.table(it).rows().map(|row| row[1]));
        for element in FxHashSet::from_iter(elements) {
            let node = analysis.numbering.element(element);
            if node.value("name") == Some(last) {
                let name = analysis.evaluation.database.symbols.of_text(&declaration_name(node));
                analysis.evaluation.ask("asked_declaration", &[element, name]);
            }
        }
    }

    fn declarations(&self, definitions: &Definitions) -> Vec<String> {
        let in_namespace =
            definitions.components().filter(|it| self.namespace.as_ref().is_none_or(|own| **own == *it.namespace));
        let mut typings = Vec::new();
        for top in in_namespace.filter(|it| it.section.sort == DefinitionsKind::Schema) {
            let named = top.node.descendants().filter(|it| it.value("name") == Some(&self.steps[0]));
            typings.extend(named.filter_map(|node| match node.local() {
                "element" => Some(Typing::Declared(crate::model::Component { node, ..top })),
                "complexType" => Some(Typing::Value(top.qualified_name(), Rank::BuiltIn)),
                _ => None,
            }));
        }
        for step in &self.steps[1..] {
            let name = Name { local: step.as_str().into(), namespace: None };
            typings =
                typings.into_iter().flat_map(|it| definitions.typings_in(&definitions.outline(&[it]), &name)).collect();
        }
        let declared = typings.into_iter().filter_map(|it| if let Typing::Declared(it) = it { Some(it) } else { None });
        declared.map(|it| declaration_name(it.node)).collect()
    }
}

/// Identifies a declaration across copies of its schema, by its namespace and the enclosing declarations' names.
fn declaration_name(declaration: Node<'_>) -> String {
    let mut names = Vec::new();
    for node in declaration.ancestors() {
        if matches!(node.local(), "schema" | "definitions") {
            names.push(node.value("targetNamespace").unwrap_or_default());
            break;
        }
        names.extend(node.value("name").into_iter().flat_map(|name| [name, node.local()]));
    }
    names.join(" ")
}
