//! What a location has led to: a file, or the reason why there is none.

use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone)]
pub struct Located {
    /// The file, and then the descriptors through which the location was resolved.
    pub paths: Arc<[PathBuf]>,
    /// The location names the file itself, and not something that a server makes of it.
    pub is_exact: bool,
    /// The location matches the file's name, or a folder's, only if letter case is ignored.
    pub is_miscased: bool,
}

#[derive(Clone)]
pub struct Unresolved {
    pub expected_at: Expected,
    pub cause: String,
    /// The argument of `--import-map` that would resolve the location.
    pub mapping: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Expected {
    /// The file should be in the checkout, so it is truly missing.
    Local,
    Elsewhere,
    Engine,
}

impl Located {
    pub fn exactly(file: PathBuf, is_miscased: bool) -> Self {
        Located { paths: Arc::new([file]), is_exact: true, is_miscased }
    }

    pub fn file(&self) -> &PathBuf {
        &self.paths[0]
    }
}

impl Unresolved {
    pub(super) fn new(expected_at: Expected, cause: impl Into<String>) -> Self {
        Unresolved { expected_at, cause: cause.into(), mapping: None }
    }
}
