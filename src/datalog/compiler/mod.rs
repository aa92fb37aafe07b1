//! From the text of rule files to a checked [`Program`].

mod check;
mod lexer;
mod metadata;
mod parser;
pub mod plan;
pub mod program;
pub mod strata;
pub mod syntax;
#[cfg(test)]
mod tests;
mod types;

pub use check::compile;
pub use program::Program;

/// A mistake in a rule file.
#[derive(Debug, thiserror::Error)]
#[error("{path}:{line}: {message}")]
pub struct RuleError {
    pub path: String,
    pub line: usize,
    pub message: String,
}

/// A mistake in the file that is being worked on.
#[derive(Debug)]
struct Mistake {
    line: usize,
    message: String,
}

impl Mistake {
    fn within(self, path: &str) -> RuleError {
        RuleError { path: path.to_owned(), line: self.line, message: self.message }
    }
}

type Checked<T> = Result<T, Mistake>;

fn mistake<T>(line: usize, message: impl Into<String>) -> Checked<T> {
    Err(Mistake { line, message: message.into() })
}

/// The end of a message that offers the candidate nearest to a misspelt name, or nothing.
pub fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    candidates
        .into_iter()
        .map(|candidate| (strsim::damerau_levenshtein(name, candidate), candidate))
        .filter(|&(distance, _)| distance <= name.len().div_ceil(3))
        .min()
        .map_or_else(String::new, |(_, nearest)| format!("; did you mean `{nearest}`?"))
}
