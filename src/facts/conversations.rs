//! Partner links, message exchanges and correlation sets.

use super::inputs::{Access, Inputs};
use crate::model::{Action, ChannelId, ChannelKind, Signal};
use crate::xcfg::NodeId;

impl Inputs<'_, '_> {
    pub fn add_channels(&mut self) {
        let graph = self.graph;
        for (channel, id) in graph.process.channels.iter().zip((0..).map(ChannelId)) {
            let kind = match channel.kind {
                ChannelKind::PartnerLink => "partnerLink",
                ChannelKind::CorrelationSet => "correlationSet",
                ChannelKind::Exchange { has_response } => {
                    has_response.into_iter().for_each(|known| self.has_response(id, known));
                    "exchange"
                }
            };
            self.channel(id, kind, &channel.name);
            if channel.is_shared {
                self.shared_channel(id);
            }
        }
        for &node in graph.visible() {
            if let Some(operation) = graph.node(node).step.and_then(|step| step.operation.as_ref()) {
                self.operation(node, operation.partner_link, &operation.name);
            }
        }
    }

    pub(super) fn add_signal(&mut self, node: NodeId, signal: &Signal, id: Access) {
        let action = match signal.action {
            Action::Reset => "reset",
            Action::Open => "open",
            Action::Close => "close",
            Action::Initiate => "initiate",
            Action::Join => "join",
            Action::Match => "match",
        };
        self.signal(node, action, signal.channel, id);
    }
}
