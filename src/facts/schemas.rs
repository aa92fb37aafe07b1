//! What the schemas say of each path.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::inputs::{Content, Inputs, Path};
use super::paths::Paths;
use crate::model::{Name, Occurs, Outline, Place, Segment, Typing, TypingKey};
use crate::syntax::{Element as _, nearest};

impl<'a> Inputs<'a, '_> {
    pub fn add_schemas(&mut self, paths: &Paths) {
        if !self.wants_any(Self::ALL_SCHEMAS) && !self.wants_any(Self::ALL_MARKUP) {
            return;
        }
        let process = self.graph.process;
        let definitions = &process.definitions;
        // A path comes after its parent. Many are declared in the same way.
        let (mut outlines, mut shared) = (Vec::<Option<Rc<Outline<'_>>>>::new(), FxHashMap::default());
        let mut contents = FxHashMap::default();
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
                _ => Vec::new(),
            };
            let key: Vec<_> = typings.iter().map(Typing::key).collect();
            let outline = (!key.is_empty())
                .then(|| shared.entry(key).or_insert_with(|| Rc::new(definitions.outline(&typings))).clone());
            outline.iter().for_each(|outline| self.add_outline(id, outline));
            if !typings.is_empty() && self.wants_any(Self::PATH_CONTENT..Self::CONTENT_OCCURS + 1) {
                let content = self.add_content_of(typings.clone(), &mut contents);
                self.path_content(id, content);
            }
            self.add_declared(id, place, &typings);
            outlines.push(outline);
        }
    }

    /// Numbers the content, and all that it leads to which has no number yet.
    fn add_content_of<'d>(
        &mut self,
        typings: Vec<Typing<'d>>,
        numbers: &mut FxHashMap<Vec<TypingKey<'d>>, u32>,
    ) -> Content
    where
        'a: 'd,
    {
        let mut number = |typings: Vec<Typing<'d>>, pending: &mut Vec<_>| {
            let next = numbers.len() as u32;
            let number = *numbers.entry(typings.iter().map(Typing::key).collect()).or_insert(next);
            pending.extend((number == next).then_some((Content(number), typings)));
            Content(number)
        };
        let mut pending = Vec::new();
        let first = number(typings, &mut pending);
        while let Some((content, typings)) = pending.pop() {
            for member in self.graph.process.definitions.outline(&typings).members {
                let inner = number(vec![member.typing], &mut pending);
                let (Name { local, namespace }, Occurs(least, most)) = (&member.name, member.occurs);
                self.content_field(content, local, inner);
                self.content_occurs(content, local, namespace.as_deref().unwrap_or_default(), least, most, inner);
            }
        }
        first
    }

    fn add_step(&mut self, path: Path, name: &Name, around: &Outline<'_>) {
        let bounds = around.named(name).map(|member| (member.occurs.0, member.occurs.1));
        if let Some((least, most)) = bounds.reduce(|one, other| (one.0.min(other.0), one.1.saturating_add(other.1))) {
            self.schema_occurs(path, least, most);
        } else if around.admitting(name).is_some() {
            self.schema_admits(path);
        } else {
            let others = around.members.iter().filter(|it| it.name.is_attribute() == name.is_attribute());
            nearest(name.bare(), others.map(|it| it.name.bare()))
                .into_iter()
                .for_each(|it| self.schema_similar(path, it));
        }
    }

    fn add_outline(&mut self, path: Path, outline: &Outline<'_>) {
        for member in &outline.members {
            let (namespace, is_required) = (member.name.namespace.as_deref().unwrap_or("*"), member.occurs.0.min(1));
            match member.name.is_attribute() {
                true => self.schema_attribute(path, member.name.bare(), namespace, is_required),
                false => self.schema_child(path, &member.name.local, namespace, is_required),
            }
        }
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
            if declaration.node.is_set("nillable") {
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
