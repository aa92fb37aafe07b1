//! What one call of a map does, on any input that its arguments' schemas allow.

use smallvec::SmallVec;

use super::reading::MapFlaw;
use crate::model::definitions::{Occurs, Site};
use crate::model::ids::{FieldId, MapId};
use crate::model::place::{Name, Segment, Selector};
use crate::syntax::{QName, Span, Symbol};

/// A span in the process (`map` is None), or in that map.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub map: Option<MapId>,
    pub span: Span,
}

#[derive(Default)]
pub struct Run {
    /// The fields of the input and of the result, each after its parent. The first are the arguments, in order.
    pub fields: Vec<Field>,
    pub parameters: Vec<Parameter>,
    /// Each step that names a field of the input.
    pub steps: Vec<(FieldId, Location)>,
    /// The root field of the result. None unless the whole map could be evaluated.
    pub result: Option<FieldId>,
    /// The element that the result is copied to.
    pub destination: Option<Name>,
    /// Where each field of the result is made, and whether it has its name from the input.
    pub writes: Vec<(FieldId, Location, bool)>,
    pub feeds: Vec<(Source, FieldId)>,
    /// The fields that can repeat and that a loop goes over.
    pub loops: Vec<(FieldId, Location)>,
    /// The optional fields that are passed, untested, to a parameter whose type requires an item, with its name.
    pub demands: Vec<(FieldId, Location, Symbol)>,
    pub lookups: Vec<Lookup>,
    /// Each call of a function, and the declaration of each of the map's own that is called, with the local name.
    pub functions: Vec<(Symbol, Location)>,
    /// The flaws that only linking or evaluation finds, each with its map.
    pub flaws: Vec<(MapId, MapFlaw)>,
    /// The constructs that the evaluation does not model.
    pub gaps: Vec<(Location, &'static str)>,
    /// Some template of the stylesheet matches.
    pub has_match: bool,
}

/// An argument or the result, or the elements or attributes of one name inside another field.
pub struct Field {
    pub parent: Option<FieldId>,
    pub children: SmallVec<[FieldId; 4]>,
    pub name: Option<Name>,
    pub listing: Listing,
    pub declaration: Option<Site>,
    /// For an input field: the map depends on its whole content. `is_tested`: the map depends on whether it exists.
    pub is_read: bool,
    pub is_tested: bool,
    /// For a result field: every instance of its parent has one.
    pub is_certain: bool,
    /// For a result field: it may hold more than `children`, at any depth. For an argument: its name is a guess.
    pub is_open: bool,
}

/// What the schema of its parent says of a field.
pub enum Listing {
    Unknown,
    Declared(Occurs),
    Undeclared(Hint),
    /// The field is used as the root of an argument or of the result, but that root is declared with another name.
    OtherRoot(Hint),
}

pub enum Hint {
    None,
    Similar(Symbol),
    /// The namespace in which the schema has the same local name.
    Namespace(Symbol),
}

pub struct Parameter {
    pub name: String,
    pub place: Location,
    /// The field that the parameter is bound to. None if it takes its default, or if its value is unknown.
    pub field: Option<FieldId>,
    pub needs_an_item: bool,
    pub element: Option<QName>,
}

/// A field of the input that some value depends on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source {
    pub field: FieldId,
    pub influence: Influence,
    pub place: Location,
    /// The index of an enclosing loop whose current item the path bypasses, by selecting the loop's whole list again.
    pub bypassed: Option<u32>,
}

/// How an input field bears on a value, from the strongest: it is passed on as it is, computed with, or only tested.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Influence {
    Passes,
    Computes,
    Tests,
}

pub struct Lookup {
    pub function: String,
    /// The location of the value map. None if it is computed at run time.
    pub location: Option<String>,
    pub place: Location,
    pub columns: Vec<(String, Location)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    Always,
    Sometimes,
    Never,
}

impl Field {
    /// Whether the schemas have no place for it.
    pub fn is_stray(&self) -> bool {
        matches!(self.listing, Listing::Undeclared(_) | Listing::OtherRoot(_))
    }
}

impl Run {
    /// Whether the map depends on this field of the input, or on something in it.
    pub fn depends_on(&self, field: FieldId) -> bool {
        let mut pending = vec![field];
        std::iter::from_fn(|| {
            let field = &self.fields[pending.pop()?];
            pending.extend(&field.children);
            Some(field.is_read || field.is_tested)
        })
        .any(|depends| depends)
    }

    /// Whether a path from the result selects something. None if that is not known.
    pub fn presence(&self, path: &[Segment]) -> Option<Presence> {
        let (mut field, mut is_open) = (&self.fields[self.result?], false);
        let (mut is_certain, mut is_indexed) = (true, false);
        for segment in path {
            let Segment::Child(name, selector) = segment else { return None };
            is_open |= field.is_open;
            let mut children = field.children.iter().map(|&child| &self.fields[child]);
            let Some(child) = children.find(|it| it.name.as_ref().is_some_and(|own| own.matches(name))) else {
                return (!is_open).then_some(Presence::Never);
            };
            is_indexed |= !matches!(selector, Selector::All | Selector::Position(1));
            (field, is_certain) = (child, is_certain && child.is_certain);
        }
        match (is_certain, is_open) {
            _ if is_indexed => None,
            (true, _) => Some(Presence::Always),
            (false, false) => Some(Presence::Sometimes),
            (false, true) => None,
        }
    }
}

impl Lookup {
    /// Whether the function looks a value up in a value map.
    pub fn is_made_by(function: &str) -> bool {
        matches!(function, "lookupValue" | "lookupValue1M")
    }

    /// `arguments` has the text of each argument that is constant. Returns None if there are too few arguments.
    pub fn new(function: &str, arguments: &[(Option<&str>, Location)]) -> Option<Self> {
        let names_a_column = |index: usize| index % 2 == 1 || (index > 3 && function == "lookupValue1M");
        let columns = arguments.iter().enumerate().filter(|&(index, _)| names_a_column(index));
        let columns = columns.filter_map(|(_, &(text, place))| Some((text?.to_owned(), place))).collect();
        let &(location, place) = arguments.first().filter(|_| arguments.len() > 3)?;
        Some(Lookup { function: function.to_owned(), location: location.map(str::to_owned), place, columns })
    }
}
