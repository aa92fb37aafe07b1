//! Variables, and the reads and writes of each node.

use super::inputs::{Access, Inputs};
use super::paths::Paths;
use crate::model::{self, Body, Call, Certainty, Content, Manner, Origin, Purpose, Value, VarId};
use crate::xcfg::NodeId;

impl Inputs<'_, '_> {
    pub fn add_variables(&mut self, paths: &Paths) {
        let graph = self.graph;
        for (variable, id) in graph.process.variables.iter().zip((0..).map(VarId)) {
            self.variable_name(id, &variable.name);
            self.variable_origin(id, origin_name(variable.origin));
            if graph.process.sensors.variables.contains(&variable.name) {
                self.sensed(id);
            }
            paths.parts(id).iter().for_each(|&part| self.message_part(id, part));
            match &variable.content {
                Content::Message { name, .. } => self.variable_type(id, "message", &name.to_string()),
                Content::Element(name) => self.variable_type(id, "element", &name.to_string()),
                Content::Type(name) => self.variable_type(id, "type", &name.to_string()),
                Content::Unknown => {}
            }
            match &variable.content {
                Content::Message { parts: None, .. } => self.undefined_message(id),
                Content::Message { parts: Some(parts), .. } if parts.is_empty() => self.empty_message(id),
                _ => {}
            }
        }
        if graph.process.sensors.is_incomplete {
            self.unknown_sensors();
        }
        graph.declarations.iter().for_each(|&(variable, node)| self.variable_declaration(node, variable));
    }

    /// Accesses and signals are numbered in the order of their nodes, so those of one construct are a range.
    pub fn add_accesses(&mut self, paths: &Paths) {
        let (graph, mut ids) = (self.graph, (0..).map(Access));
        let mut last_def = vec![None; graph.process.variables.len()];
        for &node in graph.visible() {
            for variable in graph.node(node).accesses().iter().filter(|it| it.is_write()).map(|it| it.place.variable) {
                let earlier = last_def[variable.0 as usize].replace(node).filter(|&earlier| earlier != node);
                earlier.into_iter().for_each(|earlier| self.next_def(earlier, variable, node));
            }
            graph.node(node).accesses().iter().zip(&mut ids).for_each(|(it, id)| self.add_access(node, it, id, paths));
            if let (Body::Call(call), Some(_)) = (&graph.owner(node).activity.body, graph.node(node).step) {
                self.add_loans(node, call, paths);
            }
            graph.node(node).correlated().iter().for_each(|place| self.correlates_on(node, paths.id(place)));
            graph.node(node).signals().iter().zip(&mut ids).for_each(|(it, id)| self.add_signal(node, it, id));
        }
    }

    fn add_access(&mut self, node: NodeId, access: &model::Access, id: Access, paths: &Paths) {
        let (path, variable) = (paths.id(&access.place), access.place.variable);
        self.access(node, path, variable);
        self.purpose(id, purpose_name(access.purpose));
        self.certainty(id, certainty_name(access.certainty));
        self.manner(id, manner_name(access.manner));
        if !access.is_write() {
            self.uses(node, variable);
            return self.read(node, path, id);
        }
        self.def(node, variable);
        self.write(node, path, id);
        match access.copy_of.as_ref().and_then(|place| paths.find(place)) {
            Some(from) if access.purpose == Purpose::Extension => self.inserts(node, from, path),
            Some(from) => self.copies(node, from, path),
            None => {}
        }
        match &access.value {
            Some(Value::Constant(text)) => {
                self.constant(id, text);
                self.literal(id);
            }
            Some(value @ (Value::Element(tree) | Value::Parsed(tree))) => {
                self.literal(id);
                paths.within(path, tree).into_iter().for_each(|below| self.gives(id, below));
                for (name, _) in tree.0.iter().filter(|it| matches!(value, Value::Parsed(_)) && !it.0.is_attribute()) {
                    self.parsed_child(id, &name.local, name.namespace.as_deref().unwrap_or("*"));
                }
            }
            Some(Value::Sum(from, amount)) if *from == access.place => self.increment(id, *amount),
            Some(Value::Mapped(call)) => self.add_map_result(*call, id, path, paths),
            Some(Value::Between(least, most)) => self.counts(id, *least, *most),
            Some(Value::Variable(from)) if access.place.segments.is_empty() => {
                self.add_whole_copy(node, *from, variable, paths)
            }
            _ => {}
        }
    }

    fn add_loans(&mut self, node: NodeId, call: &Call, paths: &Paths) {
        let process = self.graph.process;
        let (Body::Scope(root), Some(index), true) =
            (&process.root.body, call.routine, self.wants(Self::SUBPROCESS_ARGUMENT))
        else {
            return;
        };
        let routine = &root.subprocesses[index];
        let is_its =
            |it: &model::Variable| (routine.extent.start_tag.start()..routine.extent.end).contains(&it.span.start());
        for (inner, variable) in (0..).map(VarId).zip(&process.variables).filter(|(_, it)| is_its(it)) {
            let shared =
                call.step.accesses.iter().filter(|it| {
                    variable.is_borrowed && process.variable(it.place.variable).element == variable.element
                });
            let bound = call.bindings.iter().filter(|it| it.0 == variable.name && !variable.is_borrowed);
            for (place, is_returned) in shared.map(|it| (&it.place, true)).chain(bound.map(|it| (&it.1, it.2))) {
                if let Some(path) = paths.find(place) {
                    self.subprocess_argument(node, path, inner, is_returned);
                }
            }
        }
    }

    fn add_whole_copy(&mut self, node: NodeId, from: VarId, to: VarId, paths: &Paths) {
        self.copies_whole(node, from, to);
        let content = |variable| &self.graph.process.variable(variable).content;
        if content(from) == content(to) && paths.parts(to).len() > 1 {
            paths.parts(from).iter().zip(paths.parts(to)).for_each(|(&from, &to)| self.copies_part(node, from, to));
        }
    }
}

fn origin_name(origin: Origin) -> &'static str {
    match origin {
        Origin::Declared => "declared",
        Origin::Implicit => "implicit",
        Origin::External => "external",
        Origin::Undeclared => "undeclared",
    }
}

fn purpose_name(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Evaluate => "evaluate",
        Purpose::Send => "send",
        Purpose::Inspect => "inspect",
        Purpose::Copy => "copy",
        Purpose::CopyOfCall => "call",
        Purpose::Receive => "receive",
        Purpose::Response => "response",
        Purpose::Catch => "catch",
        Purpose::Counter => "counter",
        Purpose::Extension => "extension",
        Purpose::Removal => "removal",
    }
}

fn certainty_name(certainty: Certainty) -> &'static str {
    match certainty {
        Certainty::Guessed => "guessed",
        Certainty::Conditional => "conditional",
        Certainty::Sure => "sure",
    }
}

fn manner_name(manner: Manner) -> &'static str {
    match manner {
        Manner::Plain => "plain",
        Manner::Sole => "sole",
        Manner::Truth => "truth",
        Manner::Creating => "creating",
        Manner::Header => "header",
        Manner::Cast => "cast",
        Manner::Mapped => "mapped",
    }
}
