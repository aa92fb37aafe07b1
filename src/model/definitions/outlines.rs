//! The outlines of one process's schemas, each made once for all the places that have its type.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::component::Site;
use super::lookup::Definitions;
use super::outline::Outline;
use super::typing::{Type, Typing, is_abstract};
use crate::syntax::{QName, Symbol};

pub struct Outlines<'d> {
    definitions: &'d Definitions,
    /// The outlines, keyed by the types of a place and by whether its element is abstract.
    known: IndexMap<(SmallVec<[TypeKey; 1]>, bool), Rc<Outline<'d>>, FxBuildHasher>,
}

#[derive(PartialEq, Eq, Hash)]
enum TypeKey {
    Named(QName, u8),
    Inline((Site, Symbol)),
    Any,
}

impl<'d> Outlines<'d> {
    pub fn new(definitions: &'d Definitions) -> Self {
        Outlines { definitions, known: IndexMap::default() }
    }

    /// The number of the outline for these typings, which all places of one type share. Outlines are numbered from 0,
    /// in order of first use.
    pub fn number_of(&mut self, typings: &[Typing<'d>]) -> usize {
        let definitions = self.definitions;
        let key = |typing| match definitions.type_of(typing) {
            Type::Named(name, rank) => TypeKey::Named(name, rank as u8),
            Type::Inline(definition) => TypeKey::Inline(definition.key()),
            Type::Any => TypeKey::Any,
        };
        let entry = self.known.entry((typings.iter().map(key).collect(), is_abstract(typings)));
        let number = entry.index();
        entry.or_insert_with(|| {
            let outline = definitions.outline(typings);
            Rc::new(Outline { is_incomplete: outline.is_incomplete || typings.is_empty(), ..outline })
        });
        number
    }

    /// The outline with this number, or None past the last.
    pub fn numbered(&self, number: usize) -> Option<Rc<Outline<'d>>> {
        self.known.get_index(number).map(|(_, outline)| outline.clone())
    }

    /// The outlines so far, in the order of their numbers.
    pub fn all(&self) -> impl Iterator<Item = &Outline<'d>> {
        self.known.values().map(|outline| &**outline)
    }

    pub fn of(&mut self, typings: &[Typing<'d>]) -> Rc<Outline<'d>> {
        let number = self.number_of(typings);
        self.known[number].clone()
    }
}
