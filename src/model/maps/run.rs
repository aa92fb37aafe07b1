//! What one call of a map does, on any input that its arguments' schemas allow.

use super::reading::MapFlaw;
use crate::model::definitions::{Occurs, Site};
use crate::model::place::{Name, Segment, Selector};
use crate::syntax::{QName, Span};

/// A place in the process, or in the map of this index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub map: Option<usize>,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId(pub usize);

#[derive(Default)]
pub struct Run {
    /// Each after its parent. The first ones are the arguments, in their order.
    pub fields: Vec<Field>,
    pub parameters: Vec<Parameter>,
    /// Each step that names a field of the input.
    pub steps: Vec<(FieldId, Location)>,
    /// None unless the map was followed to its end.
    pub result: Option<FieldId>,
    /// The element that the result is copied to.
    pub destination: Option<Name>,
    /// Where each field of the result is made, and whether it has its name from the input.
    pub writes: Vec<(FieldId, Location, bool)>,
    pub feeds: Vec<(Source, FieldId)>,
    /// The fields that can repeat and that a loop goes over.
    pub loops: Vec<(FieldId, Location)>,
    /// The optional fields that go, untested, to a parameter of this name which needs an item.
    pub demands: Vec<(FieldId, Location, String)>,
    pub lookups: Vec<Lookup>,
    /// The calls of functions and the declarations of those, each with its local name.
    pub functions: Vec<(String, Location)>,
    /// Those that show only once the files are put together, or run. Each is in the map of this index.
    pub flaws: Vec<(usize, MapFlaw)>,
    /// What is not understood.
    pub gaps: Vec<(Location, &'static str)>,
    /// Some template of the stylesheet matches.
    pub has_match: bool,
}

/// An argument or the result, or the elements or attributes of one name inside another field.
pub struct Field {
    pub parent: Option<FieldId>,
    pub children: Vec<FieldId>,
    pub name: Option<Name>,
    pub listing: Listing,
    pub declaration: Option<Site>,
    /// Of the input: the map depends on all that is in it, or only on whether it is there.
    pub is_read: bool,
    pub is_tested: bool,
    /// Of the result: each parent that the map builds has one.
    pub is_certain: bool,
    /// Of the result: it may hold more than its children, at any depth. Of an argument: its name is only a guess.
    pub is_open: bool,
}

/// What the schema of its parent says of a field.
pub enum Listing {
    Unknown,
    Declared(Occurs),
    Undeclared(Hint),
    /// It is asked for as the root of an argument, or is that of the result, and another name is declared for that.
    OtherRoot(Hint),
}

pub enum Hint {
    None,
    Similar(String),
    /// That in which the schema has the same local name.
    Namespace(String),
}

pub struct Parameter {
    pub name: String,
    pub place: Location,
    /// None if it has its default, or if it is not known what it gets.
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
    /// The index of a loop around the path, if that goes through all the rows of the loop's list.
    pub bypassed: Option<usize>,
}

/// From the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Influence {
    Passes,
    Computes,
    Tests,
}

pub struct Lookup {
    pub function: String,
    /// None if it is computed.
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

impl Run {
    /// Whether the map depends on this field of the input, or on something in it.
    pub fn depends_on(&self, field: FieldId) -> bool {
        let mut pending = vec![field];
        std::iter::from_fn(|| {
            let field = &self.fields[pending.pop()?.0];
            pending.extend(&field.children);
            Some(field.is_read || field.is_tested)
        })
        .any(|depends| depends)
    }

    /// Whether a path from the result selects something. None if that is not known.
    pub fn presence(&self, path: &[Segment]) -> Option<Presence> {
        let (mut field, mut is_open) = (&self.fields[self.result?.0], false);
        let (mut is_certain, mut is_indexed) = (true, false);
        for segment in path {
            let Segment::Child(name, selector) = segment else { return None };
            is_open |= field.is_open;
            let mut children = field.children.iter().map(|child| &self.fields[child.0]);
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

    /// `arguments` has each one's text, if it is constant. None if there are too few.
    pub fn new(function: &str, arguments: &[(Option<&str>, Location)]) -> Option<Self> {
        let names_a_column = |index: usize| index % 2 == 1 || (index > 3 && function == "lookupValue1M");
        let columns = arguments.iter().enumerate().filter(|&(index, _)| names_a_column(index));
        let columns = columns.filter_map(|(_, &(text, place))| Some((text?.to_owned(), place))).collect();
        let &(location, place) = arguments.first().filter(|_| arguments.len() > 3)?;
        Some(Lookup { function: function.to_owned(), location: location.map(str::to_owned), place, columns })
    }
}
