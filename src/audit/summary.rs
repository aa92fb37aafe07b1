//! The summary of a process: the relations that estate rules read, with each id resolved to a name and a place.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::analysis::Analysis;
use super::finding::{Place, Spot};
use super::subject::Subject;
use crate::datalog::compiler::types::Type;
use crate::model::estate::Call;
use crate::model::{Document, Library, Process, directives};
use crate::syntax::{Element, Span};

pub struct Summary {
    /// The text of the process, without its tree.
    pub file: Arc<Document>,
    pub name: String,
    pub root: Span,
    pub descriptor: Option<PathBuf>,
    pub(super) tables: Tables,
}

/// The relations of a summary.
#[derive(Clone)]
pub(super) struct Tables {
    /// The distinct values in `rows`. Ids of one kind keep the order that they have in the process.
    pub values: Vec<Value>,
    /// Each relation with its rows. A cell is an index into `values`.
    pub rows: Vec<(usize, Vec<Box<[u32]>>)>,
}

#[derive(Clone)]
pub(super) enum Value {
    Text(Box<str>),
    Number(i64),
    Key,
    Id(Box<Id>),
}

#[derive(Clone)]
pub(super) struct Id {
    pub name: Option<String>,
    /// The role, if the id is a node.
    pub role: Option<&'static str>,
    pub place: Option<Place>,
}

impl Summary {
    pub(super) fn new(path: &Path, process: &Process, tables: Tables, library: &Library) -> Self {
        let (path, root) = (library.identity(path), process.root_element());
        Summary {
            file: Document::of_text(&path, library.loader.name(&path), process.source.clone(), directives(root)),
            name: process.root.name.clone().unwrap_or_default(),
            root: root.span(),
            descriptor: process.definitions.project.as_ref().map(|(kind, folder)| folder.join(kind.file_name())),
            tables,
        }
    }
}

impl Tables {
    pub fn of(analysis: &Analysis<'_>) -> Self {
        let (rules, database) = (analysis.evaluation.rules, &analysis.evaluation.database);
        let mut kinds = Vec::new();
        let mut kind_of = |kind| {
            kinds.iter().position(|it| *it == kind).unwrap_or_else(|| {
                kinds.push(kind);
                kinds.len() - 1
            })
        };
        let mut cells = IndexSet::<_, FxBuildHasher>::default();
        let mut columns = Vec::new();
        for &relation in &rules.query.summary {
            let own: Vec<_> = rules.program.relations[relation].columns.iter().map(|it| kind_of(&it.kind)).collect();
            cells.extend(database.table(relation).rows().flat_map(|row| own.iter().copied().zip(row.iter().copied())));
            columns.push(own);
        }
        cells.sort_unstable();
        let table = |(&relation, kinds): (&usize, &Vec<usize>)| {
            let index = |(&kind, &cell): (&usize, &u32)| cells.get_index_of(&(kind, cell)).unwrap_or_default() as u32;
            (relation, database.table(relation).rows().map(|row| kinds.iter().zip(row).map(index).collect()).collect())
        };
        let filled =
            rules.query.summary.iter().zip(&columns).filter(|(relation, _)| database.table(**relation).len() > 0);
        let mut texts = FxHashMap::default();
        Tables {
            values: cells.iter().map(|&(kind, cell)| value(analysis, kinds[kind], cell, &mut texts)).collect(),
            rows: filled.map(table).collect(),
        }
    }

    pub fn places_mut(&mut self) -> impl Iterator<Item = &mut Place> {
        self.values.iter_mut().filter_map(|value| if let Value::Id(id) = value { id.place.as_mut() } else { None })
    }

    /// The calls of the process. `invokes` is the library's relation of that name.
    pub fn calls(&self, invokes: usize) -> Vec<Call> {
        let text =
            |cell: u32| if let Value::Text(text) = &self.values[cell as usize] { Some(text.to_string()) } else { None };
        let rows = self.rows.iter().filter(|(relation, _)| *relation == invokes).flat_map(|(_, rows)| rows);
        rows.filter_map(|row| text(row[1]).zip(text(row[2]))).collect()
    }
}

/// `texts` caches the copies of other files without their XML trees, so that a summary keeps no tree alive.
fn value(analysis: &Analysis<'_>, kind: &Type, cell: u32, texts: &mut FxHashMap<PathBuf, Arc<Document>>) -> Value {
    let kind = match kind {
        Type::Text => return Value::Text(analysis.show(kind, cell).into()),
        Type::Number => return Value::Number(analysis.evaluation.database.symbols.number(cell).unwrap_or_default()),
        Type::Id(kind) => kind.as_str(),
        _ => return Value::Key,
    };
    let mut place = Spot::of(kind, cell).map(|spot| analysis.place(spot));
    if let Some(file) = place.as_mut().and_then(|place| place.file.as_mut()) {
        *file = texts.entry(file.path.clone()).or_insert_with(|| file.without_tree(directives)).clone();
    }
    let role = (kind == "Node").then(|| analysis.graph.role_name(analysis.node(cell)));
    Value::Id(Box::new(Id { name: analysis.name(kind, cell), role, place }))
}
