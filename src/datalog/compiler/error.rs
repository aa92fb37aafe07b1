//! Mistakes in rule files, and suggestions for misspelt names.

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
pub(super) struct Mistake {
    pub(super) line: usize,
    pub(super) message: String,
}

impl Mistake {
    pub(super) fn within(self, path: &str) -> RuleError {
        RuleError { path: path.to_owned(), line: self.line, message: self.message }
    }
}

pub(super) type Checked<T> = Result<T, Mistake>;

pub(super) fn mistake<T>(line: usize, message: impl Into<String>) -> Checked<T> {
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
