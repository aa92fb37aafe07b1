//! Parses a text, says where it goes wrong, and tells whether it keeps to XPath 1.0.

use peg::error::ParseError;
use peg::str::LineCol;

use super::budget::{Budget, TermLimit};
use super::grammar::{self, CLOSING_QUOTE};
use super::tree::{Expr, Kind, Start, Test};
use crate::syntax::source::Span;

pub struct Parsed {
    /// The names in the tree are unresolved until [`Expr::bind`] is called.
    pub tree: Expr,
    /// The span and a description of the first construct that XPath 1.0 lacks.
    pub newer: Option<(Span, String)>,
}

#[derive(Debug)]
pub struct SyntaxError {
    pub cause: String,
    pub span: Span,
    /// The text exceeded a size or depth limit, and may well be valid.
    pub is_excess: bool,
}

/// The most terms that one XQuery file or stylesheet may have.
pub const MAX_MODULE_TERMS: TermLimit = (1_000_000, "it has more than the limit of 1,000,000 terms");

pub fn parse(text: &str) -> Result<Parsed, SyntaxError> {
    let budget = Budget::new((100_000, "it has more than the limit of 100,000 terms"));
    let tree = explained(grammar::whole(text, &budget), text, &budget)?;
    let mut newer = budget.newer_token.get().map(|(at, what)| (Span::from(at..at + 1), what.to_owned()));
    tree.walk(&mut |term| newer = newer.take().or_else(|| newer_than_xpath1(term)));
    Ok(Parsed { tree, newer })
}

/// Parses a file of XQuery.
pub fn parse_module(text: &str) -> Result<Expr, SyntaxError> {
    let budget = Budget::new(MAX_MODULE_TERMS);
    explained(grammar::module(text, &budget), text, &budget)
}

fn explained(outcome: Result<Expr, ParseError<LineCol>>, text: &str, budget: &Budget) -> Result<Expr, SyntaxError> {
    if let Some(limit) = budget.excess.get() {
        return Err(SyntaxError { cause: limit.to_owned(), span: Span::default(), is_excess: true });
    }
    outcome.map_err(|error| explain(text, error.location.offset, &Vec::from_iter(error.expected.tokens())))
}

fn explain(text: &str, offset: usize, expected: &[&str]) -> SyntaxError {
    let is_in_name = |it: char| it.is_alphanumeric() || matches!(it, '_' | '-' | '.');
    // Where a keyword was expected, the parser reports the end of the wrong word. Move back to its start.
    let is_after_word = expected.iter().all(|it| matches!(*it, "an operator" | "a keyword") || is_in_name_only(it));
    let start = if is_after_word { text[..offset].trim_end_matches(is_in_name).len() } else { offset };
    let rest = &text[start..];
    let Some(first) = rest.chars().next().filter(|_| !rest.trim().is_empty()) else {
        let closing = [(CLOSING_QUOTE, "a string"), (r#""]""#, "a `[`"), (r#"")""#, "a `(`"), (r#""}""#, "a `{`")];
        let open = closing.into_iter().find(|(token, _)| expected.contains(token));
        let cause = open.map_or("it ends too early".to_owned(), |(_, what)| format!("{what} is not closed"));
        let last = text.trim_end().char_indices().next_back().map_or(0..0, |(at, it)| at..at + it.len_utf8());
        return SyntaxError { cause, span: last.into(), is_excess: false };
    };
    let length = (rest.len() - rest.trim_start_matches(is_in_name).len()).max(first.len_utf8());
    let cause = format!("`{}` cannot stand here", &rest[..length]);
    SyntaxError { cause, span: (start..start + length).into(), is_excess: false }
}

fn is_in_name_only(expectation: &str) -> bool {
    expectation.chars().all(|it| it.is_alphabetic() || it == '-')
}

fn newer_than_xpath1(term: &Expr) -> Option<(Span, String)> {
    const OPERATORS: [&str; 14] = ["or", "and", "=", "!=", "<", "<=", ">", ">=", "+", "-", "*", "div", "mod", "|"];
    let what = match &term.kind {
        Kind::Operator("+") if term.operands.len() == 1 => "the sign `+`".to_owned(),
        Kind::Operator("|") if term.operands[1].kind == Kind::Operator("-") => "a sign after `|`".to_owned(),
        Kind::Operator(operator) if !OPERATORS.contains(operator) => format!("the operator `{operator}`"),
        Kind::Group if term.operands.is_empty() => "the empty sequence".to_owned(),
        Kind::Keyword("flwor") => "`for` or `let`".to_owned(),
        Kind::Keyword("module") => "a prolog".to_owned(),
        Kind::Keyword(keyword) | Kind::Typed(keyword, _) => format!("`{keyword}`"),
        Kind::Constructor(..) => "a constructor".to_owned(),
        Kind::Step(_, Test::Wildcard(name)) if name.local != "*" => "a wildcard for a namespace".to_owned(),
        Kind::Step(_, Test::Kind(kind)) if !matches!(*kind, "node" | "text" | "comment" | "processing-instruction") => {
            format!("the test `{kind}()`")
        }
        Kind::Path(start) => {
            let mut steps = term.operands.iter().skip(usize::from(*start == Start::Operand));
            return steps
                .find(|it| !matches!(it.kind, Kind::Step(..)))
                .map(|it| (it.span, "a computed step".to_owned()));
        }
        _ => return None,
    };
    Some((term.span, what))
}
