//! Reads and writes.

use super::ids::{CallId, VarId};
use super::place::{Name, Place, Segment, Selector};

#[derive(Clone, Debug)]
pub struct Access {
    pub place: Place,
    pub purpose: Purpose,
    pub certainty: Certainty,
    pub manner: Manner,
    /// The value that a write stores, where that is known.
    pub value: Option<Value>,
    /// The source of a write that copies exactly one place.
    pub copy_of: Option<Place>,
}

#[derive(Clone, Debug)]
pub enum Value {
    Constant(String),
    /// The whole of another variable, including any parts of it that are unset.
    Variable(VarId),
    /// A literal element.
    Element(Tree),
    /// An element that a function parses from a constant string.
    Parsed(Tree),
    /// The value at the place, plus a constant.
    Sum(Place, i64),
    /// An integer in this inclusive range.
    Between(i64, i64),
    /// The result of a map.
    Mapped(CallId),
}

/// The children of an element. The name of an attribute starts with `@`.
#[derive(Clone, Debug, Default)]
pub struct Tree(pub Vec<(Name, Tree)>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Manner {
    Plain,
    /// The path must select exactly one node: it is the whole source of a copy, or the target of an insertion.
    Sole,
    /// A read whose path is used as a boolean, in a condition.
    Truth,
    /// A write that creates any elements that are missing on its path.
    Creating,
    /// A read of a variable that is sent as a header of another message.
    Header,
    /// A read whose result Java code casts to a string.
    Cast,
    /// A read that a map makes, inside one of its arguments.
    Mapped,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// A read for its value.
    Evaluate,
    /// A read of a message that goes out whole.
    Send,
    /// A read that does not fault on an unset variable.
    Inspect,
    Copy,
    /// A copy whose source may be there for its side effect.
    CopyOfCall,
    Receive,
    Response,
    Catch,
    Counter,
    /// An extension that changes its destination in place.
    Extension,
    Removal,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Certainty {
    /// Code that is not understood names the variable.
    Guessed,
    /// The step may complete without this access: a short circuit, or a copy that ignores a missing source.
    Conditional,
    Sure,
}

impl Access {
    pub fn new(place: Place, purpose: Purpose) -> Self {
        Access { place, purpose, certainty: Certainty::Sure, manner: Manner::Plain, value: None, copy_of: None }
    }

    pub fn at_most(mut self, certainty: Certainty) -> Self {
        if certainty < self.certainty {
            self.certainty = certainty;
        }
        self
    }

    pub fn is_write(&self) -> bool {
        self.purpose.is_write()
    }
}

impl Purpose {
    pub fn is_write(self) -> bool {
        !matches!(self, Purpose::Evaluate | Purpose::Send | Purpose::Inspect)
    }
}

impl Tree {
    /// Whether a path from this element can select something.
    pub fn has(&self, path: &[Segment]) -> bool {
        match path {
            [Segment::Child(wanted, selector), rest @ ..] => {
                let mut named = self.0.iter().filter(|(name, _)| name.matches(wanted)).map(|(_, tree)| tree);
                match selector {
                    Selector::Position(position) => {
                        named.nth(position.saturating_sub(1) as usize).is_some_and(|it| it.has(rest))
                    }
                    _ => named.any(|tree| tree.has(rest)),
                }
            }
            _ => true,
        }
    }
}
