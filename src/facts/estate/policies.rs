//! Fault policies and their bindings, as they are written.

use super::inputs::{Composite, Inputs};
use crate::facts::imports::failure_name;
use crate::model::estate::Mention;
use crate::model::policies::{actions, bound_names, entries, fault_of, is_tested, policies_in};
use crate::model::project_root;
use crate::syntax::{Element, Node};

impl Inputs<'_, '_> {
    pub fn add_policies(&mut self) {
        for (composite, id) in self.estate.composites.iter().zip((0..).map(Composite)) {
            let (policies, descriptor) = (&composite.policies, &composite.place);
            for file in &policies.definitions {
                let is_shared = !file.path.starts_with(project_root(&descriptor.file.path));
                let place = Mention { file: file.clone(), ..descriptor.clone() };
                policies_in(file.root()).for_each(|policy| self.add_policy(id, policy, is_shared, &place));
            }
            for file in &policies.bindings {
                let place = Mention { file: file.clone(), ..descriptor.clone() };
                file.root().elements().for_each(|binding| self.add_policy_binding(id, binding, &place));
            }
            for unread in &policies.unread {
                let place = self.place(&descriptor.at(descriptor.file.node(unread.node)));
                self.policy_file_fails(id, &unread.location, failure_name(unread.expected_at), &unread.cause, place);
            }
        }
    }

    fn add_policy(&mut self, composite: Composite, node: Node<'_>, is_shared: bool, file: &Mention) {
        let (policy, mut position) = (self.place(&file.at(node)), 0);
        self.policy(policy, composite, node.value("id").unwrap_or_default(), is_shared);
        for node in entries(node) {
            let entry = self.place(&file.at(node));
            self.policy_entry(entry, policy, &fault_of(node).map(|it| it.to_string()).unwrap_or_default());
            for condition in node.all("condition") {
                position += 1;
                let place = self.place(&file.at(condition));
                self.policy_condition(place, entry, position, is_tested(condition));
            }
        }
        actions(node).filter_map(|it| it.value("id")).for_each(|id| self.policy_action(policy, id));
        let is_for_action = |it: &Node<'_>| it.local().ends_with("ction") || it.local() == "returnValue";
        for user in node.descendants().filter(is_for_action) {
            if let Some(id) = user.value("ref").or(user.value("defaultAction")) {
                let place = self.place(&file.at(user));
                self.policy_names_action(policy, id, place);
            }
        }
    }

    fn add_policy_binding(&mut self, composite: Composite, node: Node<'_>, file: &Mention) {
        let level = Some(node.local()).filter(|it| matches!(*it, "composite" | "component" | "service" | "reference"));
        let Some((level, id)) = level.zip(node.value("faultPolicy")) else { return };
        let mut names = bound_names(node);
        names.extend(names.is_empty().then(|| (node, String::new())));
        for (node, name) in names {
            let place = self.place(&file.at(node));
            self.policy_binding(composite, level, &name, id, place);
        }
    }
}
