//! The values of the abstract interpretation.

use std::rc::Rc;

use crate::model::ids::FieldId;
use crate::model::maps::run::{Influence, Location, Source};
use crate::model::place::Name;

#[derive(Clone)]
pub struct Piece {
    pub item: Item,
    pub sureness: Sureness,
    /// The input fields that decide whether a node exists. For any other item, also those that its value comes from.
    pub sources: Vec<Source>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sureness {
    Maybe,
    /// On every run, this piece or another of the same name exists.
    ByName,
    Sure,
}

#[derive(Clone)]
pub enum Item {
    Input(Selected),
    /// The document around an argument. With `true`, a path may also start at the argument itself.
    Document(Selected, bool),
    Built(Rc<Built>),
    /// A text or an atomic value, which may be a constant.
    Atom(Option<Rc<str>>),
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Selected {
    pub field: FieldId,
    pub place: Location,
    pub may_repeat: bool,
    /// A predicate has picked among the nodes on the way here.
    pub is_filtered: bool,
    /// The last field on the path that the schema allows to be absent.
    pub optional: Option<FieldId>,
    pub bypassed: Option<u32>,
}

/// An element or an attribute that the map constructs. Without a name, it is a document node.
pub struct Built {
    pub name: Option<Name>,
    pub place: Location,
    pub content: Vec<Piece>,
    /// The node is a shallow copy, so its name comes from the input.
    pub is_copy: bool,
    /// The node is a result tree fragment of XSLT 1.0, into which no path can lead.
    pub is_fragment: bool,
    pub height: usize,
}

impl Piece {
    pub fn sure(item: Item) -> Self {
        Piece { item, sureness: Sureness::Sure, sources: Vec::new() }
    }

    pub fn maybe(item: Item, mut sources: Vec<Source>) -> Self {
        sources.sort_unstable();
        sources.dedup();
        Piece { item, sureness: Sureness::Maybe, sources }
    }

    /// Makes the piece conditional on `outer`, whose uncertainty and dependencies it takes on.
    pub fn within(mut self, outer: &Piece) -> Self {
        if outer.sureness != Sureness::Sure {
            self.sureness = Sureness::Maybe;
        }
        self.sources.extend(&outer.sources);
        self
    }

    /// Whether both pieces are the same input node, reached in the same way.
    pub fn repeats(&self, other: &Piece) -> bool {
        matches!((&self.item, &other.item), (Item::Input(one), Item::Input(another)) if one == another)
            && (self.sureness, &self.sources) == (other.sureness, &other.sources)
    }
}

impl Selected {
    pub fn new(field: FieldId, place: Location) -> Self {
        Selected { field, place, may_repeat: false, is_filtered: false, optional: None, bypassed: None }
    }

    pub fn source(self, influence: Influence) -> Source {
        Source { field: self.field, influence, place: self.place, bypassed: self.bypassed }
    }
}
