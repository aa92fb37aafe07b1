//! One typed method for each relation of `rules/schema/estate*.dl`.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::datalog::Database;
use crate::model::estate::{Estate, Mention};
use crate::syntax::Span;

pub const ANALYSED: usize = Inputs::ANALYSED;
pub const NODE_COMPONENT: usize = Inputs::NODE_COMPONENT;

#[derive(Clone, Copy)]
pub struct Composite(pub u32);
#[derive(Clone, Copy)]
pub struct Component(pub u32);
#[derive(Clone, Copy)]
pub struct Port(pub u32);
#[derive(Clone, Copy)]
pub struct Location(pub u32);
type Node = u32;

/// The source locations that facts refer to. The index of each is its `Location` id.
pub type Places = IndexMap<(usize, Span, Option<usize>), Mention, FxBuildHasher>;

pub struct Inputs<'a, 'p> {
    pub estate: &'a Estate,
    pub wanted: &'a [bool],
    pub database: &'a mut Database<'p>,
    pub places: Places,
}

impl Inputs<'_, '_> {
    pub fn wants(&self, relation: usize) -> bool {
        self.wanted[relation]
    }

    pub fn place(&mut self, mention: &Mention) -> Location {
        let entry = self.places.entry((Arc::as_ptr(&mention.file).addr(), mention.span, mention.owner));
        let place = Location(entry.index() as u32);
        entry.or_insert_with(|| mention.clone());
        // A Service Bus file has an owner too, but is not among that composite's files.
        let holds = |owner: &usize| self.estate.composites[*owner].files.contains(&mention.file);
        mention.owner.filter(holds).into_iter().for_each(|owner| self.located_in(place, Composite(owner as u32)));
        place
    }

    /// The generated methods call this. A node of the estate is already its own id.
    fn rank(&self, node: Node) -> u32 {
        node
    }
}

#[allow(dead_code, reason = "few relations need their constant")]
mod generated {
    use super::*;

    include!(concat!(env!("OUT_DIR"), "/estate_inputs.rs"));
}
