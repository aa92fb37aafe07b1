//! From a variable or a declaration to the type of what it holds.

use smallvec::{SmallVec, smallvec};

use super::component::{Component, Components, Rank};
use super::lookup::{Definitions, agreed};
use crate::model::namespaces::is_xsd;
use crate::model::variable::Content;
use crate::syntax::{Element, QName};

/// Bounds a chain of substitution group heads, which may be cyclic.
const MAX_HEADS: usize = 16;

/// One possible declaration of a place. There are several where definitions differ, or with a substitution group.
#[derive(Clone)]
pub enum Typing<'d> {
    /// An element or an attribute.
    Declared(Component<'d>),
    /// A value of a named type, with the rank of the file that names it.
    Value(QName, Rank),
    Unknown,
}

/// The typings of one place. There is nearly always one, which then needs no allocation.
pub type Typings<'d> = SmallVec<[Typing<'d>; 1]>;

pub(super) enum Type<'d> {
    Named(QName, Rank),
    Inline(Component<'d>),
    Any,
}

/// Whether the only declaration is an abstract element, so that no known element can appear there.
pub(super) fn is_abstract(typings: &[Typing<'_>]) -> bool {
    matches!(typings, [Typing::Declared(only)] if only.attributes().is_abstract)
}

impl Definitions {
    /// The typings of a variable, or of one part of its message. A whole message has none.
    pub fn typings(&self, content: &Content, part: Option<&str>) -> Typings<'_> {
        match (content, part) {
            (Content::Element(name), None) => self.of_element(name, Rank::Imported),
            (Content::Type(name), None) => smallvec![Typing::Value(*name, Rank::Imported)],
            _ => self.part(content, part).into_iter().flat_map(|part| self.of_part(part)).collect(),
        }
    }

    pub fn part(&self, content: &Content, part: Option<&str>) -> Components<'_> {
        let (Content::Message { name, .. }, Some(part)) = (content, part) else { return Components::new() };
        Self::members(&self.find("message", name), "part", part)
    }

    /// The element that a variable or a part is declared to hold.
    pub fn root_element(&self, content: &Content, part: Option<&str>) -> Option<QName> {
        match (content, part) {
            (Content::Element(name), None) => Some(*name),
            _ => agreed(self.part(content, part).into_iter().map(|part| part.named_element()))?,
        }
    }

    /// The element that a variable is, or that its one part is, and then the heads of its substitution groups.
    pub fn elements_of(&self, content: &Content) -> Option<Vec<QName>> {
        let own = match content {
            Content::Message { parts, .. } => match &parts.as_ref()?[..] {
                [part] => self.root_element(content, Some(part)),
                _ => None,
            },
            _ => self.root_element(content, None),
        };
        let head =
            |name: &QName| agreed(self.find("element", name).iter().map(|it| it.reference("substitutionGroup")))?;
        Some(std::iter::successors(own, head).take(MAX_HEADS).collect())
    }

    /// Whether the definitions of a variable's message, element or type are at hand.
    pub fn defines(&self, content: &Content) -> bool {
        let is_known = |typing: &Typing<'_>| match typing {
            Typing::Declared(_) => true,
            Typing::Value(name, rank) => is_xsd(&name.namespace) || !self.find_from(*rank, "type", name).is_empty(),
            Typing::Unknown => false,
        };
        match content {
            Content::Message { parts: None, .. } => false,
            Content::Message { parts: Some(parts), .. } => {
                parts.iter().all(|part| self.typings(content, Some(part)).iter().all(is_known))
            }
            _ => self.typings(content, None).iter().all(is_known),
        }
    }

    /// The typings of a global element, and then of the members of its substitution group, transitively.
    pub fn of_element(&self, name: &QName, rank: Rank) -> Typings<'_> {
        let mut all = self.find_from(rank, "element", name);
        if all.is_empty() {
            return smallvec![Typing::Unknown];
        }
        if self.heirs(name.local).is_empty() {
            return all.into_iter().map(Typing::Declared).collect();
        }
        let mut seen = rustc_hash::FxHashSet::from_iter(all.iter().map(|it| it.key()));
        let mut next = 0;
        while let Some(head) = all.get(next).map(|it| it.qualified_name()) {
            let stands_in = |heir: &Component<'_>| {
                let heads = heir.node.value("substitutionGroup").unwrap_or_default().split_whitespace();
                heads.map(|it| heir.resolve(it)).any(|it| it == head)
            };
            all.extend(self.heirs(head.local).into_iter().filter(|heir| stands_in(heir) && seen.insert(heir.key())));
            next += 1;
        }
        all.into_iter().map(Typing::Declared).collect()
    }

    fn of_part<'d>(&'d self, part: Component<'d>) -> Typings<'d> {
        match (part.named_element(), part.named_type()) {
            (Some(name), _) => self.of_element(&name, part.rank),
            (None, Some(name)) => smallvec![Typing::Value(name, part.rank)],
            (None, None) => smallvec![Typing::Unknown],
        }
    }

    pub(super) fn type_of<'d>(&'d self, typing: &Typing<'d>) -> Type<'d> {
        // An element without a type has the type of its substitution group's head.
        let head = |it: &Component<'d>| {
            let heads = self.find_from(it.rank, "element", &it.reference("substitutionGroup")?);
            if let [only] = heads[..] { Some(only) } else { None }
        };
        let own = |it: Component<'d>| {
            let inline = || it.child("complexType").or_else(|| it.child("simpleType")).map(Type::Inline);
            it.named_type().map(|name| Type::Named(name, it.rank)).or_else(inline)
        };
        match typing {
            Typing::Declared(it) => {
                std::iter::successors(Some(*it), head).take(MAX_HEADS).find_map(own).unwrap_or(Type::Any)
            }
            Typing::Value(name, rank) => Type::Named(*name, *rank),
            Typing::Unknown => Type::Any,
        }
    }

    /// The definitions of a name, preferring those in a `redefine`. `is_open` excludes the ones being expanded, so that
    /// a redefinition's reference to its own name finds the original.
    pub(super) fn in_force<'d>(
        &'d self,
        kind: &str,
        name: &QName,
        rank: Rank,
        is_open: impl Fn(Component<'d>) -> bool,
    ) -> Components<'d> {
        let mut found = self.find_from(rank, kind, name);
        found.retain(|definition| !is_open(*definition));
        if found.iter().any(|definition| definition.is_redefinition()) {
            found.retain(|definition| definition.is_redefinition());
        }
        found
    }
}
