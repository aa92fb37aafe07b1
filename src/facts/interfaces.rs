//! The WSDL definitions of the process's operations, the names of its faults, and its fault policies.

use super::inputs::Inputs;
use crate::model::policies::{LastResort, Recovery};
use crate::model::{Body, ChannelId, Component, Content, Definitions, Operation, Raiser, agreed};
use crate::syntax::QName;
use crate::xcfg::{Class, Construct, NodeId};

impl Inputs<'_, '_> {
    pub fn add_interfaces(&mut self) {
        if !self.wants_any(Self::ALL_INTERFACES) {
            return;
        }
        let graph = self.graph;
        for (node, step) in graph.visible().iter().filter_map(|&node| Some((node, graph.node(node).step?))) {
            step.event.iter().for_each(|event| self.event(node, &event.to_string()));
            step.operation.iter().for_each(|operation| self.add_operation(node, operation));
        }
        graph.constructs.iter().filter(|it| it.class == Class::Activity).for_each(|it| self.add_names_in(it));
        for (channel, id) in graph.process.channels.iter().zip((0..).map(ChannelId)) {
            if channel.is_readdressed {
                self.readdressed(id);
            }
            for fault in channel.recoveries.iter().map(|it| it.fault.as_ref()) {
                self.add_recoveries(id, &channel.recoveries, fault);
            }
        }
    }

    fn add_names_in(&mut self, construct: &Construct<'_>) {
        let (graph, start) = (self.graph, construct.start);
        match &construct.activity.body {
            Body::Throw { fault, .. } => self.fault_name(start, &fault.name.to_string()),
            Body::Call(call) if call.routine.is_none() => self.calls_subprocess(start, &call.target),
            Body::Receive(_) if construct.activity.raises.before.iter().any(|it| it.raiser == Raiser::Timeout) => {
                self.has_timeout(start);
            }
            Body::Scope(scope) if !scope.catches.is_empty() => {
                for handler in construct.children.iter().map(|&it| graph.construct(it)).filter(|it| it.kind == "catch")
                {
                    let at =
                        scope.catches.binary_search_by_key(&handler.extent.start_tag, |it| it.handler.extent.start_tag);
                    let find =
                        || scope.catches.iter().position(|it| it.handler.extent.start_tag == handler.extent.start_tag);
                    let name = at.ok().or_else(find).and_then(|it| scope.catches[it].name.as_ref());
                    name.iter().for_each(|name| self.fault_name(handler.start, &name.to_string()));
                }
            }
            _ => {}
        }
    }

    fn add_operation(&mut self, node: NodeId, operation: &Operation) {
        operation.fault.iter().for_each(|fault| self.fault_name(node, &fault.to_string()));
        let Some(port_type) = &operation.port_type else { return };
        self.operation_port_type(node, &port_type.to_string());
        if !self.wants_any(Self::OPERATION_RESPONDS..Self::OPERATION_FIELD + 1) {
            return;
        }
        let definitions = &self.graph.process.definitions;
        let found = Definitions::members(&definitions.find("portType", port_type), "operation", &operation.name);
        agreed(found.iter().map(|it| it.child("output").is_some()))
            .into_iter()
            .for_each(|it| self.operation_responds(node, it));
        for fault in found.iter().flat_map(|it| it.all("fault")) {
            self.operation_fault(node, &QName::new(&port_type.namespace, fault.name()).to_string());
        }
        for side in ["input", "output"] {
            let message = agreed(found.iter().map(|it| it.child(side)?.reference("message"))).flatten();
            message.into_iter().for_each(|message| self.add_message(node, side, message));
        }
    }

    fn add_message(&mut self, node: NodeId, side: &str, name: QName) {
        let definitions = &self.graph.process.definitions;
        let [message] = definitions.find("message", &name)[..] else { return };
        let parts: Vec<_> = message.all("part").collect();
        let content =
            |part: &Component<'_>| Some(part.reference("element").or_else(|| part.reference("type"))?.to_string());
        self.operation_body(node, side, &Vec::from_iter(parts.iter().filter_map(content)).join(" "));
        let [part] = parts[..] else { return };
        let outline =
            definitions.outline(&definitions.typings(&Content::Message { name, parts: None }, Some(part.name())));
        if !outline.is_incomplete && outline.wildcards.is_empty() {
            self.operation_closed(node, side);
        }
        outline.members.iter().for_each(|it| self.operation_field(node, side, &it.name.local, it.occurs.0 > 0));
    }

    fn add_recoveries(&mut self, link: ChannelId, all: &[Recovery], fault: Option<&QName>) {
        let name = fault.map(QName::to_string).unwrap_or_default();
        for recovery in Recovery::tried(all, fault) {
            for outcome in &recovery.outcomes {
                let outcome = match outcome {
                    LastResort::Rethrow => "rethrow",
                    LastResort::Abort => "abort",
                    LastResort::Replay => "replay",
                    LastResort::Park => "park",
                    LastResort::Unknown => "unknown",
                };
                self.recovers(link, &name, &recovery.policy, outcome);
            }
        }
        if Recovery::hold_back(all, fault) {
            self.held_back(link, &name);
        }
    }
}
