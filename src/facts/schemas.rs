//! What the schemas say of each path.

use super::Paths;
use super::inputs::{Inputs, Path};
use crate::bpel::{Name, Outline, Segment, Type};

impl Inputs<'_, '_> {
    pub fn add_schemas(&mut self, paths: &Paths) {
        let process = self.graph.process;
        // A path comes after its parent, and is given the parent's children of its name.
        let mut children: Vec<Vec<(Name, Type)>> = Vec::new();
        for (id, place) in paths.all() {
            let content = &process.variable(place.variable).content;
            let declared = match (place.segments.last(), paths.parent(id)) {
                (None | Some(Segment::Part(_)), _) => process.definitions.type_in(content, place.part()),
                (Some(Segment::Child(name, _)), Some(parent)) => {
                    let mut matching =
                        children[parent.0 as usize].iter().filter(|(child, _)| child.matches(name)).map(|(_, it)| it);
                    matching.next().filter(|&first| matching.all(|other| other == first)).cloned()
                }
                _ => None,
            };
            let outline = declared.as_ref().map(|declared| process.definitions.outline(declared));
            if let Some(outline) = &outline {
                // A variable or a part of a simple type is a value, not an element.
                let is_value = matches!(declared, Some(Type::Named(_)))
                    && !matches!(place.segments.last(), Some(Segment::Child(..)));
                self.add_outline(id, outline, is_value);
            }
            let known = outline.iter().flat_map(|outline| &outline.children).filter(|_| paths.has_children(id));
            children.push(known.map(|child| (child.name.clone(), child.content.clone())).collect());
        }
    }

    fn add_outline(&mut self, path: Path, outline: &Outline<'_>, is_value: bool) {
        for child in &outline.children {
            let namespace = child.name.namespace.as_deref().unwrap_or("*");
            self.schema_child(path, &child.name.local, namespace, (!child.is_optional).into());
        }
        if !outline.is_open {
            self.schema_closed(path);
        }
        if let Some(built_in) = outline.built_in.as_deref().filter(|_| !is_value) {
            self.schema_type(path, built_in);
        }
    }
}
