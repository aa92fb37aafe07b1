//! What is deployed as one: an Oracle composite or suitcase, or an ODE unit.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::contents::{DefinitionsKind, Import};
use super::document::{Document, Loaded};
use super::layout::{COMPOSITE, SUITCASE, UNIT, as_path, ends_with, folder_of, folders_around, steps};
use super::library::Library;
use super::loader::Home;
use crate::syntax::{Element, Node, QName};

pub struct Project {
    pub kind: ProjectKind,
    pub descriptor: PathBuf,
    pub document: Loaded,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ProjectKind {
    Composite,
    Suitcase,
    Unit,
}

/// A service or a reference, of a composite or of a component.
pub struct End {
    pub name: String,
    pub is_service: bool,
    /// The port type of the interface. `callback` is the port type of the callback interface.
    pub interface: Option<QName>,
    pub callback: Option<QName>,
}

impl ProjectKind {
    pub const ALL: [ProjectKind; 3] = [ProjectKind::Composite, ProjectKind::Suitcase, ProjectKind::Unit];

    /// The file name of the project's descriptor.
    pub fn file_name(self) -> &'static str {
        [COMPOSITE, SUITCASE, UNIT][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["composite", "suitcase", "unit"][self as usize]
    }

    /// The local name of its descriptor's root.
    pub fn root(self) -> &'static str {
        ["composite", "BPELSuitcase", "deploy"][self as usize]
    }

    pub fn of(descriptor: &Path) -> Option<Self> {
        let may_be_it = |kind: &Self| descriptor.as_os_str().as_encoded_bytes().ends_with(kind.file_name().as_bytes());
        ProjectKind::ALL.into_iter().filter(may_be_it).find(|kind| descriptor.ends_with(kind.file_name()))
    }
}

impl End {
    pub fn all_in(holder: Node<'_>) -> Vec<End> {
        holder.elements().filter_map(End::of).collect()
    }

    /// None unless the element is a `service` or a `reference`.
    pub fn of(node: Node<'_>) -> Option<End> {
        let port_type = |attribute: &str| {
            let (namespace, name) = node.child("interface.wsdl")?.value(attribute)?.rsplit_once("#wsdl.interface(")?;
            Some(QName::new(namespace, name.trim_end_matches(')')))
        };
        matches!(node.local(), "service" | "reference").then(|| End {
            name: node.value("name").unwrap_or_default().to_owned(),
            is_service: node.local() == "service",
            interface: port_type("interface"),
            callback: port_type("callbackInterface"),
        })
    }
}

impl Project {
    /// The nearest enclosing project whose descriptor names the process.
    pub fn of(process: Node<'_>, home: &Home, library: &Library) -> Option<Project> {
        let folders = folders_around(&home.process).take_while(|it| home.is_in_checkout(it));
        let mut candidates =
            folders.flat_map(|folder| ProjectKind::ALL.map(|kind| (kind, folder.join(kind.file_name()))));
        candidates.find_map(|(kind, descriptor)| {
            let project = Project { kind, document: library.descriptor(&descriptor)?, descriptor };
            project.names(process, &home.process, library).then_some(project)
        })
    }

    pub fn folder(&self) -> &Path {
        folder_of(&self.descriptor)
    }

    /// The locations from which the project takes definitions for all its processes.
    pub fn imports(&self, root: Node<'_>) -> Vec<Import> {
        let sort = |node: Node<'_>| {
            if node.value("importType") == Some("wsdl") { DefinitionsKind::Wsdl } else { DefinitionsKind::Other }
        };
        let stated = root.all("import").filter(|_| self.kind == ProjectKind::Composite);
        let properties =
            root.descendants().filter(|it| it.local() == "property" && it.value("name") == Some("wsdlLocation"));
        let bound = properties
            .map(|it| Import::new(it, Some(it.own_text().trim()).filter(|it| !it.is_empty()), DefinitionsKind::Wsdl));
        let imports = stated.map(|it| Import::new(it, it.value("location"), sort(it)));
        imports.chain(bound.filter(|_| self.kind == ProjectKind::Suitcase)).collect()
    }

    /// The process's `componentType` element, if it is inline in `composite.xml`, as it is from 12c on.
    pub fn component_type<'d>(&self, root: Node<'d>, process: &Path) -> Option<Node<'d>> {
        self.component(root, process)?.child("componentType")
    }

    /// The file that holds the `componentType` of a process before 12c.
    pub fn component_type_file(process: &Path, library: &Library) -> Option<Arc<Document>> {
        library.descriptor(&process.with_extension("componentType"))?.ok()
    }

    /// The services and references of a process of the composite.
    pub fn ends(&self, process: &Path, library: &Library) -> Vec<End> {
        let (composite, apart) = (self.document.as_ref().ok(), Project::component_type_file(process, library));
        let inline = composite.and_then(|composite| self.component_type(composite.root(), process));
        inline.or(apart.as_ref().map(|it| it.root())).map(End::all_in).unwrap_or_default()
    }

    /// The design-time `wsdlLocation` of each service and reference of a composite or of a `componentType`.
    pub fn hints(holder: Node<'_>) -> Vec<Import> {
        holder
            .elements()
            .filter_map(|end| Some(Import::new(end, Some(wsdl_location(end)?), DefinitionsKind::Wsdl)))
            .collect()
    }

    pub fn component<'d>(&self, root: Node<'d>, process: &Path) -> Option<Node<'d>> {
        let is_it = |it: Node<'_>| it.local().starts_with("implementation.") && self.is_source(it, process);
        root.all("component").find(|component| component.elements().any(is_it))
    }

    /// The element that deploys the process: its `component` in a composite, or its `BPELProcess` in a suitcase.
    pub fn entry<'d>(&self, root: Node<'d>, process: &Path) -> Option<Node<'d>> {
        self.component(root, process).or_else(|| root.all("BPELProcess").find(|&it| self.is_source(it, process)))
    }

    fn is_source(&self, node: Node<'_>, process: &Path) -> bool {
        let within = process.strip_prefix(self.folder()).unwrap_or(process);
        let is_same = |path: &str| ends_with(within, &steps(path)) && steps(path).len() == within.iter().count();
        node.value("src").is_some_and(|source| is_same(&as_path(source)))
    }

    fn names(&self, root: Node<'_>, process: &Path, library: &Library) -> bool {
        let name =
            QName::new(root.value("targetNamespace").unwrap_or_default(), root.value("name").unwrap_or_default());
        let Ok(document) = &self.document else {
            // A descriptor that does not parse is still the process's, unless its text shows otherwise.
            let text = library.loader.read(&self.descriptor).map(|it| it.text().to_owned()).unwrap_or_default();
            return match self.kind {
                ProjectKind::Unit => text.contains(&*name.local) || self.folder() == folder_of(process),
                _ => {
                    !text.contains(".bpel")
                        || text.contains(&*process.file_name().unwrap_or_default().to_string_lossy())
                }
            };
        };
        let descriptor = document.root();
        match self.kind {
            ProjectKind::Composite | ProjectKind::Suitcase => self.entry(descriptor, process).is_some(),
            ProjectKind::Unit => descriptor.all("process").any(|it| it.qname("name").as_ref() == Some(&name)),
        }
    }
}

/// The locations at which a composite or a suitcase has the WSDL of one of its services, the best first.
pub fn offered_wsdl(root: Node<'_>, service: &str) -> Vec<String> {
    let is_end =
        |it: &Node<'_>| matches!(it.local(), "service" | "partnerLinkBinding") && it.value("name") == Some(service);
    let ends = root.elements().chain(root.descendants().filter(|it| it.local() == "partnerLinkBinding"));
    let Some(end) = { ends }.find(is_end) else { return Vec::new() };
    let bound = end.all("property").filter(|it| it.value("name") == Some("wsdlLocation")).map(Element::own_text);
    let interface = end.child("interface.wsdl").and_then(|it| it.value("interface")?.rsplit_once("#wsdl."));
    let imports = root.all("import").filter(|it| interface.is_some_and(|(own, _)| it.value("namespace") == Some(own)));
    let stated = wsdl_location(end).into_iter().chain(imports.filter_map(|it| it.value("location")));
    stated.map(str::to_owned).chain(bound.map(|it| it.trim().to_owned())).collect()
}

/// The wires of a composite, each with its source and its target, which are `Name` or `Component/End`.
pub fn wires(composite: Node<'_>) -> impl Iterator<Item = (Node<'_>, String, String)> {
    let end = |wire: Node<'_>, side: &str| {
        let element = wire.elements().find(|it| it.local().strip_suffix(".uri").unwrap_or(it.local()) == side);
        element.map(|it| it.own_text().trim().to_owned()).unwrap_or_default()
    };
    let wires = composite.elements().filter(|it| matches!(it.local(), "wire" | "callWire"));
    wires.map(move |wire| (wire, end(wire, "source"), end(wire, "target")))
}

fn wsdl_location<'d>(end: Node<'d>) -> Option<&'d str> {
    end.attributes().find(|it| it.name() == "wsdlLocation").map(|it| it.value().trim()).filter(|it| !it.is_empty())
}
