//! Activities, their nesting, edges and branches.

use super::inputs::{Branch, Inputs};
use crate::model::{Body, Formula, skeleton};
use crate::xcfg::{Class, Construct, EdgeKind, NodeId, Role};

impl Inputs<'_, '_> {
    pub fn add_structure(&mut self) {
        let graph = self.graph;
        self.profile(graph.process.profile.name());
        if graph.process.is_legacy {
            self.legacy();
        }
        if graph.process.leniency.tests_booleans_by_value {
            self.tests_booleans_by_value();
        }
        if self.wants(Self::PROCESS_SHAPE) {
            let skeleton = format!("{:016x}", skeleton(graph.process.root_element()));
            self.process_shape(graph.constructs[0].start, graph.process.root.inner_numbers().len() as u32, &skeleton);
        }
        graph.visible().iter().for_each(|&node| self.add_node(node));
        graph.constructs.iter().for_each(|construct| self.add_construct(construct));
        for edge in graph.visible_edges() {
            if edge.kind == EdgeKind::Weak {
                self.weak_edge(edge.from, edge.to);
            } else {
                self.edge(edge.from, edge.to);
                self.edge_kind(edge.from, edge.to, edge.kind.name());
            }
        }
    }

    fn add_construct(&mut self, construct: &Construct<'_>) {
        let (graph, start) = (self.graph, construct.start);
        let last = &graph.owner(construct.end).activity.body;
        let stops = matches!(last, Body::Throw { .. } | Body::Rethrow | Body::Exit | Body::Replay { .. });
        if !stops || graph.node(construct.end).role == Role::Resume {
            self.ends_at(start, construct.end);
        }
        construct.parent.into_iter().for_each(|parent| self.parent(start, graph.construct(parent).start));
        if construct.implicit {
            self.implicit(start);
        }
        if construct.isolated {
            self.isolated(start);
        }
        if construct.class != Class::Activity {
            return;
        }
        self.element(start, &construct.activity.element);
        match construct.activity.join.as_ref().map(|join| &join.condition) {
            Some(Formula::And(..)) => self.join_operator(start, "and"),
            Some(Formula::Or(..)) => self.join_operator(start, "or"),
            Some(Formula::Not(_)) => self.join_operator(start, "not"),
            _ => {}
        }
        if construct.activity.starts && matches!(construct.kind, "receive" | "pick") {
            self.creates_instance(start);
        }
        if construct.activity.skip.as_ref().is_some_and(|condition| !condition.formula.can_be(false)) {
            self.switched_off(start);
        }
        if let Body::ForEach(for_each) = &construct.activity.body {
            let number = |count: u64| i64::try_from(count).unwrap_or(i64::MAX);
            for_each.passes.into_iter().for_each(|count| self.pass_count(start, number(count)));
            for_each.needed.into_iter().for_each(|count| self.passes_needed(start, number(count)));
        }
        if matches!(construct.kind, "if" | "pick" | "flow") {
            self.add_branches(construct);
        }
    }

    fn add_node(&mut self, id: NodeId) {
        let (node, owner) = (self.graph.node(id), self.graph.owner(id));
        self.role(id, self.graph.role_name(id));
        self.step_of(id, owner.start);
        if !node.role.is_step() {
            return;
        }
        self.activity(id, owner.kind);
        for timer in node.step.iter().flat_map(|step| &step.timers) {
            self.timer(id, timer.clause, &timer.written, timer.valid_as.unwrap_or_default());
        }
        if owner.class == Class::Branch && node.role == Role::Start {
            self.activity(id, owner.activity.kind);
        }
        if let Some(name) = owner.activity.name.as_deref().filter(|_| owner.class != Class::Handler) {
            self.name(id, name);
        }
    }

    fn add_branches(&mut self, choice: &Construct<'_>) {
        let (graph, children) = (self.graph, &choice.children);
        let (Some(first), Some(last)) = (children.first(), children.last()) else { return };
        self.first_branch(choice.start, Branch(first.0));
        self.last_branch(choice.start, Branch(last.0));
        children.windows(2).for_each(|pair| self.next_branch(Branch(pair[0].0), Branch(pair[1].0)));
        for &child in children {
            // An activity with links is entered at its join, and left where its skip path rejoins.
            let (nodes, branch) = (graph.within(child), Branch(child.0));
            let resume = nodes.last().filter(|&&last| graph.node(last).role == Role::Resume);
            self.branch_start(nodes[0], branch);
            self.branch_end(resume.copied().unwrap_or(graph.construct(child).end), branch);
            if choice.kind != "flow" && self.wants(Inputs::CHOICE_BRANCH) {
                nodes.iter().for_each(|&node| self.choice_branch(choice.start, branch, node));
            }
        }
    }
}
