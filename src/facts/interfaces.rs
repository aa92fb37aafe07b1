//! The WSDL definitions of the process's operations, the names of its faults, and its fault policies.

use rustc_hash::FxHashMap;

use super::inputs::Inputs;
use crate::model::policies::{LastResort, Recovery};
use crate::model::{Body, ChannelId, Component, Content, Definitions, Operation, Outline, Raiser, agreed};
use crate::syntax::{QName, Symbol};
use crate::xcfg::{Class, Construct, NodeId};

/// What a message holds. Only one of a single part can have fields, or be closed.
struct MessageBody {
    /// The elements or types of its parts.
    contents: String,
    is_closed: bool,
    /// Each with whether it is required.
    fields: Vec<(Symbol, bool)>,
}

/// By the name of the message, since most operations are called several times.
type Bodies = FxHashMap<QName, Option<MessageBody>>;

impl MessageBody {
    /// None unless the message has exactly one definition.
    fn of(name: QName, definitions: &Definitions) -> Option<Self> {
        let [message] = definitions.find("message", &name)[..] else { return None };
        let parts: Vec<_> = message.all("part").collect();
        let content = |part: &Component<'_>| Some(part.named_element().or_else(|| part.named_type())?.to_string());
        let contents = Vec::from_iter(parts.iter().filter_map(content)).join(" ");
        let [part] = parts[..] else { return Some(MessageBody { contents, is_closed: false, fields: Vec::new() }) };
        let typings = definitions.typings(&Content::Message { name, parts: None }, Some(part.name()));
        let Outline { members, wildcards, is_incomplete } = definitions.outline(&typings);
        let fields = members.iter().map(|it| (it.name.local, it.occurs.0 > 0)).collect();
        Some(MessageBody { contents, is_closed: !is_incomplete && wildcards.is_empty(), fields })
    }
}

impl Inputs<'_, '_> {
    pub fn add_interfaces(&mut self) {
        if !self.wants_any(Self::ALL_INTERFACES) {
            return;
        }
        let (graph, mut bodies) = (self.graph, Bodies::default());
        for (node, step) in graph.visible().iter().filter_map(|&node| Some((node, graph.node(node).step?))) {
            step.event.iter().for_each(|event| self.event(node, &event.to_string()));
            step.operation.iter().for_each(|operation| self.add_operation(node, operation, &mut bodies));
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

    fn add_operation(&mut self, node: NodeId, operation: &Operation, bodies: &mut Bodies) {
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
            let body = message.map(|name| &*bodies.entry(name).or_insert_with(|| MessageBody::of(name, definitions)));
            body.into_iter().flatten().for_each(|body| self.add_body(node, side, body));
        }
    }

    fn add_body(&mut self, node: NodeId, side: &str, body: &MessageBody) {
        self.operation_body(node, side, &body.contents);
        if body.is_closed {
            self.operation_closed(node, side);
        }
        body.fields.iter().for_each(|(name, is_required)| self.operation_field(node, side, name, *is_required));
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
