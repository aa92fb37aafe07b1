//! Partner links, message exchanges and correlation sets, and what activities do to them.

use super::policies::Recovery;
use crate::syntax::QName;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChannelId(pub u32);

pub struct Channel {
    pub name: String,
    pub kind: ChannelKind,
    /// The element that declares it.
    pub element: Option<roxmltree::NodeId>,
    /// A subprocess uses the channel, so its state can change where the analysis does not look.
    pub is_shared: bool,
    /// The process sets this partner link's endpoint address at run time.
    pub is_readdressed: bool,
    /// What fault policies do when an invoke on this partner link faults, in the order in which they are tried.
    pub recoveries: Vec<Recovery>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ChannelKind {
    PartnerLink,
    /// The requests of one operation, partner link and message exchange. Only a WSDL says if they get a response.
    Exchange {
        has_response: Option<bool>,
    },
    CorrelationSet,
}

#[derive(Clone, Copy)]
pub struct Signal {
    pub channel: ChannelId,
    pub action: Action,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    /// The channel's scope starts.
    Reset,
    Open,
    Close,
    Initiate,
    Join,
    Match,
}

/// The operation that a step sends or receives.
#[derive(Clone)]
pub struct Operation {
    pub partner_link: ChannelId,
    pub name: String,
    pub port_type: Option<Box<QName>>,
    /// The `faultName` of a reply.
    pub fault: Option<Box<QName>>,
}

impl Channel {
    pub fn new(name: &str, kind: ChannelKind, element: Option<roxmltree::NodeId>) -> Self {
        let (is_shared, is_readdressed, recoveries) = Default::default();
        Channel { name: name.to_owned(), kind, element, is_shared, is_readdressed, recoveries }
    }
}
