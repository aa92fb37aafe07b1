//! Rule files after checking: names resolved, types known, templates written out.

use serde::{Deserialize, Serialize};

use super::clause::Clause;
use super::error::{RuleError, Span};
use super::roles::Role;
use super::types::{Column, Constant, Constants, Type, Vocabulary};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Program {
    /// The kinds of id, each with its documentation.
    pub types: Vec<(String, String)>,
    pub vocabularies: Vec<Vocabulary>,
    pub relations: Vec<Relation>,
    /// The relations that are parameters.
    pub parameters: Vec<usize>,
    /// The schema files, which declare the input relations, come first.
    pub files: Vec<RuleFile>,
    pub constants: Constants,
    /// The regular expressions, which are checked once the parameters are set.
    pub patterns: Vec<(Pattern, Span)>,
}

/// A rule file, which is evaluated as a unit, after the files whose relations it reads.
#[derive(Debug, Serialize, Deserialize)]
pub struct RuleFile {
    pub path: String,
    /// The names of the folder and of the file, without the extension. An override takes both from the file it
    /// replaces.
    pub folder: String,
    pub name: String,
    pub is_built_in: bool,
    /// The type parameters, if the file is a template. A template runs only through its instances.
    pub template: Option<Vec<String>>,
    pub docs: String,
    pub clauses: Vec<Clause>,
    /// The stored relations of other files that it reads.
    pub inputs: Vec<usize>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Relation {
    /// In an instance of a template, the name starts with the instance's name and a dot.
    pub name: String,
    /// The file that derives the relation. `span` is its declaration, which may lie in a template.
    pub file: usize,
    pub span: Span,
    pub docs: String,
    pub columns: Vec<Column>,
    pub public: bool,
    /// Visible only to the built-in library and its overrides, so that it is free to change.
    pub internal: bool,
    pub lattice: bool,
    pub input: Option<Input>,
    pub on_demand: Option<OnDemand>,
    /// The value of a parameter, which is its one tuple.
    pub parameter: Option<Constant>,
    pub role: Option<Role>,
}

/// Whether the user of a template must derive one of its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    Required,
    /// If the user has no clause for the input, the template's own clauses apply.
    Optional,
}

/// How an on-demand relation, which is never stored, is best queried.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum OnDemand {
    /// With both arguments bound.
    Test,
    /// With the first argument bound, since few tuples share it.
    Lookup,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Pattern {
    Written(String),
    Parameter(usize),
}

impl Program {
    /// The relations that a file derives, each with its index.
    pub fn relations_of(&self, file: usize) -> impl Iterator<Item = (usize, &Relation)> {
        let first = self.relations.partition_point(|relation| relation.file < file);
        (first..).zip(&self.relations[first..]).take_while(move |(_, relation)| relation.file == file)
    }

    /// The public relation of this name in the built-in files.
    pub fn exported(&self, name: &str) -> Option<usize> {
        self.relations.iter().position(|it| it.name == name && self.is_exported(it) && self.files[it.file].is_built_in)
    }

    /// Whether other files can read the relation.
    pub fn is_exported(&self, relation: &Relation) -> bool {
        relation.public && self.files[relation.file].template.is_none()
    }

    /// The wanted files and their transitive dependencies, in topological order.
    pub fn schedule(&self, wanted: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let (mut order, mut seen) = (Vec::new(), vec![false; self.files.len()]);
        wanted.into_iter().for_each(|file| self.add_to_schedule(file, &mut order, &mut seen));
        order
    }

    fn add_to_schedule(&self, file: usize, order: &mut Vec<usize>, seen: &mut [bool]) {
        if !std::mem::replace(&mut seen[file], true) {
            self.files[file].inputs.iter().for_each(|&it| self.add_to_schedule(self.relations[it].file, order, seen));
            order.push(file);
        }
    }

    /// The relation's name and columns, as a declaration writes them.
    pub fn signature(&self, relation: &Relation) -> String {
        let column = |column: &Column| {
            let kind = column.vocabulary.map_or(column.kind.to_string(), |it| self.vocabularies[it].name.clone());
            column.name.as_ref().map_or(kind.clone(), |name| format!("{name}: {kind}"))
        };
        format!("{}({})", relation.name, relation.columns.iter().map(column).collect::<Vec<_>>().join(", "))
    }

    pub fn place(&self, span: Span) -> String {
        format!("{}:{}", self.files[span.file].path, span.line)
    }

    /// Gives an error the path of its file.
    pub fn located(&self, error: RuleError) -> RuleError {
        let file = &self.files[error.span.file];
        error.within(&file.path)
    }
}

impl RuleFile {
    /// Whether the file declares input relations.
    pub fn is_schema(&self) -> bool {
        self.is_built_in && self.folder == "schema"
    }

    /// Whether the file may export relations, and declare sets.
    pub fn is_library(&self) -> bool {
        self.folder == "lib"
    }
}

impl Relation {
    /// The columns that a finding can point at.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        (0..self.columns.len())
            .filter(|&at| ["Node", "Element", "Location"].iter().any(|id| self.columns[at].kind.is_id(id)))
    }

    /// Whether the relation is usable only within the analysis of one process: it has sets, or is on demand.
    pub fn is_of_one_graph(&self) -> bool {
        self.on_demand.is_some() || self.columns.iter().any(|column| matches!(column.kind, Type::Set(_)))
    }

    /// The columns that hold this kind of id.
    pub fn columns_of<'a>(&'a self, id: &'a str) -> impl Iterator<Item = usize> + 'a {
        (0..self.columns.len()).filter(move |&at| self.columns[at].kind.is_id(id))
    }
}
