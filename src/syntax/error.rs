//! Why a file cannot be read.

use super::secrets::without_secrets;
use super::source::{Position, Source};

#[derive(Clone, Debug)]
pub struct InputError {
    pub cause: String,
    pub position: Option<Position>,
}

impl InputError {
    pub fn new(cause: impl Into<String>) -> Self {
        InputError { cause: cause.into(), position: None }
    }

    /// The cause, and its line if it has one.
    pub fn with_line(&self) -> String {
        self.position.map_or_else(|| self.cause.clone(), |at| format!("{}, at line {}", self.cause, at.line))
    }

    /// The error as a line that starts with the file and the place.
    pub fn about(&self, file: &str) -> String {
        let place = self.position.map(|at| format!(":{}:{}", at.line, at.column)).unwrap_or_default();
        without_secrets(&format!("{file}{place}: {}", self.cause)).into_owned()
    }

    pub fn unreadable(error: &std::io::Error) -> Self {
        InputError::new(format!("cannot read the file: {error}"))
    }

    pub fn at(source: &Source, offset: usize, cause: impl Into<String>) -> Self {
        InputError { cause: cause.into(), position: Some(source.position(offset)) }
    }
}
