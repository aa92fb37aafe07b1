//! Resolves partner links, message exchanges and correlation sets, and pairs requests with replies.

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Names;
use super::{Node, Reader, Version};
use crate::bpel::xml::Element;
use crate::bpel::{Action, Channel, ChannelId, ChannelKind, Operation, Profile, Signal, Step};

#[derive(Default)]
pub struct Conversations<'a> {
    pub channels: Vec<Channel>,
    /// Set while a subprocess is read.
    pub is_detached: bool,
    partner_links: Names<(ChannelId, Option<Node<'a>>)>,
    message_exchanges: Names<Node<'a>>,
    sets: Names<ChannelId>,
    open: Vec<Owner<'a>>,
    /// By partner link, operation, and the element that declares the message exchange.
    exchanges: FxHashMap<(ChannelId, &'a str, Option<roxmltree::NodeId>), ChannelId>,
}

/// A construct that can declare channels, and that resets them when it starts.
struct Owner<'a> {
    node: Node<'a>,
    channels: Vec<ChannelId>,
    /// The partner links and operations for which it provides the default message exchange.
    defaults: FxHashSet<(&'a str, &'a str)>,
}

impl Conversations<'_> {
    fn add(&mut self, name: &str, kind: ChannelKind, depth: usize) -> ChannelId {
        let id = ChannelId(self.channels.len() as u32);
        self.channels.push(Channel { name: name.to_owned(), kind, is_shared: false });
        self.open[depth].channels.push(id);
        id
    }

    fn signal(&mut self, channel: ChannelId, action: Action) -> Signal {
        self.channels[channel.0 as usize].is_shared |= self.is_detached;
        Signal { channel, action }
    }
}

impl<'a> Reader<'a> {
    /// Opens a scope of channels. `declarer` has the declarations, and `instances` says whether several run at once.
    pub(super) fn open_channels(&mut self, node: Node<'a>, declarer: Option<Node<'a>>, instances: bool) {
        let defaults = if instances { self.default_exchanges(node) } else { Default::default() };
        let declared = |wrapper, item| declarer.map(|it| self.listed(it, wrapper, item)).unwrap_or_default();
        let links = declared("partnerLinks", "partnerLink");
        let (exchanges, sets) =
            (declared("messageExchanges", "messageExchange"), declared("correlationSets", "correlationSet"));
        let name = |node: Node<'a>| node.value("name").unwrap_or_default();

        let all = &mut self.conversations;
        let depth = all.open.len();
        all.open.push(Owner { node, channels: Vec::new(), defaults });
        all.partner_links.open();
        all.message_exchanges.open();
        all.sets.open();
        for link in links {
            let id = all.add(name(link), ChannelKind::PartnerLink, depth);
            all.partner_links.declare(name(link), (id, Some(link)));
        }
        exchanges.into_iter().for_each(|exchange| all.message_exchanges.declare(name(exchange), exchange));
        for set in sets {
            let id = all.add(name(set), ChannelKind::CorrelationSet, depth);
            all.sets.declare(name(set), id);
        }
    }

    /// Closes that scope, and returns what its start does.
    pub(super) fn close_channels(&mut self) -> Vec<Signal> {
        let all = &mut self.conversations;
        all.partner_links.close();
        all.message_exchanges.close();
        all.sets.close();
        let channels = all.open.pop().into_iter().flat_map(|owner| owner.channels);
        channels.map(|channel| Signal { channel, action: Action::Reset }).collect()
    }

    /// The operations whose requests stay inside an event handler or a parallel forEach. Engines, unlike the standard,
    /// let a request or a reply cross that boundary if its other half is not there.
    fn default_exchanges(&self, node: Node<'a>) -> FxHashSet<(&'a str, &'a str)> {
        let operations = |kinds: &[&str]| -> FxHashSet<_> {
            let elements = node.descendants().filter(|it| it.is_element() && kinds.contains(&it.local()));
            elements.filter_map(|it| self.attribute(it, "partnerLink").zip(it.value("operation"))).collect()
        };
        let (received, is_strict) =
            (operations(&["receive", "onMessage", "onEvent"]), self.profile == Profile::Standard);
        if is_strict && self.version == Version::Two { received } else { &received & &operations(&["reply"]) }
    }

    /// Notes the operation of a step, and that it opens or closes a request, if it does.
    pub(super) fn converse(&mut self, node: Node<'a>, action: Option<Action>, step: &mut Step) {
        let (Some(link), Some(operation)) = (self.attribute(node, "partnerLink"), node.value("operation")) else {
            return;
        };
        if link == "##opaque" || operation == "##opaque" {
            return;
        }
        let all = &mut self.conversations;
        let (partner_link, declaration) = match all.partner_links.find(link) {
            Some(known) => known,
            None => {
                let invented = (all.add(link, ChannelKind::PartnerLink, 0), None);
                all.partner_links.get_or_invent(link, || invented)
            }
        };
        step.operation = Some(Operation { partner_link, name: operation.to_owned() });
        let Some(action) = action else { return };

        let (declarer, depth) =
            match node.value("messageExchange").and_then(|name| all.message_exchanges.get_with_depth(name)) {
                Some((declarer, depth)) => (Some(declarer), depth),
                None => (all.open.iter().rposition(|owner| owner.defaults.contains(&(link, operation))))
                    .map_or((None, 0), |depth| (Some(all.open[depth].node), depth)),
            };
        let key = (partner_link, operation, declarer.map(|it| it.id()));
        let channel = all.exchanges.get(&key).copied().unwrap_or_else(|| {
            let role = |link: Node<'a>| {
                self.definitions.port_type(link.qname("partnerLinkType")?, link.value("myRole")?).cloned()
            };
            let port_type = declaration.and_then(role).or_else(|| node.qname("portType"));
            let has_response = port_type.and_then(|port_type| self.definitions.has_response(port_type, operation));
            let depth = depth.max(all.partner_links.get_with_depth(link).map_or(0, |(_, depth)| depth));
            all.add(operation, ChannelKind::Exchange { has_response }, depth)
        });
        all.exchanges.insert(key, channel);
        step.signals.push(all.signal(channel, action));
    }

    /// Adds the correlations of an activity to its step, or those for a response to that.
    pub(super) fn correlate(&mut self, node: Node<'a>, step: &mut Step, mut response: Option<&mut Step>) {
        for correlation in self.listed(node, "correlations", "correlation") {
            let Some(set) = correlation.value("set").and_then(|name| self.conversations.sets.get(name)) else {
                continue;
            };
            let action = match self.attribute(correlation, "initiate") {
                Some("yes") => Action::Initiate,
                Some("join" | "rendezvous" | "##opaque") => Action::Join,
                _ => Action::Match,
            };
            let is_for_response = matches!(correlation.value("pattern"), Some("response" | "in"));
            let step = response.as_deref_mut().filter(|_| is_for_response).unwrap_or(step);
            if step.signals.iter().all(|signal| signal.channel != set) {
                step.signals.push(self.conversations.signal(set, action));
            }
        }
    }
}
