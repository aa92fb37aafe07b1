//! A request for a file, and what came of it.

use std::path::PathBuf;
use std::sync::Arc;

use roxmltree::NodeId;

use super::component::{Rank, Site};
use crate::model::files::{Import, Unresolved};
use crate::syntax::InputError;

pub struct Load {
    /// The index of the importing file. None for the process itself.
    pub importer: Option<usize>,
    /// For a file that no import refers to, `import.node` is the root of the process.
    pub import: Import,
    /// The process's own import that leads to the file, or else the root of the process.
    pub origin: NodeId,
    pub rank: Rank,
    pub outcome: Outcome,
    /// The file, and the descriptors that lead to it.
    pub paths: Arc<[PathBuf]>,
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
    /// The import gives no location.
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
            Outcome::Unreadable(error) => Some(error.with_line()),
            Outcome::Read { .. } | Outcome::Unlocated => None,
        }
    }
}
