//! Scopes and their handlers.

use super::dialects::oracle;
use super::reader::{Closed, Reader};
use crate::model::elements;
use crate::model::ids::VarId;
use crate::model::names::VARIABLE;
use crate::model::process::{Block, Body, EventHandler, Handler, Scope, Step};
use crate::model::variable::{Content, Origin};
use crate::syntax::{Element, Node};

impl<'a> Reader<'a> {
    pub(super) fn scope(&mut self, node: Node<'a>) -> Scope {
        let inherited = self.progress.exits_on_standard_fault;
        let own = node.flag("exitOnStandardFault").filter(|_| !self.assumptions.ignores_exit_on_standard_fault);
        self.progress.exits_on_standard_fault = own.unwrap_or(inherited);
        self.open_channels(node, false);
        let (variables, mut initialisers) = self.declarations(node);
        let accesses = self.extension_accesses(node);
        initialisers.extend(Some(self.step(node.span(), accesses)).filter(|step| !step.accesses.is_empty()));
        let body = self.block(node);
        let mut scope = Scope {
            variables,
            initialisers,
            isolated: node.is_set("isolated") || elements::attribute(node, "variableAccessSerializable") == Some("yes"),
            subprocesses: oracle::subprocess::inline(self, node),
            ..self.handlers_around(node, body)
        };
        scope.start.signals = self.close_channels();
        self.progress.exits_on_standard_fault = inherited;
        scope
    }

    pub(super) fn has_inline_handlers(&self, invoke: Node<'a>) -> bool {
        ["catch", "catchAll", "faultHandlers", "compensationHandler"]
            .iter()
            .any(|name| elements::child(invoke, name).is_some())
    }

    /// An invoke with handlers of its own is a scope around a plain invoke.
    pub(super) fn invoke_in_scope(&mut self, node: Node<'a>) -> Body {
        let (number, call) = (self.take_number(), self.invoke(node));
        let invoke = self.bare_activity("invoke", node, number, call);
        let body = Block { numbers: invoke.numbers.clone(), activities: vec![invoke] };
        Body::Scope(Box::new(self.handlers_around(node, body)))
    }

    fn handlers_around(&mut self, node: Node<'a>, body: Block) -> Scope {
        let events =
            ["onEvent", "onMessage", "onAlarm"].map(|name| elements::listed(node, "eventHandlers", name)).concat();
        let catches = ["catch", "catchAll"].map(|name| elements::listed(node, "faultHandlers", name)).concat();
        let mut plain = |kind, construct, closed| {
            let handler = elements::child(node, kind)?;
            Some(
                self.closed_to_links(construct, closed, |reader| reader.handler(kind, handler, |_| Default::default())),
            )
        };
        Scope {
            compensation: plain("compensationHandler", "compensation handler", Closed::BothWays),
            termination: plain("terminationHandler", "termination handler", Closed::Inward),
            events: events.into_iter().map(|event| self.event_handler(event)).collect(),
            catches: catches.into_iter().map(|catch| self.catch(catch)).collect(),
            exits_on_standard_fault: self.progress.exits_on_standard_fault,
            start: Step::new(node.span(), Vec::new()),
            body,
            ..Scope::default()
        }
    }

    /// Reads a handler. `entry` declares the handler's own variables, and returns them with the step that writes them.
    pub(super) fn handler(
        &mut self,
        kind: &'static str,
        node: Node<'a>,
        entry: impl FnOnce(&mut Self) -> (Vec<VarId>, Step),
    ) -> Handler {
        let (variables, entry) = entry(self);
        let body = self.block(node);
        Handler { kind, extent: node.extent(), variables, entry: Step { span: node.span(), ..entry }, body }
    }

    fn event_handler(&mut self, node: Node<'a>) -> EventHandler {
        let is_alarm = node.local() == "onAlarm";
        let timers = is_alarm.then(|| self.timers(node)).into_iter().collect();
        let handler = self.closed_to_links("event handler", Closed::BothWays, |reader| match is_alarm {
            true => reader.handler("onAlarm", node, |_| Default::default()),
            false => {
                reader.open_channels(node, true);
                let mut handler =
                    reader.handler("onEvent", node, |reader| (reader.event_variables(node), reader.inbound(node)));
                handler.entry.signals.extend(reader.close_channels());
                handler
            }
        });
        EventHandler { timers, repeats: !is_alarm || self.written(node, "repeatEvery").is_some(), handler }
    }

    fn event_variables(&mut self, node: Node<'a>) -> Vec<VarId> {
        let whole = elements::attribute(node, "variable")
            .map(|name| (node, name, self.content(node, "messageType", "element")));
        let parts = elements::listed(node, "fromParts", "fromPart").into_iter();
        let parts = parts.filter_map(|part| Some((part, part.value("toVariable")?, Content::Unknown)));
        let typed = |it: Node<'a>| Some((it, it.value("variable")?, self.content(it, "messageType", "element")));
        let parameters = elements::event_parameters(node).filter_map(typed);
        let names: Vec<_> = whole.into_iter().chain(parts).chain(parameters).collect();
        names.into_iter().filter_map(|(it, name, content)| self.handler_variable(node, it, name, content)).collect()
    }

    /// Declares the variable that a handler writes. None if that is a variable of an enclosing scope.
    pub(super) fn handler_variable(
        &mut self,
        handler: Node<'a>,
        node: Node<'a>,
        name: &str,
        content: Content,
    ) -> Option<VarId> {
        let is_new = self.names.held_by(handler.id(), VARIABLE).any(|declaration| declaration.element == node.id());
        is_new.then(|| self.declare(node, name, Origin::Implicit, content))
    }
}
