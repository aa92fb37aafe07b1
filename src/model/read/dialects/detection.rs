//! Which dialect an element is in, and which engine a process is for.

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::abstract_process::Abstract;
use super::dialect::Dialect;
use super::ibm::Ibm;
use super::ode::{self, Ode};
use super::open_esb::OpenEsb;
use super::oracle::Oracle;
use super::people::People;
use crate::model::assumptions::Assumptions;
use crate::model::files::{Home, Library, Project, ProjectKind};
use crate::model::namespaces::{ABSTRACT, BPELX, Vendor, vendor_of};
use crate::model::profile::{Leniency, Profile};
use crate::sorting::Arrange;
use crate::syntax::Node;

struct Unknown;

impl Dialect for Unknown {}

pub fn of(namespace: &str) -> &'static dyn Dialect {
    match vendor_of(namespace) {
        Some(Vendor::Oracle) => &Oracle,
        Some(Vendor::Ibm) => &Ibm,
        Some(Vendor::Ode) => &Ode,
        Some(Vendor::OpenEsb) => &OpenEsb,
        Some(Vendor::People) => &People,
        None if namespace == ABSTRACT => &Abstract,
        None => &Unknown,
    }
}

/// The namespaces that a process declares on any element.
pub fn declared_namespaces<'a>(root: Node<'a>) -> Vec<&'a str> {
    let text = root.document().input_text().as_bytes();
    let mut declarations = memmem::find_iter(text, "xmlns").peekable();
    let (mut elements, mut all) = (Vec::new(), root.descendants().filter(Node::is_element).peekable());
    while let Some(element) = all.next() {
        let end = all.peek().map_or(text.len(), |next| next.range().start);
        let count = std::iter::from_fn(|| declarations.next_if(|&at| at < end)).count();
        elements.extend((count > 0).then_some(element));
    }
    let distinct: FxHashSet<_> = elements.iter().flat_map(|node| node.namespaces()).map(|it| it.uri()).collect();
    let mut namespaces: Vec<_> = distinct.into_iter().map(str::trim).collect();
    namespaces.arrange();
    namespaces.dedup();
    namespaces
}

pub fn detect_profile(
    root: Node<'_>,
    namespaces: &[&str],
    project: Option<&Project>,
    home: &Home,
    library: &Library,
) -> Profile {
    let is_beside_a_unit = || library.descriptor(&home.process.with_file_name(ProjectKind::Unit.file_name())).is_some();
    match project.map(|project| project.kind) {
        Some(ProjectKind::Composite | ProjectKind::Suitcase) => Profile::Oracle,
        Some(ProjectKind::Unit) => Profile::Ode,
        None if namespaces.contains(&BPELX) => Profile::Oracle,
        None if ode::is_used_by(root, namespaces) || is_beside_a_unit() => Profile::Ode,
        None => Profile::Standard,
    }
}

/// What the engine lets pass, if it has no profile and is told by these namespaces.
pub fn leniency(root: Node<'_>, namespaces: &[&str], assumptions: &Assumptions) -> Leniency {
    let has_one_of = |signs: &FxHashSet<String>| namespaces.iter().any(|it| signs.iter().any(|sign| it.contains(sign)));
    let asks_active_vos = root.attributes().any(|it| it.name() == "createTargetXPath" && it.value() == "yes");
    Leniency {
        creates_paths: asks_active_vos || has_one_of(&assumptions.creates_paths_with),
        matches_bare_steps: has_one_of(&assumptions.matches_bare_steps_with),
        tests_booleans_by_value: has_one_of(&assumptions.tests_booleans_by_value_with),
    }
}
