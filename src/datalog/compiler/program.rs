//! Rule files after checking: names resolved, types known, bodies in an order that can run.

use serde::{Deserialize, Serialize};

use super::syntax::{Clause, Expr, Type};

pub type Texts = indexmap::IndexSet<String, rustc_hash::FxBuildHasher>;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Program {
    /// The kinds of id, each with its documentation.
    pub types: Vec<(String, String)>,
    pub relations: Vec<Relation>,
    /// The first are those of the schema, which declare the input relations.
    pub units: Vec<Unit>,
    /// Every string constant. A constant's value is its index.
    pub texts: Texts,
}

/// One file. It runs as a whole, after the files whose relations it reads.
#[derive(Debug, Serialize, Deserialize)]
pub struct Unit {
    pub path: String,
    pub is_built_in: bool,
    pub docs: String,
    /// Left out of the outline that `build.rs` stores, since ascent has them compiled.
    #[serde(skip)]
    pub clauses: Vec<Clause>,
    /// The relations of other files that it reads.
    pub inputs: Vec<usize>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Relation {
    pub name: String,
    pub unit: usize,
    pub line: usize,
    pub docs: String,
    pub columns: Vec<Type>,
    pub public: bool,
    /// Visible only to the built-in library, so that it is free to change.
    pub internal: bool,
    pub lattice: bool,
    pub on_demand: Option<OnDemand>,
    pub role: Option<Role>,
}

/// How a relation that is never stored is best asked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum OnDemand {
    /// With both arguments bound.
    Test,
    /// With the first bound, since it has few partners.
    Lookup,
}

/// What the tuples of a relation mean to the user.
#[derive(Debug, Serialize, Deserialize)]
pub enum Role {
    Finding(Finding),
    Related {
        of: String,
        message: String,
        bearing: Bearing,
    },
    Chain {
        of: String,
        message: String,
    },
    /// What to underline in a finding whose tuple starts with its other columns.
    Underline {
        of: String,
    },
    /// Why the rules that depend on its file cannot give a verdict.
    Unchecked {
        message: String,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Finding {
    pub id: String,
    pub severity: Level,
    pub message: String,
    pub label: Option<String>,
    /// The label of the places in its further `Node` columns.
    pub evidence: Option<String>,
    pub help: Option<String>,
    pub fold: Option<Vec<usize>>,
    /// The property that `compare` counts it under, if not that of its pack.
    pub property: Option<String>,
    /// What it claims about runs.
    pub confirm: Option<String>,
    /// Another rule, which may find the same defect.
    pub restates: Option<String>,
    /// The properties that are not said to hold once it is found, with spaces between them.
    pub obscures: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Note,
    Warning,
    Error,
}

impl Program {
    /// The value of a number or a string.
    pub fn constant(&self, expression: &Expr) -> Option<u32> {
        match expression {
            Expr::Number(number) => Some(*number),
            Expr::Text(text) => self.texts.get_index_of(text).map(|index| index as u32),
            _ => None,
        }
    }

    /// Those that a file declares, each with its index.
    pub fn relations_of(&self, unit: usize) -> impl Iterator<Item = (usize, &Relation)> {
        let first = self.relations.partition_point(|relation| relation.unit < unit);
        (first..).zip(&self.relations[first..]).take_while(move |(_, relation)| relation.unit == unit)
    }

    /// These files and all that they read, each after those that it reads.
    pub fn schedule(&self, wanted: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let (mut order, mut seen) = (Vec::new(), vec![false; self.units.len()]);
        wanted.into_iter().for_each(|unit| self.add_to_schedule(unit, &mut order, &mut seen));
        order
    }

    fn add_to_schedule(&self, unit: usize, order: &mut Vec<usize>, seen: &mut [bool]) {
        if !std::mem::replace(&mut seen[unit], true) {
            self.units[unit].inputs.iter().for_each(|&it| self.add_to_schedule(self.relations[it].unit, order, seen));
            order.push(unit);
        }
    }
}

impl Unit {
    /// The name of the folder that it lies in.
    pub fn folder(&self) -> &str {
        self.path.rsplit(['/', '\\']).nth(1).unwrap_or_default()
    }

    /// Whether it declares input relations.
    pub fn is_schema(&self) -> bool {
        self.is_built_in && self.folder() == "schema"
    }

    /// Whether it may export relations and use sets.
    pub fn is_library(&self) -> bool {
        self.folder() == "lib"
    }
}

impl Role {
    pub fn rule_id(&self) -> Option<&str> {
        match self {
            Role::Finding(Finding { id, .. }) | Role::Related { of: id, .. } | Role::Chain { of: id, .. } => Some(id),
            Role::Underline { of } => Some(of),
            Role::Unchecked { .. } => None,
        }
    }
}

/// What a related place is to its finding.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Bearing {
    Evidence,
    /// The same defect again.
    Repeat,
    /// Evidence that would bring the finding about on its own.
    Cause,
}

impl Relation {
    pub fn signature(&self) -> String {
        format!("{}({})", self.name, self.columns.iter().map(Type::to_string).collect::<Vec<_>>().join(", "))
    }

    /// The columns that a finding can point at.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        let is_place = |column: &Type| matches!(column, Type::Id(name) if name == "Node" || name == "Element");
        (0..self.columns.len()).filter(move |&column| is_place(&self.columns[column]))
    }

    /// The columns that hold this kind of id.
    pub fn columns_of<'a>(&'a self, id: &'a str) -> impl Iterator<Item = usize> + 'a {
        (0..self.columns.len()).filter(move |&column| matches!(&self.columns[column], Type::Id(name) if name == id))
    }
}

/// Splits a message into pieces of text, each with the `{N}` that follows it.
pub fn template_pieces(template: &str) -> impl Iterator<Item = (&str, Option<usize>)> {
    template.split_inclusive('}').map(|piece| {
        let placeholder = piece.strip_suffix('}').and_then(|open| open.rsplit_once('{'));
        match placeholder.map(|(text, column)| (text, column.parse())) {
            Some((text, Ok(column))) => (text, Some(column)),
            _ => (piece, None),
        }
    })
}

impl std::fmt::Display for Level {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(match self {
            Level::Note => "note",
            Level::Warning => "warning",
            Level::Error => "error",
        })
    }
}
