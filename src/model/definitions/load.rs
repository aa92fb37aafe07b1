//! A request for a file, and what came of it.

use std::path::PathBuf;

use roxmltree::NodeId;

use super::component::{Rank, Site};
use crate::model::files::{Import, Unresolved};
use crate::syntax::InputError;

pub struct Load {
    /// The index of the file that asks, if it is not the process.
    pub importer: Option<usize>,
    /// Its node is the root of the process for a file that no element asks for.
    pub import: Import,
    /// The element of the process that leads to it, or else its root.
    pub origin: NodeId,
    pub rank: Rank,
    pub outcome: Outcome,
    /// The file, and the descriptors that lead to it.
    pub paths: Vec<PathBuf>,
}

pub enum Outcome {
    Read {
        file: usize,
        /// As in [`crate::model::files::Located`].
        is_exact: bool,
        is_miscased: bool,
    },
    Unresolved(Unresolved),
    Unreadable(InputError),
    /// It gives no location.
    Unlocated,
}

impl Load {
    pub fn site(&self) -> Site {
        Site { file: self.importer, node: self.import.node }
    }

    pub fn file(&self) -> Option<usize> {
        if let Outcome::Read { file, .. } = self.outcome { Some(file) } else { None }
    }

    /// Why the file could not be read.
    pub fn failure(&self) -> Option<String> {
        match &self.outcome {
            Outcome::Unresolved(unresolved) => Some(unresolved.cause.clone()),
            Outcome::Unreadable(InputError { cause, position: Some(at) }) => {
                Some(format!("{cause}, at line {}", at.line))
            }
            Outcome::Unreadable(error) => Some(error.cause.clone()),
            Outcome::Read { .. } | Outcome::Unlocated => None,
        }
    }
}
