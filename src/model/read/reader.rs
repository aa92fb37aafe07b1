//! The state of the reader that builds the model of a process.

use roxmltree::NodeId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::limits::Lease;
use crate::model::access::Access;
use crate::model::assumptions::Assumptions;
use crate::model::conversation::{Channel, ChannelId};
use crate::model::definitions::Definitions;
use crate::model::expression::Expression;
use crate::model::ids::{ExpressionId, LinkId, VarId};
use crate::model::names::Names;
use crate::model::namespaces::Version;
use crate::model::process::{Gap, Lack, Link, Step, Timer};
use crate::model::profile::Leniency;
use crate::model::variable::Variable;
use crate::syntax::{Element, Node, QName, Span, Symbol, Whereabouts};

pub struct Reader<'a> {
    pub root: Node<'a>,
    pub version: Version,
    pub assumptions: &'a Assumptions,
    pub names: &'a Names,
    pub definitions: &'a Definitions,
    pub lease: &'a mut Lease,
    pub own_fault_namespaces: Vec<Symbol>,
    pub asserted_faults: Vec<QName>,
    pub leniency: Leniency,

    pub variables: Entities<Variable, VarId>,
    /// While a subprocess is read, maps each variable of the process to the external variable that stands for it.
    pub borrowed: FxHashMap<VarId, VarId>,
    pub links: Entities<Link, LinkId>,
    pub conversations: Conversations<'a>,
    pub expressions: Expressions,
    pub not_understood: Vec<Gap>,
    pub progress: Progress,
}

/// The variables, the links or the channels of the model.
pub struct Entities<Item, Id> {
    pub all: Vec<Item>,
    /// The ids, by declaring element.
    pub declared: FxHashMap<NodeId, Id>,
    /// Names that are used without a declaration, so that each gets one id.
    pub undeclared: FxHashMap<String, Id>,
}

#[derive(Default)]
pub struct Conversations<'a> {
    pub channels: Entities<Channel, ChannelId>,
    /// Set while a subprocess is read.
    pub is_detached: bool,
    pub open: Vec<Owner<'a>>,
    /// The exchange channels, by partner link, operation, and the element that declares the message exchange.
    pub exchanges: FxHashMap<(ChannelId, &'a str, Option<NodeId>), ChannelId>,
}

/// A construct that can declare channels, and that resets them when it starts.
pub struct Owner<'a> {
    pub node: NodeId,
    pub channels: Vec<ChannelId>,
    /// The partner links and operations for which it provides the default message exchange.
    pub defaults: FxHashSet<(&'a str, &'a str)>,
}

#[derive(Default)]
pub struct Expressions {
    pub all: Vec<Expression>,
    pub by_whereabouts: FxHashMap<Whereabouts, ExpressionId>,
    /// The expressions that have been read since the last step was made.
    pub pending: Vec<ExpressionId>,
    pub timers: Vec<Timer>,
}

/// The counters, and the settings inherited from enclosing constructs, at the current element.
#[derive(Default)]
pub struct Progress {
    pub activity_count: u32,
    pub start_count: usize,
    pub open_flows: Vec<NodeId>,
    /// The enclosing constructs whose boundaries links must not cross.
    pub link_barriers: Vec<Barrier>,
    pub suppresses_join_failure: bool,
    pub exits_on_standard_fault: bool,
    /// Set inside an extension that is not understood, whose links have rules of their own.
    pub is_in_unknown: bool,
}

pub struct Barrier {
    pub construct: &'static str,
    pub closed: Closed,
    pub flows_outside: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Closed {
    BothWays,
    /// Links may leave the construct, but not enter it.
    Inward,
}

impl<Item, Id> Default for Entities<Item, Id> {
    fn default() -> Self {
        Entities { all: Vec::new(), declared: FxHashMap::default(), undeclared: FxHashMap::default() }
    }
}

impl<'a> Reader<'a> {
    /// The step that evaluates the expressions which have just been read.
    pub fn step(&mut self, span: Span, accesses: Vec<Access>) -> Step {
        let Expressions { pending, timers, .. } = &mut self.expressions;
        Step { expressions: std::mem::take(pending), timers: std::mem::take(timers), ..Step::new(span, accesses) }
    }

    pub fn give_up_on(&mut self, node: Node<'a>, what: String) {
        self.not_understood.push(Gap::new(node.span(), what, Lack::Data));
    }
}

pub fn expanded_name(node: Node<'_>) -> String {
    if node.namespace().is_empty() {
        node.local().to_owned()
    } else {
        QName::new(node.namespace(), node.local()).to_string()
    }
}
