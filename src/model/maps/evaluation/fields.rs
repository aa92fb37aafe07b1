//! The trees of a call's arguments and result, which grow as the map names their fields.

use std::rc::Rc;

use crate::model::definitions::{Definitions, Occurs, Outline, Outlines, Rank, Typing, Typings};
use crate::model::ids::FieldId;
use crate::model::maps::run::{Field, Hint, Listing};
use crate::model::namespaces::XSI;
use crate::model::place::{Name, Place, Segment};
use crate::model::variable::Content;
use crate::syntax::{QName, nearest_field};

/// The schemas of a process, with the outlines that its calls share.
pub struct Schemas<'d> {
    definitions: &'d Definitions,
    outlines: Outlines<'d>,
    /// By field of the running call. The calls share it, so that it need not grow anew for each.
    types: Vec<FieldType<'d>>,
}

struct FieldType<'d> {
    typings: Typings<'d>,
    /// Made when a child is first asked for.
    outline: Option<Rc<Outline<'d>>>,
}

/// What something is declared as, and the name of its element if that is known.
#[derive(Clone, Default)]
pub struct Typed<'d> {
    pub name: Option<Name>,
    pub typings: Typings<'d>,
}

pub struct Fields<'s, 'd> {
    pub all: Vec<Field>,
    pub schemas: &'s mut Schemas<'d>,
}

impl<'d> Schemas<'d> {
    pub fn new(definitions: &'d Definitions) -> Self {
        Schemas { definitions, outlines: Outlines::new(definitions), types: Vec::new() }
    }

    /// The declarations and the element name of a place in a variable with this content.
    pub fn of_place(&mut self, content: &Content, place: &Place) -> Typed<'d> {
        let name = self.definitions.root_element(content, place.part()).map(Name::from);
        let typings = self.definitions.typings(content, place.part());
        // Another element may stand in for the declared one.
        let mut typed = Typed { name: name.filter(|_| typings.len() == 1), typings };
        for segment in &place.segments[usize::from(place.part().is_some())..] {
            let Segment::Child(name, _) = segment else { return Typed::default() };
            let typings = self.definitions.typings_in(&self.outlines.of(&typed.typings), name);
            typed = Typed { name: Some(*name), typings };
        }
        typed
    }

    pub fn of_element(&self, name: &Name) -> Typings<'d> {
        let name = name.namespace.map(|namespace| QName { namespace, local: name.local });
        name.map(|name| self.definitions.of_element(&name, Rank::Imported)).unwrap_or_default()
    }

    /// Whether the schemas say nothing of the content of an element with these typings.
    pub fn is_untyped(&mut self, typings: &[Typing<'d>]) -> bool {
        let outline = self.outlines.of(typings);
        typings.is_empty() || (outline.is_incomplete && outline.members.is_empty())
    }
}

impl<'s, 'd> Fields<'s, 'd> {
    pub fn new(schemas: &'s mut Schemas<'d>) -> Self {
        schemas.types.clear();
        Fields { all: Vec::new(), schemas }
    }

    pub fn root(&mut self, Typed { name, typings }: Typed<'d>) -> FieldId {
        self.add(None, name, Listing::Unknown, typings)
    }

    /// Assumes that an argument of unknown name is the element `name`, and types it as that if it has no type yet.
    pub fn adopt(&mut self, root: FieldId, name: &Name) {
        self.all[root].name = Some(*name);
        if self.all[root].children.is_empty() && self.schemas.is_untyped(&self.schemas.types[root].typings.clone()) {
            self.schemas.types[root] = FieldType { typings: self.schemas.of_element(name), outline: None };
        }
    }

    pub fn child(&mut self, parent: FieldId, name: &Name) -> FieldId {
        self.named(parent, name, false).unwrap_or_else(|| {
            let outline = self.outline(parent);
            let typings = self.schemas.definitions.typings_in(&outline, name);
            let listing = listing(&outline, name, &self.schemas.types[parent].typings);
            self.add(Some(parent), Some(*name), listing, typings)
        })
    }

    /// The placeholder field for a path whose first step is `name`, although the argument's root has another name.
    pub fn other_root(&mut self, root: FieldId, name: &Name, is_lenient: bool) -> FieldId {
        self.named(root, name, true).unwrap_or_else(|| {
            let outline = self.outline(root);
            let known =
                self.all[root].name.iter().chain(outline.members.iter().map(|it| &it.name).filter(|_| is_lenient));
            let listing = Listing::OtherRoot(hint(name, known));
            self.add(Some(root), Some(*name), listing, Typings::new())
        })
    }

    /// Whether the schema gives the field a child with this local name.
    pub fn lists(&mut self, field: FieldId, name: &Name) -> bool {
        self.outline(field).members.iter().any(|member| member.name.local == name.local)
    }

    /// The names of its declared children and attributes, and whether it can have no others.
    pub fn members(&mut self, field: FieldId) -> (Vec<Name>, bool) {
        let outline = self.outline(field);
        let mut names: Vec<_> = outline.members.iter().map(|member| member.name).collect();
        names.dedup();
        (names, !outline.is_incomplete && outline.wildcards.is_empty())
    }

    /// Whether an ancestor of the field has the same declaration: the schema is recursive, so descent would not end.
    pub fn recurs(&self, field: FieldId) -> bool {
        let own = self.all[field].declaration;
        own.is_some() && self.ancestors(field).skip(1).any(|it| self.all[it].declaration == own)
    }

    /// The field itself, and then its ancestors.
    pub fn ancestors(&self, field: FieldId) -> impl Iterator<Item = FieldId> {
        std::iter::successors(Some(field), |&field| self.all[field].parent)
    }

    fn named(&self, parent: FieldId, name: &Name, is_root: bool) -> Option<FieldId> {
        let is_it = |field: &Field| {
            field.name.as_ref() == Some(name) && matches!(field.listing, Listing::OtherRoot(_)) == is_root
        };
        self.all[parent].children.iter().copied().find(|&child| is_it(&self.all[child]))
    }

    fn outline(&mut self, field: FieldId) -> Rc<Outline<'d>> {
        let FieldType { typings, outline } = &mut self.schemas.types[field];
        outline.get_or_insert_with(|| self.schemas.outlines.of(typings)).clone()
    }

    fn add(&mut self, parent: Option<FieldId>, name: Option<Name>, listing: Listing, typings: Typings<'d>) -> FieldId {
        let id = FieldId(self.all.len() as u32);
        let declaration = if let Some(Typing::Declared(it)) = typings.first() { Some(it.site()) } else { None };
        let (children, is_read, is_tested, is_certain, is_open) = Default::default();
        self.all.push(Field { parent, children, name, listing, declaration, is_read, is_tested, is_certain, is_open });
        parent.into_iter().for_each(|parent| self.all[parent].children.push(id));
        self.schemas.types.push(FieldType { typings, outline: None });
        id
    }
}

fn listing(outline: &Outline<'_>, name: &Name, parent: &[Typing<'_>]) -> Listing {
    let bounds = outline.named(name).map(|member| member.occurs);
    match bounds.reduce(|one, other| Occurs(one.0.min(other.0), one.1.saturating_add(other.1))) {
        Some(Occurs(least, most)) => {
            let may_be_nil = |it: &Typing<'_>| matches!(it, Typing::Declared(it) if it.attributes().is_nillable);
            let is_assured = parent.len() == 1 && !may_be_nil(&parent[0]);
            Listing::Declared(Occurs(if is_assured { least } else { 0 }, most))
        }
        // Any element may have `xsi:nil` and the like, and an undeclared prefix is reported separately.
        None if name.namespace.as_deref().is_none_or(|it| it == XSI) => Listing::Unknown,
        None if outline.is_incomplete || outline.admitting(name).is_some() => Listing::Unknown,
        None => Listing::Undeclared(hint(name, outline.members.iter().map(|member| &member.name))),
    }
}

pub fn hint<'n>(name: &Name, known: impl Iterator<Item = &'n Name> + Clone) -> Hint {
    if let Some(namesake) = known.clone().find(|it| it.local == name.local) {
        return Hint::Namespace(namesake.namespace.unwrap_or_default());
    }
    nearest_field(&name.local, known.map(|it| it.local.as_str())).map_or(Hint::None, |it| Hint::Similar(it.into()))
}

#[cfg(test)]
mod tests {
    use super::{Hint, Name, hint};

    #[test]
    fn a_field_with_another_number_is_not_suggested() {
        for (name, known, is_suggested) in [
            ("line4", "line1", false),
            ("aField27", "field2", false),
            ("line1", "line", true),
            ("lime1", "line1", true),
        ] {
            let [name, known] = [name, known].map(|local| Name::new(local.into(), None, false));
            assert_eq!(matches!(hint(&name, [&known].into_iter()), Hint::Similar(_)), is_suggested);
        }
    }
}
