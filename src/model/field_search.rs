//! Finds the fields that a user means by a text such as `$order.payload/ns:line/price`.

use super::definitions::{Typing, Typings};
use super::ids::VarId;
use super::maps::Listing;
use super::place::{Name, Segment};
use super::process::Process;
use super::variable::Content;
use crate::syntax::nearest;

/// Bounds the search, since a recursive schema has infinitely many fields.
const MAX_DEPTH: usize = 12;
const MAX_VISITS: usize = 200_000;

/// A variable or one of its parts, and local names below that.
#[derive(Clone, PartialEq)]
pub struct NamedField {
    pub variable: VarId,
    pub part: Option<String>,
    pub steps: Vec<String>,
}

impl NamedField {
    /// The path from the variable to the field, in the notation of `rules/lib/trails.dl`.
    pub fn trail(&self) -> String {
        let steps = self.part.iter().map(|part| format!(".{part}")).chain(self.steps.iter().cloned());
        steps.map(|step| step + "/").collect()
    }
}

impl Process {
    /// The fields that the text names. If it starts with no variable, these are all fields whose paths end in it.
    pub fn fields_named(&self, text: &str) -> Result<Vec<NamedField>, String> {
        let names = local_names(text);
        let (first, rest) = names.split_first().map_or(("", &names[..]), |(first, rest)| (first, rest));
        let (mut fields, mut objection) = (Vec::new(), None);
        for (id, variable) in (0..).map(VarId).zip(&self.variables).filter(|(_, it)| !it.is_borrowed) {
            let Some(part) = first.strip_prefix(&variable.name).filter(|it| it.is_empty() || it.starts_with('.'))
            else {
                continue;
            };
            let (field, own) = self.field_in(id, part.strip_prefix('.'), rest);
            match own.filter(|_| !self.uses_stray(&field)) {
                Some(cause) => objection = Some(cause),
                None => fields.push(field),
            }
        }
        if fields.is_empty() && objection.is_none() {
            fields = self.fields_ending_in(&names);
        }
        let similar =
            || nearest(first.split('.').next().unwrap_or(first), self.variables.iter().map(|it| it.name.as_str()));
        let unknown = || format!("no variable or field is called `{text}`{}", hint(similar()));
        if fields.is_empty() { Err(objection.unwrap_or_else(unknown)) } else { Ok(fields) }
    }

    /// Whether the process or a map names the last step of a field, although its schema does not.
    fn uses_stray(&self, field: &NamedField) -> bool {
        let is_it = |name: &Name| field.steps.last().is_some_and(|last| name.local == **last);
        let places = self.expressions.iter().flat_map(|it| &it.selections).filter(|it| it.1.variable == field.variable);
        let mut of_maps = self.maps.calls.iter().flat_map(|call| &call.run.fields);
        places.flat_map(|it| &it.1.segments).any(|it| matches!(it, Segment::Child(name, _) if is_it(name)))
            || of_maps.any(|it| matches!(it.listing, Listing::Undeclared(_)) && it.name.as_ref().is_some_and(is_it))
    }

    fn field_in(&self, variable: VarId, part: Option<&str>, mut steps: &[String]) -> (NamedField, Option<String>) {
        let content = &self.variable(variable).content;
        let parts = if let Content::Message { parts: Some(parts), .. } = content { &parts[..] } else { &[] };
        let part = match (part, steps, parts) {
            (None, [first, rest @ ..], _) if parts.contains(&first.as_str().into()) => {
                steps = rest;
                Some(first.as_str())
            }
            (None, [_, ..], [only]) => Some(only.as_str()),
            _ => part,
        };
        let mut typings = self.definitions.typings(content, part);
        let is_root = |step: &String| self.definitions.root_element(content, part).is_some_and(|it| it.local == **step);
        if steps.first().is_some_and(|first| is_root(first) && self.child(&typings, first).is_err()) {
            steps = &steps[1..];
        }
        let stray = part.filter(|part| !parts.is_empty() && parts.iter().all(|it| it != part));
        let mut objection = stray.map(|part| {
            format!(
                "its message has no part `{part}`, only `{}`",
                Vec::from_iter(parts.iter().map(|it| it.as_str())).join("`, `")
            )
        });
        for step in steps {
            typings = self.child(&typings, step).unwrap_or_else(|cause| {
                objection.get_or_insert(cause);
                Typings::new()
            });
        }
        (NamedField { variable, part: part.map(str::to_owned), steps: steps.to_vec() }, objection)
    }

    fn child<'p>(&'p self, parent: &[Typing<'p>], local: &str) -> Result<Typings<'p>, String> {
        let (outline, name) = (self.definitions.outline(parent), Name { local: local.into(), namespace: None });
        let typings = self.definitions.typings_in(&outline, &name);
        if typings.is_empty() && !parent.is_empty() && !outline.is_incomplete && outline.admitting(&name).is_none() {
            let similar = nearest(local, outline.members.iter().map(|member| member.name.local.as_str()));
            return Err(format!("its schema has no `{local}` there{}", hint(similar)));
        }
        Ok(typings)
    }

    fn fields_ending_in(&self, names: &[String]) -> Vec<NamedField> {
        let mut pending = std::collections::VecDeque::new();
        for (variable, content) in (0..).map(VarId).zip(self.variables.iter().map(|it| &it.content)) {
            let parts = if let Content::Message { parts, .. } = content {
                parts.iter().flatten().map(|part| Some(part.to_string())).collect()
            } else {
                vec![None]
            };
            for part in parts {
                let root = self.definitions.root_element(content, part.as_deref()).map(|it| it.local.to_string());
                let typings = self.definitions.typings(content, part.as_deref());
                pending.push_back((NamedField { variable, part, steps: Vec::new() }, root, typings));
            }
        }
        let mut found = Vec::new();
        for _ in 0..MAX_VISITS {
            let Some((field, root, typings)) = pending.pop_front() else { break };
            if !names.is_empty() && Vec::from_iter(root.iter().chain(&field.steps).cloned()).ends_with(names) {
                found.push(field);
            } else if field.steps.len() < MAX_DEPTH && pending.len() < MAX_VISITS {
                for member in self.definitions.outline(&typings).members {
                    let steps = [&field.steps[..], &[member.name.local.to_string()]].concat();
                    pending.push_back((NamedField { steps, ..field.clone() }, root.clone(), [member.typing].into()));
                }
            }
        }
        found
    }
}

/// The local names of a path's steps, without `$`, prefixes, namespaces and predicates.
fn local_names(text: &str) -> Vec<String> {
    let mut depth = 0usize;
    let is_outside = |character: &char| {
        let before = depth;
        depth = (depth + usize::from("[{".contains(*character))).saturating_sub(usize::from("]}".contains(*character)));
        before == 0 && depth == 0
    };
    let bare: String = text.trim().trim_start_matches('$').chars().filter(is_outside).collect();
    let local = |step: &str| match step.split_once(':') {
        Some((prefix, local)) => [if prefix.starts_with('@') { "@" } else { "" }, local].concat(),
        None => step.to_owned(),
    };
    bare.split('/').filter(|step| !matches!(*step, "" | "text()")).map(local).collect()
}

fn hint(similar: Option<&str>) -> String {
    similar.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default()
}
