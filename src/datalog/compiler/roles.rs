//! What the tuples of a relation mean to the user.

use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub enum Role {
    Finding(Box<Finding>),
    Related {
        of: String,
        message: Message,
        bearing: Bearing,
        /// For a cause, which becomes a finding.
        label: Option<Message>,
        help: Option<Message>,
    },
    Chain {
        of: String,
        message: Message,
    },
    /// A step from one key to another, on the path that leads to the key of a finding.
    Step {
        message: Message,
    },
    /// What to underline in a finding. The last column says what, and the others match the finding's first columns.
    Underline {
        of: String,
    },
    /// Why the rules that depend on its file cannot give a verdict.
    Unchecked {
        message: Message,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Finding {
    pub id: String,
    pub severity: Level,
    pub consequence: Option<Consequence>,
    pub message: Message,
    pub label: Option<Message>,
    /// The label of the places in its further `Node` columns.
    pub evidence: Option<Message>,
    pub help: Option<Message>,
    pub fold: Option<Vec<usize>>,
    /// The property that `compare` counts it under, if not that of its pack.
    pub property: Option<String>,
    /// The claim about runs that `--confirm` tests.
    pub confirm: Option<String>,
    /// Another rule, which may find the same defect.
    pub restates: Option<String>,
    /// The properties, separated by spaces, that are not reported as holding where this rule has an error or a warning.
    pub obscures: Option<String>,
    pub is_for_mediators: bool,
}

/// A text with placeholders for values.
pub type Message = Vec<Piece>;

#[derive(Debug, Serialize, Deserialize)]
pub enum Piece {
    Text(String),
    Column(usize),
    /// The value of a parameter, by the index of its relation.
    Parameter(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Note,
    Warning,
    Error,
}

/// What a defect leads to, from the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Consequence {
    Hang,
    WrongData,
    Fault,
    Refused,
    NoEffect,
}

impl Consequence {
    pub const NAMES: [(&str, Consequence); 5] = [
        ("hang", Consequence::Hang),
        ("wrong-data", Consequence::WrongData),
        ("fault", Consequence::Fault),
        ("refused", Consequence::Refused),
        ("no-effect", Consequence::NoEffect),
    ];

    pub fn clause(self) -> &'static str {
        match self {
            Consequence::Hang => "a caller or the instance hangs",
            Consequence::WrongData => "data is wrong",
            Consequence::Fault => "the instance faults",
            Consequence::Refused => "an engine may refuse the process",
            Consequence::NoEffect => "code has no effect",
        }
    }
}

/// What a related place is to its finding.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Bearing {
    Evidence,
    /// The same defect again.
    Repeat,
    /// The place to fix. The finding's own place shows only a symptom.
    Cause,
}

impl Role {
    pub fn rule_id(&self) -> Option<&str> {
        match self {
            Role::Finding(finding) => Some(&finding.id),
            Role::Related { of, .. } | Role::Chain { of, .. } | Role::Underline { of } => Some(of),
            Role::Step { .. } | Role::Unchecked { .. } => None,
        }
    }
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
