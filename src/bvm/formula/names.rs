//! What the argument of an atom refers to: `Name`, `@LINE`, `Name@LINE` or `@LINE:COLUMN`.

use crate::bvm::automaton::Aspect;
use crate::datalog::compiler::suggestion;
use crate::model::{Activity, Body, Process};
use crate::sorting::Arrange;
use crate::syntax::Source;

pub struct Names<'p> {
    source: &'p Source,
    activities: Vec<Subject<'p>>,
    scopes: Vec<Subject<'p>>,
    variables: Vec<Subject<'p>>,
    links: Vec<Subject<'p>>,
    /// The offsets of the scopes that have a compensation handler, apart from the process.
    pub compensable: Vec<usize>,
}

struct Subject<'p> {
    name: Option<&'p str>,
    offset: usize,
    id: usize,
}

impl<'p> Names<'p> {
    pub fn new(process: &'p Process) -> Self {
        let variables = process.variables.iter().enumerate().filter(|(_, variable)| !variable.is_borrowed);
        let links = process.links.iter().enumerate();
        let mut names = Names {
            source: &process.source,
            activities: Vec::new(),
            scopes: Vec::new(),
            variables: variables
                .map(|(id, it)| Subject { name: Some(&it.name), offset: it.span.start(), id })
                .collect(),
            links: links
                .map(|(id, it)| Subject {
                    name: Some(&it.name),
                    offset: it.declaration.unwrap_or_default().start(),
                    id,
                })
                .collect(),
            compensable: Vec::new(),
        };
        process.root.walk(&mut |activity| names.add(activity, activity.offset() == process.root.offset()));
        names.compensable.arrange();
        [&mut names.activities, &mut names.scopes].into_iter().for_each(|all| all.arrange_by_key(|subject| subject.id));
        names
    }

    fn add(&mut self, activity: &'p Activity, is_root: bool) {
        let offset = activity.offset();
        let subject = || Subject { name: activity.name.as_deref(), offset, id: offset };
        if !activity.wraps_invoke() {
            self.activities.push(subject());
        }
        if let Body::Scope(scope) = &activity.body {
            self.scopes.push(subject());
            if scope.compensation.is_some() && !is_root {
                self.compensable.push(offset);
            }
        }
    }

    fn subjects(&self, aspect: Aspect) -> (&'static str, &[Subject<'p>]) {
        match aspect {
            Aspect::Running | Aspect::Completed | Aspect::Skipped | Aspect::Faulted => ("activity", &self.activities),
            Aspect::Set => ("variable", &self.variables),
            Aspect::Link => ("link", &self.links),
            _ => ("scope", &self.scopes),
        }
    }

    fn matching<'a>(&self, subjects: &'a [Subject<'p>], text: &str) -> Vec<&'a Subject<'p>> {
        let (name, place) = text.rsplit_once('@').unwrap_or((text, ""));
        let is_there = |subject: &Subject<'_>| {
            let position = self.source.position(subject.offset);
            place == position.line.to_string() || place == format!("{}:{}", position.line, position.column)
        };
        let fits =
            |it: &&Subject<'_>| it.name == Some(text) || ((name.is_empty() || it.name == Some(name)) && is_there(it));
        subjects.iter().filter(fits).collect()
    }

    pub fn find(&self, aspect: Aspect, text: &str) -> Result<usize, String> {
        let (noun, subjects) = self.subjects(aspect);
        let mut found = self.matching(subjects, text);
        // A process is often named after its main activity.
        if found.len() > 1 && matches!(noun, "activity" | "scope") {
            found.retain(|subject| subject.offset != self.scopes[0].offset);
        }
        match found[..] {
            [subject] => Ok(subject.id),
            [] if noun == "scope" && !self.matching(&self.activities, text).is_empty() => {
                Err(format!("`{text}` is no scope, so it cannot be compensated"))
            }
            [] => Err(format!(
                "there is no {noun} `{text}`{}",
                suggestion(text, subjects.iter().filter_map(|it| it.name))
            )),
            _ => {
                let ways: Vec<_> = found.iter().take(8).map(|it| self.reference(aspect, it.id)).collect();
                Err(format!("`{text}` can mean more than one {noun}; write {}", ways.join(" or ")))
            }
        }
    }

    /// The subject's name, or else its line. The label need not be unique.
    pub fn label(&self, aspect: Aspect, id: usize) -> String {
        let label = |it: &Subject<'_>| {
            it.name.map_or_else(|| format!("line {}", self.source.line_of(it.offset)), str::to_owned)
        };
        self.subject(aspect, id).map(label).unwrap_or_default()
    }

    fn subject(&self, aspect: Aspect, id: usize) -> Option<&Subject<'p>> {
        let subjects = self.subjects(aspect).1;
        subjects.get(subjects.binary_search_by_key(&id, |subject| subject.id).ok()?)
    }

    /// The shortest form of argument that refers to this subject and no other.
    pub fn reference(&self, aspect: Aspect, id: usize) -> String {
        let subjects = self.subjects(aspect).1;
        let Some(subject) = self.subject(aspect, id) else { return String::new() };
        let position = self.source.position(subject.offset);
        let name = subject.name.filter(|name| name.trim() == *name && !name.contains(')')).unwrap_or_default();
        let ways = [name.to_owned(), format!("{name}@{}", position.line)];
        let plain = ways.into_iter().find(|way| !way.is_empty() && self.matching(subjects, way).len() == 1);
        plain.unwrap_or_else(|| format!("{name}@{}:{}", position.line, position.column))
    }
}
