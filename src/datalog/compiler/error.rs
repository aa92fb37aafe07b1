//! Mistakes in rule files, and suggestions for misspelt names.

use serde::{Deserialize, Serialize};

/// Where something is written: the index of its file, its first line, and its bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub file: usize,
    pub line: usize,
    pub start: usize,
    pub end: usize,
}

/// A mistake in a rule file.
#[derive(Debug, thiserror::Error)]
#[error("{path}:{}: {message}{}", span.line, help.as_ref().map(|help| format!("; {help}")).unwrap_or_default())]
pub struct RuleError {
    /// Empty until [`RuleError::within`] gives it.
    pub path: String,
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
}

pub type Checked<T> = Result<T, RuleError>;

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    pub fn error(self, message: impl Into<String>) -> RuleError {
        RuleError { path: String::new(), span: self, message: message.into(), help: None }
    }
}

impl RuleError {
    pub fn help(self, help: impl Into<String>) -> Self {
        RuleError { help: Some(help.into()), ..self }
    }

    /// Sets the help to the candidate nearest to a misspelt name. If none is near, the help is unchanged.
    pub fn suggesting<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        let help = nearest(name, candidates).map(|nearest| format!("did you mean `{nearest}`?"));
        RuleError { help: help.or(self.help), ..self }
    }

    pub fn within(self, path: &str) -> Self {
        RuleError { path: path.to_owned(), ..self }
    }
}

pub(super) fn require(holds: bool, span: Span, message: &str) -> Checked<()> {
    if holds { Ok(()) } else { Err(span.error(message)) }
}

/// A "did you mean" suffix for a message, with the candidate nearest to `name`. Empty if none is near.
pub fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(name, candidates).map_or_else(String::new, |nearest| format!("; did you mean `{nearest}`?"))
}

fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let distances = candidates.into_iter().map(|candidate| (strsim::damerau_levenshtein(name, candidate), candidate));
    distances.filter(|&(distance, _)| distance <= name.len().div_ceil(3)).min().map(|(_, nearest)| nearest)
}
