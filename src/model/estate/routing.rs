//! What one file of Service Bus does with a message: where it goes for each operation, and whether it is changed.
//!
//! A pipeline can derive from a template. It then holds only overrides, each of which names an element of the template
//! by its id. An override of an action replaces that action's settings, and leaves the actions inside it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::namespaces::XSI;
use crate::syntax::{Element, Node};

pub struct Routing<'d> {
    root: Node<'d>,
    template: Option<Node<'d>>,
    /// The elements of the template, by id.
    anchors: FxHashMap<&'d str, Node<'d>>,
    /// The ids of the template's actions that are overridden.
    replaced: FxHashSet<&'d str>,
    /// The elements that run a request or a response pipeline by its name.
    pipeline_uses: Vec<Node<'d>>,
}

/// An element that passes a message on.
pub struct Sending<'d> {
    pub node: Node<'d>,
    /// Whether the node lies in the template.
    pub is_inherited: bool,
    /// The target's path without an extension, and its type, such as `ref:ProxyRef`.
    pub reference: &'d str,
    pub reference_type: &'d str,
}

/// The element that names the template of a pipeline, with the template's path without its extension.
pub fn template_of<'d>(root: Node<'d>) -> Option<(Node<'d>, &'d str)> {
    let node = root.child("template")?;
    Some((node, node.value("ref")?))
}

impl<'d> Routing<'d> {
    pub fn new(root: Node<'d>, template: Option<Node<'d>>) -> Self {
        let inherited = || template.into_iter().flat_map(|it| it.descendants());
        let overrides = root.descendants().filter(|it| it.local() == "action-override");
        let is_use = |it: &Node<'_>| matches!(it.local(), "request" | "response");
        Routing {
            root,
            template,
            anchors: inherited().filter_map(|it| Some((id_of(it)?, it))).collect(),
            replaced: overrides.take_while(|_| template.is_some()).filter_map(|it| it.value("id")).collect(),
            pipeline_uses: root.descendants().chain(inherited()).filter(is_use).collect(),
        }
    }

    pub fn sendings(&self) -> impl Iterator<Item = Sending<'d>> {
        self.in_force(|it| matches!(it.local(), "service" | "invoke")).filter_map(|(node, is_inherited)| {
            let (reference, reference_type) = (node.value("ref")?, node.attribute((XSI, "type"))?);
            Some(Sending { node, is_inherited, reference, reference_type })
        })
    }

    /// A template that cannot be read may do anything.
    pub fn may_change_the_body(&self) -> bool {
        let is_edit = |it: Node<'_>| {
            matches!(it.local(), "assign" | "replace" | "insert" | "delete" | "rename" | "mflTransform")
                && it.value("varName") == Some("body")
        };
        let is_for_faults = |it: Node<'_>| it.local() == "pipeline" && it.value("type") == Some("error");
        (self.template.is_none() && template_of(self.root).is_some())
            || self.in_force(is_edit).any(|(edit, _)| !self.around(edit).any(is_for_faults))
    }

    /// The operations for which an action runs. One in a pipeline runs for those of each node that uses the pipeline.
    pub fn operations_at(&self, action: Node<'d>) -> Vec<Option<String>> {
        let pipeline = self.around(action).find(|it| it.local() == "pipeline").and_then(|it| it.value("name"));
        let users = self.pipeline_uses.iter().filter(|it| pipeline.is_some() && it.text().map(str::trim) == pipeline);
        let operations: Vec<_> = users.map(|&user| self.operation_at(user)).collect();
        if operations.is_empty() { vec![self.operation_at(action)] } else { operations }
    }

    /// The operation whose branch holds the node, which is empty for the default branch.
    fn operation_at(&self, node: Node<'d>) -> Option<String> {
        let is_by_operation = |branch: &Node<'d>| {
            let mut choices = self.around(*branch).filter(|it| it.local().ends_with("branch-node"));
            choices.find_map(|it| it.value("type")) == Some("operation")
        };
        let mut branches = self.around(node).filter(|it| matches!(it.local(), "branch" | "default-branch"));
        Some(branches.find(is_by_operation)?.value("name").unwrap_or_default().to_owned())
    }

    /// The wanted elements that are neither disabled nor overridden, each with whether it lies in the template.
    fn in_force(&self, is_wanted: impl Fn(Node<'d>) -> bool + Copy) -> impl Iterator<Item = (Node<'d>, bool)> {
        let wanted = move |root: Node<'d>| root.descendants().filter(move |it| is_wanted(*it));
        let is_kept = |it: &Node<'d>| it.ancestors().find_map(id_of).is_none_or(|id| !self.replaced.contains(id));
        let inherited = self.template.into_iter().flat_map(wanted).filter(is_kept);
        let is_disabled = |it: Node<'_>| it.child("disabled").is_some_and(|flag| flag.own_text().trim() == "true");
        let all = wanted(self.root).map(|it| (it, false)).chain(inherited.map(|it| (it, true)));
        all.filter(move |(node, _)| !self.around(*node).any(is_disabled))
    }

    /// The node and its ancestors. Those of an override go on in the template, from the element that it overrides.
    fn around(&self, node: Node<'d>) -> impl Iterator<Item = Node<'d>> {
        let mut overrides = node.ancestors().filter(|it| it.local().ends_with("-override"));
        let anchor = self.template.and_then(|_| self.anchors.get(overrides.next()?.value("id")?));
        node.ancestors().chain(anchor.into_iter().flat_map(|it| it.ancestors()))
    }
}

impl Sending<'_> {
    /// Whether a new message is sent. A publish action is named `route` too, and only its namespace differs.
    pub fn is_new_message(&self) -> bool {
        let is_route = |action: Node<'_>| action.local() == "route" && !action.namespace().contains("/publish/");
        self.node.local() == "service" && !self.node.parent_element().is_some_and(is_route)
    }

    /// The operation that is sent, if it is stated.
    pub fn operation(&self) -> Option<String> {
        let stated = self.node.parent_element()?.child("operation").map(|it| it.own_text().trim().to_owned());
        let of_split_join = || Some(self.node.ancestors().find_map(|it| it.value("operation"))?.to_owned());
        stated.or_else(of_split_join).filter(|it| !it.is_empty())
    }
}

/// An action has its id in a child, and the other elements in an attribute.
fn id_of<'d>(node: Node<'d>) -> Option<&'d str> {
    node.value("id").or_else(|| Some(node.child("id")?.text()?.trim()))
}
