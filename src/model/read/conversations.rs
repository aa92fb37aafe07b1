//! Turns partner links, message exchanges and correlation sets into channels, and pairs requests with replies.

use rustc_hash::FxHashSet;

use super::reader::{Conversations, Owner, Reader};
use crate::model::conversation::{Action, Channel, ChannelId, ChannelKind, Operation, Signal};
use crate::model::elements;
use crate::model::expression::Walker;
use crate::model::names::{CORRELATION_SET, Declaration, MESSAGE_EXCHANGE, PARTNER_LINK};
use crate::model::namespaces::{BPELX, OPAQUE};
use crate::model::place::Place;
use crate::model::process::Step;
use crate::model::variable::Content;
use crate::syntax::{Element, Node};

impl Conversations<'_> {
    fn add(&mut self, name: &str, kind: ChannelKind, element: Option<roxmltree::NodeId>, depth: usize) -> ChannelId {
        let id = ChannelId(self.channels.all.len() as u32);
        self.channels.all.push(Channel::new(name, kind, element));
        self.open[depth].channels.push(id);
        id
    }

    /// How many open constructs lie around the one that holds a declaration.
    fn depth_of(&self, declaration: &Declaration) -> usize {
        self.open.iter().rposition(|owner| owner.node == declaration.holder).unwrap_or_default()
    }

    fn partner_link(&mut self, name: &str, declaration: Option<&Declaration>) -> ChannelId {
        let declared = declaration.and_then(|it| self.channels.declared.get(&it.element));
        declared.or(self.channels.undeclared.get(name)).copied().unwrap_or_else(|| {
            let invented = self.add(name, ChannelKind::PartnerLink, None, 0);
            self.channels.undeclared.insert(name.to_owned(), invented);
            invented
        })
    }

    fn signal(&mut self, channel: ChannelId, action: Action) -> Signal {
        self.channels.all[channel.0 as usize].is_shared |= self.is_detached;
        Signal { channel, action }
    }
}

impl<'a> Reader<'a> {
    /// Enters a construct and creates the channels that it declares. `instances` says whether several instances of it
    /// can run at once.
    pub(super) fn open_channels(&mut self, node: Node<'a>, instances: bool) {
        let defaults = if instances { self.default_exchanges(node) } else { Default::default() };
        let (depth, all) = (self.conversations.open.len(), &mut self.conversations);
        all.open.push(Owner { node: node.id(), channels: Vec::new(), defaults });
        for (sort, kind) in [(PARTNER_LINK, ChannelKind::PartnerLink), (CORRELATION_SET, ChannelKind::CorrelationSet)] {
            for declaration in self.names.held_by(node.id(), sort) {
                let id = all.add(&declaration.name, kind, Some(declaration.element), depth);
                all.channels.declared.insert(declaration.element, id);
            }
        }
    }

    /// Leaves the innermost construct, and returns the signals that reset its channels when it starts.
    pub(super) fn close_channels(&mut self) -> Vec<Signal> {
        let channels = self.conversations.open.pop().into_iter().flat_map(|owner| owner.channels);
        channels.map(|channel| Signal { channel, action: Action::Reset }).collect()
    }

    /// The operations whose requests stay inside an event handler or a parallel forEach.
    fn default_exchanges(&self, node: Node<'a>) -> FxHashSet<(&'a str, &'a str)> {
        let operations = |kinds: &[&str]| -> FxHashSet<_> {
            let elements = node.descendants().filter(|it| it.is_element() && kinds.contains(&it.local()));
            elements.filter_map(|it| elements::attribute(it, "partnerLink").zip(it.value("operation"))).collect()
        };
        let received = operations(&["receive", "onMessage", "onEvent"]);
        if self.assumptions.confines_requests { received } else { &received & &operations(&["reply"]) }
    }

    /// Notes the operation of a step, and that it opens or closes a request, if it does.
    pub(super) fn converse(&mut self, node: Node<'a>, action: Option<Action>, step: &mut Step) {
        step.event = node.attribute((BPELX, "eventName")).map(|name| Box::new(node.resolve(name.trim())));
        let (Some(link), Some(operation)) = (elements::attribute(node, "partnerLink"), node.value("operation")) else {
            return;
        };
        if link == OPAQUE || operation == OPAQUE {
            return;
        }
        let (all, declaration) = (&mut self.conversations, self.names.find(node, PARTNER_LINK, link));
        let partner_link = all.partner_link(link, declaration);
        let declared = declaration.and_then(|it| node.document().get_node(it.element));
        let [port_type, fault] =
            [self.definitions.port_type_name(node, declared), node.qname("faultName")].map(|it| it.map(Box::new));
        step.operation = Some(Box::new(Operation { partner_link, name: operation.to_owned(), port_type, fault }));
        let Some(action) = action else { return };

        let exchange = node.value("messageExchange").and_then(|name| self.names.find(node, MESSAGE_EXCHANGE, name));
        let (declarer, depth) = match exchange {
            Some(exchange) => (Some(exchange.element), all.depth_of(exchange)),
            None => (all.open.iter().rposition(|owner| owner.defaults.contains(&(link, operation))))
                .map_or((None, 0), |depth| (Some(all.open[depth].node), depth)),
        };
        let key = (partner_link, operation, declarer);
        let channel = all.exchanges.get(&key).copied().unwrap_or_else(|| {
            let kind = ChannelKind::Exchange { has_response: self.definitions.has_response(node, declared) };
            let depth = depth.max(declaration.map_or(0, |it| all.depth_of(it)));
            all.add(operation, kind, exchange.map(|it| it.element), depth)
        });
        all.exchanges.insert(key, channel);
        step.signals.push(all.signal(channel, action));
    }

    /// Adds the correlations of an activity to `step`, or to `response` if their pattern is for the response.
    pub(super) fn correlate(&mut self, node: Node<'a>, step: &mut Step, mut response: Option<&mut Step>) {
        for correlation in elements::listed(node, "correlations", "correlation") {
            let declaration = correlation.value("set").and_then(|name| self.names.find(node, CORRELATION_SET, name));
            let Some(&set) = declaration.and_then(|it| self.conversations.channels.declared.get(&it.element)) else {
                continue;
            };
            let action = match elements::attribute(correlation, "initiate") {
                Some("yes") => Action::Initiate,
                Some("join" | "rendezvous" | OPAQUE) => Action::Join,
                _ => Action::Match,
            };
            let is_for_response = matches!(correlation.value("pattern"), Some("response" | "in"));
            let is_outbound = matches!(node.local(), "invoke" | "reply");
            if action == Action::Match && is_outbound && self.assumptions.ignores_outbound_match {
                continue;
            }
            let step = response.as_deref_mut().filter(|_| is_for_response).unwrap_or(step);
            if step.signals.iter().all(|signal| signal.channel != set) {
                step.signals.push(self.conversations.signal(set, action));
            }
            let holders = if is_for_response { &["outputVariable"][..] } else { &["variable", "inputVariable"] };
            let variable = holders.iter().find_map(|holder| elements::attribute(node, holder));
            let set = declaration.and_then(|it| node.document().get_node(it.element));
            step.correlated.extend(variable.zip(set).into_iter().flat_map(|(it, set)| self.properties(node, it, set)));
        }
    }

    /// Where the aliases of a correlation set's properties point, in a variable of the activity.
    fn properties(&mut self, activity: Node<'a>, variable: &str, set: Node<'a>) -> Vec<Place> {
        let content = self.variable_at(activity, variable).map(|it| self.content_of(it));
        let Some(Content::Message { name, .. } | Content::Element(name)) = content else { return Vec::new() };
        let properties = set.value("properties").unwrap_or_default().split_whitespace();
        let aliases: Vec<_> = properties.filter_map(|it| self.definitions.alias(&set.resolve(it), name)).collect();
        aliases.into_iter().map(|alias| Walker::new(&mut self.at(activity)).aliased(variable, alias)).collect()
    }
}

/// Marks the partner links that a copy gives an endpoint, or that an invoke sends to an address of its own.
pub fn mark_readdressed(root: Node<'_>, channels: &mut [Channel]) {
    let link = |node| match Node::tag_name(&node).name() {
        "to" => elements::attribute(node, "partnerLink"),
        "toProperty" | "inputProperty" if node.value("name") == Some("endpointURI") => {
            node.ancestors().find_map(|it| it.value("partnerLink"))
        }
        _ => None,
    };
    let links: FxHashSet<_> = root.descendants().filter_map(link).collect();
    for channel in channels.iter_mut().filter(|it| it.kind == ChannelKind::PartnerLink) {
        channel.is_readdressed = links.contains(channel.name.as_str());
    }
}
