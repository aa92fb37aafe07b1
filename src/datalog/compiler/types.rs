//! The types of columns, and the values that are written as constants.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::error::{Checked, Span};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Type {
    Number,
    Text,
    /// An interned tuple of values, made by `key(...)`.
    Key,
    /// A kind of id that the schema declares, or a parameter of a template.
    Id(String),
    /// A set. With no element type it only selects scenarios, and is compatible with any set.
    Set(Option<Box<Type>>),
    Truth,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub name: Option<String>,
    pub kind: Type,
    /// For a text, the index of the vocabulary that it is a word of.
    pub vocabulary: Option<usize>,
}

/// An `enum`: a closed list of texts, called its words.
#[derive(Debug, Serialize, Deserialize)]
pub struct Vocabulary {
    pub name: String,
    pub docs: String,
    pub words: Vec<String>,
    pub public: bool,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Constant {
    Number(i64),
    Text(String),
}

/// Each value is stored as a `u32` cell. A text is its index in `texts`. A number from 0 to just below this constant is
/// stored as itself, and any other as this constant plus its index in `numbers`.
pub const FIRST_LISTED_NUMBER: u32 = 1 << 31;
/// The cell that a partial function returns where it has no result.
pub const NO_VALUE: u32 = u32::MAX;

/// The interned texts and numbers.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Constants {
    pub texts: IndexSet<String, FxBuildHasher>,
    pub numbers: IndexSet<i64, FxBuildHasher>,
}

impl Constants {
    pub fn add(&mut self, constant: Constant) -> u32 {
        match constant {
            Constant::Text(text) => self.texts.insert_full(text).0 as u32,
            Constant::Number(number) => {
                as_itself(number).unwrap_or_else(|| FIRST_LISTED_NUMBER + self.numbers.insert_full(number).0 as u32)
            }
        }
    }
}

pub fn as_itself(number: i64) -> Option<u32> {
    u32::try_from(number).ok().filter(|&small| small < FIRST_LISTED_NUMBER)
}

impl Type {
    pub fn id(name: &str) -> Type {
        Type::Id(name.to_owned())
    }

    pub fn is_id(&self, wanted: &str) -> bool {
        matches!(self, Type::Id(name) if name == wanted)
    }

    pub fn set_of(self) -> Type {
        Type::Set(Some(Box::new(self)))
    }
}

impl Column {
    pub fn of(kind: Type) -> Self {
        Column { name: None, kind, vocabulary: None }
    }
}

impl Vocabulary {
    pub fn check(&self, word: &str, span: Span) -> Checked<()> {
        if self.words.iter().any(|known| known == word) {
            return Ok(());
        }
        let error = span.error(format!("{word:?} is not a word of `{}`", self.name));
        let listed: Vec<_> = self.words.iter().map(|word| format!("{word:?}")).collect();
        Err(error
            .help(format!("use one of {}", listed.join(", ")))
            .suggesting(word, self.words.iter().map(String::as_str)))
    }
}

impl std::fmt::Display for Type {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Type::Number => out.write_str("Number"),
            Type::Text => out.write_str("Text"),
            Type::Key => out.write_str("Key"),
            Type::Id(name) => out.write_str(name),
            Type::Set(None) => out.write_str("Set"),
            Type::Set(Some(element)) => write!(out, "Set<{element}>"),
            Type::Truth => out.write_str("a condition"),
        }
    }
}

impl std::fmt::Display for Constant {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Constant::Number(number) => write!(out, "{number}"),
            Constant::Text(text) => write!(out, "{text:?}"),
        }
    }
}
