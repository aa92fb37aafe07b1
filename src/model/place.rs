//! Access paths into a variable, and whether two of them overlap.

use super::ids::VarId;
use crate::syntax::{QName, Symbol, expression, without_secrets};

/// Every prefix of a place is stored too, so the cost of a path is quadratic in its steps.
const MAX_STEPS: usize = 200;

/// A variable, or something inside it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub variable: VarId,
    pub segments: Vec<Segment>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Segment {
    Part(Symbol),
    Child(Name, Selector),
    /// An unknown node at or below the path so far. It is always the last segment.
    Any,
    /// The node alone, without its content. It is always the last segment.
    Itself,
}

/// The name of an element, or of an attribute if it starts with `@`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    pub local: Symbol,
    /// None where it is not known.
    pub namespace: Option<Symbol>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Selector {
    All,
    Position(u32),
    /// `[key = 'value']`
    Key(Symbol, Box<str>),
    Computed,
}

/// Whether two places can share a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overlap {
    Never,
    Maybe,
    Surely,
}

impl Place {
    pub fn whole(variable: VarId) -> Self {
        Place { variable, segments: Vec::new() }
    }

    pub fn then(mut self, segment: Segment) -> Self {
        if self.segments.last() != Some(&Segment::Any) {
            self.segments.push(if self.segments.len() < MAX_STEPS { segment } else { Segment::Any });
        }
        self
    }

    pub fn part(&self) -> Option<&str> {
        if let Some(Segment::Part(part)) = self.segments.first() { Some(part) } else { None }
    }

    /// Whether the place selects the same nodes each time: it has no unknown step and no computed predicate.
    pub fn is_exact(&self) -> bool {
        !self.segments.iter().any(|segment| matches!(segment, Segment::Any | Segment::Child(_, Selector::Computed)))
    }

    /// Whether a write here kills all of the other place. Text copied to an element leaves its attributes.
    pub fn replaces(&self, other: &Place) -> bool {
        let below = other.segments.strip_prefix(&self.segments[..]).filter(|_| self.variable == other.variable);
        self.is_exact() && below.is_some_and(|below| !matches!(below, [Segment::Child(name, _)] if name.is_attribute()))
    }

    pub fn overlap(&self, other: &Place) -> Overlap {
        if self.variable == other.variable { self.overlap_in_one_value(other) } else { Overlap::Never }
    }

    /// Like `overlap`, but compares only the paths, for two variables that hold the same value.
    pub fn overlap_in_one_value(&self, other: &Place) -> Overlap {
        let pairs = self.segments.iter().zip(&other.segments);
        pairs.map(|(mine, theirs)| mine.overlap(theirs)).min().unwrap_or(Overlap::Surely)
    }
}

impl Segment {
    /// The local name of a part, an element or an attribute, or `.` for the node itself.
    pub fn name(&self) -> Option<&str> {
        match self {
            Segment::Part(name) | Segment::Child(Name { local: name, .. }, _) => Some(name),
            Segment::Itself => Some("."),
            Segment::Any => None,
        }
    }

    pub fn overlap(&self, other: &Segment) -> Overlap {
        match (self, other) {
            (Segment::Part(mine), Segment::Part(theirs)) if mine == theirs => Overlap::Surely,
            (Segment::Child(mine, left), Segment::Child(theirs, right)) if mine.local == theirs.local => {
                left.overlap(right)
            }
            (Segment::Itself, Segment::Itself) => Overlap::Surely,
            (Segment::Part(_), Segment::Part(_)) | (Segment::Child(..), Segment::Child(..)) => Overlap::Never,
            (Segment::Itself, Segment::Child(..)) | (Segment::Child(..), Segment::Itself) => Overlap::Never,
            _ => Overlap::Maybe,
        }
    }
}

impl Name {
    /// The name of the element, or of the attribute, that a step or a constructor gives.
    pub fn of_term(name: &expression::Name, is_attribute: bool) -> Self {
        Name::new(name.local, name.namespace, is_attribute)
    }

    pub fn new(local: Symbol, namespace: Option<Symbol>, is_attribute: bool) -> Self {
        Name { local: if is_attribute { Symbol::new(&["@", &local].concat()) } else { local }, namespace }
    }

    pub fn is_attribute(&self) -> bool {
        self.local.starts_with('@')
    }

    /// The local name without the `@` of an attribute.
    pub fn bare(&self) -> &str {
        self.local.trim_start_matches('@')
    }

    pub fn matches(&self, other: &Name) -> bool {
        self.local == other.local
            && self.namespace.as_ref().zip(other.namespace.as_ref()).is_none_or(|(mine, theirs)| mine == theirs)
    }
}

impl From<QName> for Name {
    fn from(QName { namespace, local }: QName) -> Self {
        Name { local, namespace: Some(namespace) }
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.local)
    }
}

impl Selector {
    fn overlap(&self, other: &Selector) -> Overlap {
        match (self, other) {
            (Selector::All, _) | (_, Selector::All) => Overlap::Surely,
            (Selector::Computed, _) | (_, Selector::Computed) => Overlap::Maybe,
            _ if self == other => Overlap::Surely,
            (Selector::Position(_), Selector::Position(_)) => Overlap::Never,
            (Selector::Key(mine, _), Selector::Key(theirs, _)) if mine == theirs => Overlap::Never,
            _ => Overlap::Maybe,
        }
    }
}

impl std::fmt::Display for Segment {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Segment::Part(part) => write!(out, ".{part}"),
            Segment::Child(name, Selector::All) => write!(out, "/{name}"),
            Segment::Child(name, Selector::Position(position)) => write!(out, "/{name}[{position}]"),
            Segment::Child(name, Selector::Key(key, value)) => {
                out.write_str(&without_secrets(&format!("/{name}[{key}='{value}']")))
            }
            Segment::Child(name, Selector::Computed) => write!(out, "/{name}[…]"),
            Segment::Any => out.write_str("/…"),
            Segment::Itself => out.write_str("/."),
        }
    }
}
