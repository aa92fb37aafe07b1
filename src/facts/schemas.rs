//! What the schemas say of each path.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::inputs::{Content, Inputs, Path};
use super::paths::Paths;
use crate::model::{Name, Occurs, Outline, Outlines, Place, Segment, Typing};
use crate::syntax::{Element as _, nearest_field};

impl Inputs<'_, '_> {
    pub fn add_schemas(&mut self, paths: &Paths) {
        if !self.wants_any(Self::ALL_SCHEMAS) && !self.wants_any(Self::ALL_MARKUP) {
            return;
        }
        let process = self.graph.process;
        let definitions = &process.definitions;
        // The outline of each path. A parent's is ready first, since a path comes after its parent.
        let mut outlines = Vec::<Option<Rc<Outline<'_>>>>::new();
        let mut shared = Outlines::new(definitions);
        for (id, place) in paths.all() {
            let content = &process.variable(place.variable).content;
            let around = paths.parent(id).and_then(|parent| outlines[parent.0 as usize].clone());
            let typings = match (place.segments.last(), around) {
                (None | Some(Segment::Part(_)), _) => {
                    let parts = definitions.part(content, place.part());
                    parts.iter().for_each(|part| self.path_declaration(id, self.element_at(part.site())));
                    definitions.typings(content, place.part())
                }
                (Some(Segment::Child(name, _)), Some(around)) => {
                    self.add_step(id, name, &around);
                    definitions.typings_in(&around, name)
                }
                _ => Default::default(),
            };
            let number = (!typings.is_empty()).then(|| shared.number_of(&typings));
            let outline = number.and_then(|number| shared.numbered(number));
            if let (Some(number), Some(outline)) = (number, &outline) {
                self.add_members(id, outline);
                self.add_openness(id, outline);
                self.path_content(id, Content(number as u32));
            }
            self.add_declared(id, place, &typings);
            outlines.push(outline);
        }
        (0..).map(Content).zip(shared.all()).for_each(|(id, outline)| self.add_content_members(id, outline));
        self.add_contents(shared, paths);
    }

    /// Emits the members of each outline, whose number is its `Content` id. The types of members are numbered on the
    /// way, so this covers every type that a path can lead to.
    fn add_contents(&mut self, mut outlines: Outlines<'_>, paths: &Paths) {
        let wants_all = self.wants(Self::CONTENT_FIELD) || self.wants(Self::CONTENT_OCCURS);
        let steps: FxHashSet<_> = paths.all().filter_map(|(_, place)| place.segments.last()?.name()).collect();
        for content in (0..).map(Content) {
            let Some(outline) = outlines.numbered(content.0 as usize) else { return };
            for member in &outline.members {
                let is_step = steps.contains(member.name.local.as_str());
                if !(wants_all || (is_step && self.wants(Self::CONTENT_STEP))) {
                    continue;
                }
                let inner = Content(outlines.number_of(std::slice::from_ref(&member.typing)) as u32);
                let (Name { local, namespace }, Occurs(least, most)) = (&member.name, member.occurs);
                self.content_field(content, local, inner);
                if is_step {
                    self.content_step(content, local, inner);
                }
                self.content_occurs(content, local, namespace.as_deref().unwrap_or_default(), least, most, inner);
            }
        }
    }

    fn add_step(&mut self, path: Path, name: &Name, around: &Outline<'_>) {
        let bounds = around.named(name).map(|member| (member.occurs.0, member.occurs.1));
        if let Some((least, most)) = bounds.reduce(|one, other| (one.0.min(other.0), one.1.saturating_add(other.1))) {
            self.schema_occurs(path, least, most);
        } else if around.admitting(name).is_some() {
            self.schema_admits(path);
        } else {
            let others = around.members.iter().filter(|it| it.name.is_attribute() == name.is_attribute());
            nearest_field(name.bare(), others.map(|it| it.name.bare()))
                .into_iter()
                .for_each(|it| self.schema_similar(path, it));
        }
    }

    fn add_members(&mut self, path: Path, outline: &Outline<'_>) {
        if !self.wants(Self::SCHEMA_CHILD) && !self.wants(Self::SCHEMA_ATTRIBUTE) {
            return;
        }
        for (name, namespace, is_required) in members(outline) {
            match name.is_attribute() {
                true => self.schema_attribute(path, name.bare(), namespace, is_required),
                false => self.schema_child(path, &name.local, namespace, is_required),
            }
        }
    }

    fn add_content_members(&mut self, content: Content, outline: &Outline<'_>) {
        for (name, namespace, is_required) in members(outline) {
            match name.is_attribute() {
                true => self.content_attribute(content, name.bare(), namespace, is_required),
                false => self.content_child(content, &name.local, namespace, is_required),
            }
        }
    }

    fn add_openness(&mut self, path: Path, outline: &Outline<'_>) {
        for wildcard in outline.wildcards.iter().map(|it| it.node) {
            let sort = if wildcard.local() == "any" { "element" } else { "attribute" };
            self.schema_wildcard(path, sort, wildcard.value("namespace").unwrap_or("##any"));
        }
        if !outline.is_incomplete {
            self.schema_complete(path);
            if outline.wildcards.iter().all(|wildcard| wildcard.node.local() != "any") {
                self.schema_closed(path);
            }
        }
    }

    fn add_declared(&mut self, path: Path, place: &Place, typings: &[Typing<'_>]) {
        for typing in typings {
            let Typing::Declared(declaration) = typing else { continue };
            let element = self.element_at(declaration.site());
            self.path_declaration(path, element);
            self.add_lone_element(element, declaration.node);
            if declaration.attributes().is_nillable {
                self.schema_nillable(path);
            }
        }
        let Some(simple) = self.graph.process.definitions.simple(typings) else { return };
        simple.facets.iter().for_each(|(facet, value)| self.schema_facet(path, facet, value));
        let Some(built_in) = simple.built_in else { return };
        self.schema_value_type(path, &built_in);
        let is_attribute = matches!(place.segments.last(), Some(Segment::Child(name, _)) if name.is_attribute());
        if !is_attribute && matches!(typings[0], Typing::Declared(_)) {
            self.schema_type(path, &built_in);
        }
    }
}

/// Each child and attribute, with its namespace or `*`, and whether it must be there.
fn members<'o>(outline: &'o Outline<'_>) -> impl Iterator<Item = (&'o Name, &'o str, bool)> {
    outline.members.iter().map(|it| (&it.name, it.name.namespace.as_deref().unwrap_or("*"), it.occurs.0 > 0))
}
