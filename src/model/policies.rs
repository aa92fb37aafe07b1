//! The fault policies of an Oracle composite, and what they do with the faults of an invoke.

use std::path::Path;
use std::sync::Arc;

use roxmltree::NodeId;

use super::files::{Document, Expected, Locator, Project, ProjectKind, wires};
use super::namespaces::{EXECUTABLE, version_of};
use crate::syntax::{Element, Node, QName};

/// Bounds how many actions are followed from one condition. Actions can refer to each other.
const MAX_ACTIONS: usize = 32;

#[derive(Default)]
pub struct Policies {
    pub definitions: Vec<Arc<Document>>,
    pub bindings: Vec<Arc<Document>>,
    pub unread: Vec<Unread>,
}

/// A file of policies or of bindings that could not be read.
pub struct Unread {
    /// The property that names the file, or else the root of the composite.
    pub node: NodeId,
    pub location: String,
    /// Where the missing file should be. None if it exists but cannot be read.
    pub expected_at: Option<Expected>,
    pub cause: String,
}

/// What one condition of a policy may do with a fault.
#[derive(Clone, Hash)]
pub struct Recovery {
    pub policy: String,
    /// None for any fault.
    pub fault: Option<QName>,
    /// The condition has a test, so some faults go on to the next condition.
    pub is_tested: bool,
    pub outcomes: Vec<LastResort>,
}

/// How a fault ends if retries do not help.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum LastResort {
    Rethrow,
    Abort,
    Replay,
    /// The instance waits for an operator.
    Park,
    Unknown,
}

impl Policies {
    pub fn of(project: &Project, locator: &Locator<'_>) -> Self {
        let mut policies = Policies::default();
        if let (ProjectKind::Composite, Ok(composite)) = (project.kind, &project.document) {
            policies.definitions = policies.read(composite, "faultPolicyFile", "fault-policies.xml", locator);
            policies.bindings = policies.read(composite, "faultBindingFile", "fault-bindings.xml", locator);
        }
        policies
    }

    /// The recoveries for an invoke on this partner link: from the policies bound to its reference, then to its
    /// component, then to the composite.
    pub fn recoveries(&self, project: &Project, process: &Path, link: &str) -> Vec<Recovery> {
        let composite = project.document.as_ref().ok().filter(|_| !self.bindings.is_empty());
        let Some(component) = composite.and_then(|it| project.component(it.root(), process)) else { return Vec::new() };
        let own = component.value("name").unwrap_or_default();
        let wires = component.parent_element().into_iter().flat_map(wires);
        let targets = wires.filter(|(_, source, _)| *source == format!("{own}/{link}")).map(|(.., target)| target);
        let references: Vec<_> = targets.chain([link.to_owned()]).collect();
        let bound = |level: &str, names: &[String]| -> Vec<_> {
            let bindings = self.bindings.iter().flat_map(|file| file.root().all(level));
            let applies = |binding: &Node<'_>| {
                level == "composite" || bound_names(*binding).iter().any(|(_, name)| names.contains(name))
            };
            bindings.filter(applies).filter_map(|binding| binding.value("faultPolicy")).collect()
        };
        let ids = [bound("reference", &references), bound("component", &[own.to_owned()]), bound("composite", &[])];
        ids.concat().into_iter().flat_map(|id| self.recoveries_of(id)).collect()
    }

    fn recoveries_of(&self, id: &str) -> Vec<Recovery> {
        let recovery = |fault, is_tested, outcomes| Recovery { policy: id.to_owned(), fault, is_tested, outcomes };
        let mut policies = self.definitions.iter().flat_map(|file| policies_in(file.root()));
        let Some(policy) = policies.find(|policy| policy.value("id") == Some(id)) else {
            return Vec::from_iter((!self.unread.is_empty()).then(|| recovery(None, true, vec![LastResort::Unknown])));
        };
        let conditions = entries(policy).flat_map(|entry| entry.all("condition").map(move |it| (entry, it)));
        let recoveries = conditions.map(|(entry, condition)| {
            recovery(fault_of(entry), is_tested(condition), outcomes(policy, action_of(condition).unwrap_or_default()))
        });
        recoveries.collect()
    }

    fn read(&mut self, composite: &Document, property: &str, usual: &str, locator: &Locator<'_>) -> Vec<Arc<Document>> {
        let (root, name) = (composite.root(), format!("oracle.composite.{property}"));
        let stated = root.all("property").filter(|it| it.value("name") == Some(&name));
        let mut locations: Vec<_> = stated.map(|it| (it.id(), it.own_text().trim().to_owned())).collect();
        locations.retain(|(_, location)| !location.is_empty());
        if locations.is_empty() && locator.library.loader.file(&composite.path.with_file_name(usual)).is_some() {
            locations.push((root.id(), usual.to_owned()));
        }
        let mut files = Vec::new();
        for (node, location) in locations {
            let (expected_at, cause) = match locator.locate(&composite.path, &location) {
                Err(unresolved) => (Some(unresolved.expected_at), unresolved.cause),
                Ok(located) => match locator.library.descriptor(located.file()) {
                    Some(Err(error)) => (None, error.cause),
                    read => {
                        files.extend(read.into_iter().flatten());
                        continue;
                    }
                },
            };
            self.unread.push(Unread { node, location, expected_at, cause });
        }
        files
    }
}

impl Recovery {
    /// The recoveries that may be tried for this fault, in order. `fault` is None for one that no recovery names.
    pub fn tried<'r>(all: &'r [Recovery], fault: Option<&QName>) -> Vec<&'r Recovery> {
        let mut tried: Vec<_> = all.iter().filter(|it| it.fault.is_none() || it.fault.as_ref() == fault).collect();
        tried.truncate(tried.iter().position(|it| !it.is_tested).map_or(usize::MAX, |last| last + 1));
        tried
    }

    /// Whether some condition always takes such a fault, and none passes it on to the handlers.
    pub fn hold_back(all: &[Recovery], fault: Option<&QName>) -> bool {
        let tried = Recovery::tried(all, fault);
        let mut outcomes = tried.iter().flat_map(|it| &it.outcomes);
        tried.last().is_some_and(|it| !it.is_tested)
            && !outcomes.any(|it| matches!(it, LastResort::Rethrow | LastResort::Unknown))
    }
}

pub fn policies_in(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    [root].into_iter().chain(root.elements()).filter(|it| it.local() == "faultPolicy")
}

pub fn entries(policy: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    policy.all("Conditions").flat_map(|list| list.all("faultName"))
}

/// The fault that a `faultName` entry names. Standard faults of any version get the 2.0 namespace, as in a process.
pub fn fault_of(entry: Node<'_>) -> Option<QName> {
    let name = entry.qname("name")?;
    let is_standard = !name.namespace.is_empty() && version_of(&name.namespace).is_some();
    Some(if is_standard { QName::new(EXECUTABLE, &name.local) } else { name })
}

pub fn is_tested(condition: Node<'_>) -> bool {
    condition.child("test").is_some_and(|test| !test.own_text().trim().is_empty())
}

pub fn action_of(condition: Node<'_>) -> Option<&str> {
    condition.child("action")?.value("ref")
}

pub fn actions(policy: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    policy.all("Actions").flat_map(|list| list.all("Action"))
}

/// The components, services or references that a binding names.
pub fn bound_names(binding: Node<'_>) -> Vec<(Node<'_>, String)> {
    binding.all("name").map(|it| (it, it.own_text().trim().to_owned())).collect()
}

fn outcomes<'a>(policy: Node<'a>, action: &'a str) -> Vec<LastResort> {
    let (mut named, mut outcomes) = (vec![action], Vec::new());
    for index in 0..MAX_ACTIONS {
        let Some(&id) = named.get(index) else { break };
        let action = actions(policy).find(|it| it.value("id") == Some(id)).and_then(|it| it.first_element_child());
        let Some(action) = action else {
            outcomes.push(LastResort::Unknown);
            continue;
        };
        let further: Vec<_> = match action.local() {
            "retry" => action.all("retryFailureAction").filter_map(|it| it.value("ref")).collect(),
            _ => action
                .all("returnValue")
                .filter_map(|it| it.value("ref"))
                .chain(action.value("defaultAction"))
                .collect(),
        };
        outcomes.extend(further.is_empty().then(|| match action.local() {
            "rethrowFault" => LastResort::Rethrow,
            "abort" => LastResort::Abort,
            "replayScope" => LastResort::Replay,
            "humanIntervention" | "retry" => LastResort::Park,
            _ => LastResort::Unknown,
        }));
        named.extend(Vec::from_iter(further.into_iter().filter(|it| !named.contains(it))));
    }
    // The actions lead to each other in a circle.
    if outcomes.is_empty() { vec![LastResort::Unknown] } else { outcomes }
}
