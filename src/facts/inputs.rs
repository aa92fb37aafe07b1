//! One typed method for each relation of `rules/schema/`, so that the compiler checks the facts against it.

use super::numbering::Numbering;
use crate::datalog::{Database, Set};
use crate::model::{CallId as MapCall, ChannelId as Channel, LinkId as Link, MapId as Map, Site, VarId as Var};
use crate::xcfg::{DecisionId as Decision, NodeId as Node, TermId as Condition, Xcfg};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Path(pub u32);

#[derive(Clone, Copy)]
pub struct Access(pub u32);

#[derive(Clone, Copy)]
pub struct Branch(pub u32);

#[derive(Clone, Copy)]
pub struct Element(pub u32);

#[derive(Clone, Copy)]
pub struct Expression(pub u32);

#[derive(Clone, Copy)]
pub struct Reference(pub u32);

#[derive(Clone, Copy)]
pub struct Content(pub u32);

#[derive(Clone, Copy)]
pub struct Subject(pub u32);

#[derive(Clone, Copy)]
pub struct Import(pub u32);

#[derive(Clone, Copy)]
pub struct Location(pub u32);

#[derive(Clone, Copy)]
pub struct Field(pub u32);

pub struct Inputs<'a, 'p> {
    pub graph: &'a Xcfg<'a>,
    pub numbering: &'a Numbering<'a>,
    pub wanted: &'a [bool],
    pub database: &'a mut Database<'p>,
    /// The first node at which a limit has made the facts less precise.
    pub first_loss: Option<Node>,
}

impl Inputs<'_, '_> {
    pub fn wants(&self, relation: usize) -> bool {
        self.wanted[relation]
    }

    pub fn wants_any(&self, relations: std::ops::Range<usize>) -> bool {
        self.wanted[relations].contains(&true)
    }

    pub fn element_at(&self, site: Site) -> Element {
        Element(self.numbering.element_number(site))
    }

    /// Rules identify a node by its rank, so that nodes compare in document order.
    fn rank(&self, node: Node) -> u32 {
        self.graph.node(node).rank
    }
}

#[allow(dead_code, reason = "few relations need their constant")]
mod generated {
    use super::*;

    include!(concat!(env!("OUT_DIR"), "/inputs.rs"));
}
