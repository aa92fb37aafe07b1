//! Declares the types and relations of each file, and of each instance of a template, and looks their names up.

use std::collections::HashMap;

use super::error::{Checked, require};
use super::metadata;
use super::program::{Input, Program, Relation};
use super::syntax::{Declaration, Expr, File, Kind, Name, TypeName, Use};
use super::types::{Column, Constant, Type, Vocabulary};

/// Limits on the instantiation of templates, which stop templates that use each other.
const MAX_NESTING: usize = 8;
const MAX_RELATIONS: usize = 20_000;

/// The names of one file, or of one instance of a template.
pub struct Scope<'s> {
    /// `source` is the file that the scope is written in, and `file` the one it runs in. They differ for an instance.
    pub source: usize,
    pub file: usize,
    /// What the names of its relations start with.
    prefix: String,
    types: HashMap<&'s str, Column>,
    /// By name: the scope's own relations, and the inputs and public relations of its instances.
    relations: HashMap<String, usize>,
    pub own: Vec<usize>,
    pub instances: Vec<(&'s Use, Scope<'s>)>,
}

pub struct Names<'s> {
    pub program: Program,
    pub sources: &'s [File],
    /// The exported relations of each name, in file order.
    exported: HashMap<String, Vec<usize>>,
}

impl<'s> Names<'s> {
    /// Declares the types and enums of all files. `program` must have its files, and nothing else yet.
    pub fn new(program: Program, sources: &'s [File]) -> Checked<Self> {
        let mut names = Names { program, sources, exported: HashMap::new() };
        (0..sources.len()).try_for_each(|file| names.declare_types(file)).map(|()| names)
    }

    pub fn declare_file(&mut self, file: usize) -> Checked<Scope<'s>> {
        let parameters = self.sources[file].template.iter().flatten();
        let types = parameters.map(|name| (name.text.as_str(), Column::of(Type::id(&name.text))));
        self.declare_scope(file, file, String::new(), types.collect())
    }

    /// Looks up a relation. A file's own relation hides a public one, and a user's hides a built-in one.
    pub fn relation(&self, name: &Name, scope: &Scope<'_>) -> Checked<usize> {
        let (relations, here) = (&self.program.relations, &self.program.files[scope.source]);
        let is_visible = |&index: &usize| {
            let is_offered = !relations[index].internal || (here.is_built_in && here.is_library());
            is_offered && self.can_see(scope.source, relations[index].file)
        };
        let public = || self.exported.get(&name.text)?.iter().copied().rfind(is_visible);
        scope.relations.get(&name.text).copied().or_else(public).ok_or_else(|| {
            let visible = self.exported.iter().filter(|(_, all)| all.iter().any(is_visible)).map(|(name, _)| name);
            let error = name.span.error(format!("unknown relation `{}`", name.text));
            match self.exported.get(&name.text).filter(|all| relations[all[0]].internal) {
                Some(_) => error.help("it is internal to the built-in library, and to a file that --override loads"),
                None => error.suggesting(&name.text, visible.chain(scope.relations.keys()).map(String::as_str)),
            }
        })
    }

    pub fn parameter(&self, name: &str, scope: &Scope<'_>) -> Option<usize> {
        scope.relations.get(name).copied().filter(|&it| self.program.relations[it].parameter.is_some())
    }

    /// A built-in file sees nothing of a user's.
    fn can_see(&self, reader: usize, other: usize) -> bool {
        self.program.files[other].is_built_in || !self.program.files[reader].is_built_in
    }

    fn declare_types(&mut self, file: usize) -> Checked<()> {
        let (source, here) = (&self.sources[file], &self.program.files[file]);
        for (name, docs) in &source.types {
            require(here.is_schema(), name.span, "only the schema declares types")?;
            self.program.types.push((name.text.clone(), docs.clone()));
        }
        for declared in &source.vocabularies {
            let (Name { text: name, span }, docs) = (declared.name.clone(), declared.docs.clone());
            require(!declared.public || here.is_library(), span, "`pub` is only for files in a folder named lib")?;
            let is_new = !self.program.vocabularies.iter().any(|it| it.name == name && it.span.file == file);
            require(is_new, span, "this file already has an enum of this name")?;
            let public = declared.public || here.is_schema();
            if self.program.files[file].is_schema() {
                // The schema comes first in every program, so its words have cells that generated code can name.
                self.program.constants.texts.extend(declared.words.iter().cloned());
            }
            self.program.vocabularies.push(Vocabulary { name, docs, words: declared.words.clone(), public, span });
        }
        Ok(())
    }

    fn declare_scope(
        &mut self,
        source: usize,
        file: usize,
        prefix: String,
        types: HashMap<&'s str, Column>,
    ) -> Checked<Scope<'s>> {
        let (relations, own, instances) = Default::default();
        let mut scope = Scope { source, file, prefix, types, relations, own, instances };
        let written = &self.sources[source];
        let is_parameter = |(_, it): &(usize, &Declaration)| it.parameter.is_some();
        let parameters = (self.program.relations.len()..).zip(&written.declarations).filter(is_parameter);
        let parameters: Vec<_> = parameters.map(|(index, it)| (it.name.text.as_str(), index)).collect();
        for declaration in &written.declarations {
            let mut relation = self.relation_for(declaration, &scope)?;
            let is_schema = self.program.files[source].is_schema();
            declaration
                .attributes
                .iter()
                .try_for_each(|it| metadata::apply(it, &mut relation, is_schema, &parameters))?;
            self.add(relation, &declaration.name, &mut scope)?;
        }
        written.uses.iter().try_for_each(|instance| self.instantiate(instance, &mut scope))?;
        Ok(scope)
    }

    fn instantiate(&mut self, instance: &'s Use, user: &mut Scope<'s>) -> Checked<()> {
        let (Name { text: name, span }, files) = (&instance.template, &self.program.files);
        let templates = (0..files.len()).filter(|&it| files[it].template.is_some() && self.can_see(user.source, it));
        let Some(source) = templates.clone().rfind(|&it| files[it].name == *name) else {
            let known: Vec<_> = templates.map(|it| files[it].name.as_str()).collect();
            let error =
                span.error(format!("unknown template `{name}`")).help(format!("use one of {}", known.join(", ")));
            return Err(error.suggesting(name, known));
        };
        let parameters = self.sources[source].template.as_deref().unwrap_or_default();
        if parameters.len() != instance.types.len() {
            let form = if parameters.is_empty() {
                String::new()
            } else {
                format!("<{}>", vec!["TYPE"; parameters.len()].join(", "))
            };
            let error = span.error(format!("wrong number of types for `{name}`"));
            return Err(error.help(format!("write `use {name}{form} as {};`", instance.name.text)));
        }
        let is_bounded = user.prefix.matches('.').count() < MAX_NESTING && self.program.relations.len() < MAX_RELATIONS;
        require(is_bounded, *span, "templates use each other in a circle, or past the limit of 20,000 relations")?;
        let is_new = user.instances.iter().all(|(other, _)| other.name.text != instance.name.text);
        require(is_new, instance.name.span, "this file already has an instance of this name")?;

        let types =
            parameters.iter().zip(&instance.types).map(|(name, given)| Ok((&*name.text, self.column(given, user)?)));
        let (types, prefix) = (types.collect::<Checked<_>>()?, format!("{}{}.", user.prefix, instance.name.text));
        let scope = self.declare_scope(source, user.file, prefix, types)?;
        for (declaration, &index) in self.sources[source].declarations.iter().zip(&scope.own) {
            if declaration.public || declaration.is_input {
                user.relations.insert(format!("{}.{}", instance.name.text, declaration.name.text), index);
            }
        }
        user.instances.push((instance, scope));
        Ok(())
    }

    fn relation_for(&self, declaration: &Declaration, scope: &Scope<'_>) -> Checked<Relation> {
        let (here, span) = (&self.program.files[scope.source], declaration.name.span);
        let mut columns: Vec<Column> = Vec::new();
        for (name, kind) in &declaration.columns {
            if let Some(name) = name.as_ref().filter(|it| columns.iter().any(|old| old.name.as_ref() == Some(&it.text)))
            {
                return Err(name.span.error("an earlier column has this name"));
            }
            columns.push(Column { name: name.as_ref().map(|it| it.text.clone()), ..self.column(kind, scope)? });
        }
        let is_set = |column: &Column| matches!(column.kind, Type::Set(_));
        let is_plain = !declaration.public && here.template.is_none() && !columns.iter().any(is_set);
        let message = "`pub`, templates, lattices and sets are only for files in a folder named lib";
        require(is_plain || here.is_library() || here.is_schema(), span, message)?;
        require(
            !declaration.lattice || columns.last().is_some_and(is_set),
            span,
            "the last column of a lattice is a `Set`",
        )?;
        require(!declaration.is_input || here.template.is_some(), span, "only a template has inputs")?;
        Ok(Relation {
            name: format!("{}{}", scope.prefix, declaration.name.text),
            file: scope.file,
            span,
            docs: if scope.prefix.is_empty() { declaration.docs.clone() } else { String::new() },
            public: scope.prefix.is_empty() && (declaration.public || here.is_schema()),
            internal: false,
            lattice: declaration.lattice,
            input: declaration.is_input.then_some(Input::Required),
            on_demand: None,
            parameter: declaration.parameter.as_ref().map(|default| self.default(default, &columns[0])).transpose()?,
            role: None,
            columns,
        })
    }

    fn default(&self, default: &Expr, column: &Column) -> Checked<Constant> {
        match (&default.kind, &column.kind) {
            (Kind::Number(number), Type::Number) => Ok(Constant::Number(*number)),
            (Kind::Text(text), Type::Text) => {
                column.vocabulary.map_or(Ok(()), |it| self.program.vocabularies[it].check(text, default.span))?;
                Ok(Constant::Text(text.clone()))
            }
            _ => Err(default
                .span
                .error("a parameter is a `Text`, a `Number` or a word of an enum, with a constant of that type")),
        }
    }

    /// Declares a relation. A user's may hide any built-in one, so that new built-in relations break no rule file.
    fn add(&mut self, relation: Relation, name: &Name, scope: &mut Scope<'_>) -> Checked<()> {
        let (program, index) = (&self.program, self.program.relations.len());
        let (here, is_exported) = (&program.files[scope.source], program.is_exported(&relation));
        let clashes = |&other: &usize| {
            is_exported && program.files[program.relations[other].file].is_built_in == here.is_built_in
        };
        let rival = || self.exported.get(&name.text)?.iter().copied().find(clashes);
        if let Some(other) = scope.relations.insert(name.text.clone(), index).or_else(rival) {
            let place = program.place(program.relations[other].span);
            return Err(name.span.error(format!("relation `{}` is already declared at {place}", name.text)));
        }
        if is_exported {
            self.exported.entry(name.text.clone()).or_default().push(index);
        }
        scope.own.push(index);
        self.program.relations.push(relation);
        Ok(())
    }

    fn column(&self, TypeName { name, element }: &TypeName, scope: &Scope<'_>) -> Checked<Column> {
        match element {
            Some(element) => Ok(Column::of(self.simple_column(element, scope)?.kind.set_of())),
            None => self.simple_column(name, scope),
        }
    }

    fn simple_column(&self, Name { text, span }: &Name, scope: &Scope<'_>) -> Checked<Column> {
        let is_own = |it: &Vocabulary| it.span.file == scope.source;
        let is_visible = |it: &Vocabulary| is_own(it) || (it.public && self.can_see(scope.source, it.span.file));
        let enums = self.program.vocabularies.iter().enumerate().filter(|(_, it)| is_visible(it));
        let vocabulary = enums.clone().filter(|(_, it)| it.name == *text).max_by_key(|(_, it)| is_own(it));
        let ids = self.program.types.iter().map(|(name, _)| name.as_str());
        match (text.as_str(), vocabulary) {
            (name, _) if scope.types.contains_key(name) => Ok(scope.types[name].clone()),
            (_, Some((index, _))) => Ok(Column { vocabulary: Some(index), ..Column::of(Type::Text) }),
            ("Number", _) => Ok(Column::of(Type::Number)),
            ("Text", _) => Ok(Column::of(Type::Text)),
            ("Key", _) => Ok(Column::of(Type::Key)),
            ("Set", _) => Ok(Column::of(Type::Set(None))),
            (name, _) if ids.clone().any(|id| id == name) => Ok(Column::of(Type::id(name))),
            (name, _) => {
                let known = ids.chain(enums.map(|(_, it)| it.name.as_str())).chain(["Number", "Text", "Key", "Set"]);
                Err(span.error(format!("unknown type `{name}`")).suggesting(name, known))
            }
        }
    }
}
