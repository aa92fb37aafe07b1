//! The operations, cases and calls of a mediator, as activities.

use super::data::Data;
use super::interfaces::{Interfaces, Side};
use crate::model::access::{Access, Purpose};
use crate::model::conversation::{Action, Channel, ChannelId, ChannelKind, Operation, Signal};
use crate::model::expression::Environment;
use crate::model::fault::Raiser;
use crate::model::ids::VarId;
use crate::model::place::Place;
use crate::model::process::{Activity, Alternative, Block, Body, Catch, Handler, Scope, Step};
use crate::model::variable::{Content, Origin};
use crate::syntax::{Element, Node};

/// The partner link on which events come and go.
const EVENTS: &str = "(events)";

pub struct Mediator<'a> {
    pub data: Data,
    pub channels: Vec<Channel>,
    interfaces: Interfaces<'a>,
    activities: u32,
    /// The operation that is being routed, and its exchange.
    served: (&'a str, Option<ChannelId>),
}

pub fn is_mediator(root: Node<'_>) -> bool {
    root.local() == "Mediator" && root.namespace().starts_with("http://xmlns.oracle.com/")
}

impl<'a> Mediator<'a> {
    pub fn new(interfaces: Interfaces<'a>) -> Self {
        Mediator { data: Data::default(), channels: Vec::new(), interfaces, activities: 0, served: ("", None) }
    }

    pub fn read(&mut self, root: Node<'a>) -> Activity {
        let process = self.activity("process", root, |this| {
            let entries = root.elements().filter(|it| matches!(it.local(), "operation" | "eventHandler"));
            let body = this.block(|this| {
                let pick = this.activity("pick", root, |this| {
                    let branches: Vec<_> = entries.map(|entry| this.entry(entry)).collect();
                    let timers = Step::new(root.span(), Vec::new());
                    if branches.is_empty() { Body::Basic(timers) } else { Body::Pick { timers, branches } }
                });
                vec![Activity { starts: true, name: None, ..pick }]
            });
            let own = (0..).map(VarId).zip(&this.data.variables).filter(|(_, it)| it.origin == Origin::Implicit);
            let (variables, start) = (own.map(|(id, _)| id).collect(), Step::new(root.span(), Vec::new()));
            Body::Scope(Box::new(Scope { variables, start, body, ..Scope::default() }))
        });
        Activity { starts: true, ..process }
    }

    fn entry(&mut self, node: Node<'a>) -> Handler {
        let (link, name, content) = match node.value("event") {
            Some(event) => (EVENTS.to_owned(), local(event), self.interfaces.event(node)),
            None => {
                let name = node.value("name").unwrap_or_default();
                (
                    self.interfaces.name_of(Side::Service).to_owned(),
                    name,
                    self.interfaces.message(Side::Service, name, "input"),
                )
            }
        };
        let has_response = if link == EVENTS { Some(false) } else { self.interfaces.has_response(Side::Service, name) };
        let exchange = self.add_channel(name, ChannelKind::Exchange { has_response });
        self.served = (name, Some(exchange));
        self.data.visible.clear();
        let mut entry = self.arrival(node, &link, name, content, Purpose::Receive);
        entry.signals.push(Signal { channel: exchange, action: Action::Open });
        self.data.visible.extend(self.data.declared("in").map(|variable| ("initial", variable)));
        let cases = node.all("switch").flat_map(|switch| switch.all("case"));
        self.handler("onMessage", node, entry, |this| cases.map(|case| this.case(case)).collect())
    }

    /// Every case whose condition holds is run, and not just the first.
    fn case(&mut self, case: Node<'a>) -> Activity {
        self.activity("if", case, |this| {
            let (condition, action) = (this.data.condition(case), case.child("action").unwrap_or(case));
            Body::If(vec![Alternative {
                extent: action.extent(),
                condition,
                body: this.block(|this| this.action(action)),
            }])
        })
    }

    /// Fills `$out`, and sends it.
    fn action(&mut self, holder: Node<'a>) -> Vec<Activity> {
        let sends = |it: &Node<'_>| matches!(it.local(), "invoke" | "raise" | "echo" | "reply" | "fault" | "callback");
        let Some(node) = holder.elements().find(sends) else { return Vec::new() };
        let (outer, served, operation) =
            (self.data.visible.len(), self.served.0, node.value("operation").unwrap_or_default());
        let reference = Side::Reference(node.value("reference").unwrap_or_default());
        let (side, operation, content) = match node.local() {
            "invoke" => (reference, operation, self.interfaces.message(reference, operation, "input")),
            "raise" => {
                (Side::Reference(EVENTS), local(node.value("event").unwrap_or_default()), self.interfaces.event(node))
            }
            "fault" => (Side::Service, served, self.interfaces.fault(Side::Service, served, node)),
            _ if !operation.is_empty() => {
                (Side::Service, operation, self.interfaces.callback(Side::Service, operation))
            }
            _ => (Side::Service, served, self.interfaces.message(Side::Service, served, "output")),
        };
        let out = self.data.declare("out", node, content);
        let filler = holder.child("transform").or(holder.child("assign")).unwrap_or(holder);
        let mut activities = vec![self.activity("assign", filler, |this| Body::Assign(this.data.filling(holder)))];
        let link = self.interfaces.name_of(side).to_owned();
        let mut step = self.step(node, &link, operation, Access::new(Place::whole(out), Purpose::Send));
        activities.push(match node.local() {
            "invoke" => self.activity("scope", node, |this| this.call(node, side, operation, step)),
            _ if node.local() == "raise" || node.has_attribute("operation") => {
                self.activity("invoke", node, |_| Body::Invoke { request: step, response: None })
            }
            _ => {
                step.signals.extend(self.served.1.map(|channel| Signal { channel, action: Action::Close }));
                self.activity("reply", node, |_| Body::Basic(step))
            }
        });
        self.data.visible.truncate(outer);
        activities
    }

    /// An invoke, in a scope with the routes for its reply, callbacks and faults.
    fn call(&mut self, node: Node<'a>, side: Side<'a>, operation: &'a str, request: Step) -> Body {
        let link = self.interfaces.name_of(side).to_owned();
        let body = self.block(|this| {
            let (reply, content) = (node.child("onReply"), this.interfaces.message(side, operation, "output"));
            let arrival = reply.map(|_| this.arrival(node, &link, operation, content, Purpose::Response));
            let response = arrival.map(|step| Box::new(Step { operation: None, ..step }));
            let mut activities = vec![this.activity("invoke", node, |_| Body::Invoke { request, response })];
            activities.extend(reply.into_iter().flat_map(|reply| this.action(reply)));
            for callback in node.all("onCallback") {
                let name = callback.value("operation").unwrap_or_default();
                let step = this.arrival(callback, &link, name, this.interfaces.callback(side, name), Purpose::Receive);
                activities.push(this.activity("receive", callback, |_| Body::Receive(step)));
                activities.extend(this.action(callback));
            }
            activities
        });
        let catch = |fault: Node<'a>| {
            let arrival =
                self.arrival(fault, &link, operation, self.interfaces.fault(side, operation, fault), Purpose::Catch);
            let (name, entry) = (fault.qname("name"), Step { operation: None, ..arrival });
            let handler = self
                .handler(if name.is_some() { "catch" } else { "catchAll" }, fault, entry, |this| this.action(fault));
            Catch { name, data: None, raiser: Raiser::Application, is_legacy: false, handler }
        };
        let (catches, start) = (node.all("onFault").map(catch).collect(), Step::new(node.span(), Vec::new()));
        Body::Scope(Box::new(Scope { catches, start, body, ..Scope::default() }))
    }

    /// The step that puts a message in a new `$in`.
    fn arrival(&mut self, node: Node<'a>, link: &str, operation: &str, content: Content, purpose: Purpose) -> Step {
        let variable = self.data.declare("in", node, content);
        self.step(node, link, operation, Access::new(Place::whole(variable), purpose))
    }

    fn step(&mut self, node: Node<'a>, link: &str, operation: &str, access: Access) -> Step {
        let known = self.channels.iter().position(|it| it.kind == ChannelKind::PartnerLink && it.name == link);
        let partner_link =
            known.map_or_else(|| self.add_channel(link, ChannelKind::PartnerLink), |it| ChannelId(it as u32));
        let is_callback = matches!(node.local(), "onCallback" | "callback" | "echo") && node.has_attribute("operation");
        let side = if link == self.interfaces.name_of(Side::Service) { Side::Service } else { Side::Reference(link) };
        let port_type = self.interfaces.port_type(side, is_callback).cloned().map(Box::new);
        let fault = node.qname("name").filter(|_| node.local() == "fault").map(Box::new);
        Step {
            operation: Some(Box::new(Operation { partner_link, name: operation.to_owned(), port_type, fault })),
            event: node.qname("event").map(Box::new),
            ..Step::new(node.span(), vec![access])
        }
    }

    fn add_channel(&mut self, name: &str, kind: ChannelKind) -> ChannelId {
        self.channels.push(Channel::new(name, kind, None));
        ChannelId(self.channels.len() as u32 - 1)
    }

    fn handler(
        &mut self,
        kind: &'static str,
        node: Node<'a>,
        entry: Step,
        body: impl FnOnce(&mut Self) -> Vec<Activity>,
    ) -> Handler {
        Handler { kind, extent: node.extent(), variables: Vec::new(), entry, body: self.block(body) }
    }

    fn block(&mut self, read: impl FnOnce(&mut Self) -> Vec<Activity>) -> Block {
        let first = self.activities;
        Block { activities: read(self), numbers: first..self.activities }
    }

    fn activity(&mut self, kind: &'static str, node: Node<'a>, read: impl FnOnce(&mut Self) -> Body) -> Activity {
        let number = self.activities;
        self.activities += 1;
        let body = read(self);
        Activity::bare(kind, node, number..self.activities, body)
    }
}

fn local(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}
