//! What the schemas allow at one place of a variable.

use rustc_hash::FxHashMap;

use super::Definitions;
use super::schema::{Definition, Particle, Schemas, Type};
use crate::bpel::{Content, Name, QName};
use crate::limits;

/// Each takes a level of the stack.
const MAX_FOLLOWED: usize = 10_000;

#[derive(Default)]
pub struct Outline<'d> {
    pub children: Vec<Child<'d>>,
    /// A wildcard, a substitution, an extension or a missing definition allows other children too.
    pub is_open: bool,
    /// The built-in type of its text, such as `boolean`.
    pub built_in: Option<String>,
    /// The definitions that have gone into it, which ends a circular one.
    followed: Vec<QName>,
}

pub struct Child<'d> {
    pub name: &'d Name,
    pub content: &'d Type,
    pub is_optional: bool,
}

impl Definitions {
    /// The type of a variable, or of one part of its message.
    pub fn type_in(&self, content: &Content, part: Option<&str>) -> Option<Type> {
        match (content, part) {
            (Content::Element(name), None) => Some(Type::OfElement(name.clone())),
            (Content::Type(name), None) => Some(Type::Named(name.clone())),
            (Content::Message { name, .. }, Some(part)) => {
                self.message(name)?.iter().find(|known| known.name == part).map(|known| known.content.clone())
            }
            _ => None,
        }
    }

    /// Whether the definitions of a variable's message, element or type are at hand.
    pub fn defines(&self, content: &Content) -> bool {
        let has = |content: &Type| match content {
            Type::OfElement(name) => self.global(name, |it| &it.elements).is_some(),
            Type::Named(name) => is_built_in(name) || self.global(name, |it| &it.types).is_some(),
            Type::Any | Type::Inline(_) => true,
        };
        match content {
            Content::Message { name, .. } => {
                self.message(name).is_some_and(|parts| parts.iter().all(|it| has(&it.content)))
            }
            _ => self.type_in(content, None).as_ref().is_none_or(has),
        }
    }

    pub fn outline<'d>(&'d self, content: &'d Type) -> Outline<'d> {
        let mut outline = Outline::default();
        let mut content = content;
        while let Type::OfElement(name) = content {
            let is_new = !outline.followed.contains(name);
            outline.followed.push(name.clone());
            let is_fixed = is_new && !self.any_schema(|it| it.substitutable.contains(name));
            content = self.global(name, |it| &it.elements).filter(|_| is_fixed).unwrap_or(&Type::Any);
        }
        outline.followed.clear();
        match content {
            Type::Named(name) => {
                outline.is_open = self.any_schema(|it| it.extended.contains(name));
                self.add_type(name, &mut outline);
            }
            Type::Inline(definition) => self.add_definition(definition, false, &mut outline),
            Type::Any | Type::OfElement(_) => outline.is_open = true,
        }
        outline
    }

    fn add_type<'d>(&'d self, name: &QName, outline: &mut Outline<'d>) {
        if is_built_in(name) && name.local != "anyType" {
            outline.built_in = Some(name.local.clone());
        } else {
            self.add_named(name, |it| &it.types, false, outline);
        }
    }

    fn add_named<'d>(&'d self, name: &QName, table: Table<Definition>, is_optional: bool, outline: &mut Outline<'d>) {
        match self.global(name, table).filter(|_| !outline.followed.contains(name)) {
            Some(definition) => {
                limits::require(outline.followed.len() < MAX_FOLLOWED, "10,000 types and groups in one type");
                outline.followed.push(name.clone());
                self.add_definition(definition, is_optional, outline);
            }
            None => outline.is_open = true,
        }
    }

    fn add_definition<'d>(&'d self, definition: &'d Definition, all_optional: bool, outline: &mut Outline<'d>) {
        outline.is_open |= definition.is_open;
        definition.base.iter().for_each(|base| self.add_type(base, outline));
        for (particle, is_optional) in &definition.particles {
            let is_optional = all_optional || *is_optional;
            match particle {
                Particle::Element(name, content) => {
                    if let Type::OfElement(global) = content {
                        outline.is_open |= self.any_schema(|it| it.substitutable.contains(global))
                            || self.global(global, |it| &it.elements).is_none();
                    }
                    outline.children.push(Child { name, content, is_optional });
                }
                Particle::Group(name) => {
                    outline.is_open |= self.any_schema(|it| it.extended.contains(name));
                    self.add_named(name, |it| &it.groups, is_optional, outline);
                }
            }
        }
    }

    /// A global definition. One from a schema without a namespace may have been included into any.
    fn global<T: PartialEq>(&self, name: &QName, table: Table<T>) -> Option<&T> {
        let is_declared = self.any_schema(|it| table(it).contains_key(name));
        let name = if is_declared { name } else { &QName::new("", &name.local) };
        self.agreed(|file| table(&file.schemas).get(name))
    }

    fn any_schema(&self, test: impl Fn(&Schemas) -> bool) -> bool {
        self.declarations().any(|file| test(&file.schemas))
    }
}

type Table<T> = fn(&Schemas) -> &FxHashMap<QName, T>;

fn is_built_in(name: &QName) -> bool {
    name.namespace.starts_with("http://www.w3.org/") && name.namespace.ends_with("/XMLSchema")
}
