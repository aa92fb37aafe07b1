//! Parses the commonest expression, a path of bare names such as `$order/a:line/a:price`, in one pass.
//!
//! The grammar gives the same tree for it, at three times the cost.

use peg::RuleResult;

use super::budget::Budget;
use super::tokens::name_length;
use super::tree::{Axis, Expr, Kind, Name, Start, Test};
use crate::syntax::source::Span;
use crate::syntax::symbol::Symbol;

/// Fails on any other text, and on the pass that looks for the cause of an error.
pub fn plain_path(input: &str, start: usize, budget: &Budget) -> RuleResult<Expr> {
    let path = (!budget.is_second_pass()).then(|| path_at(input, start, budget)).flatten();
    path.map_or(RuleResult::Failed, |path| RuleResult::Matched(path.span.end(), path))
}

fn path_at(input: &str, start: usize, budget: &Budget) -> Option<Expr> {
    let (from, first) = match input.as_bytes().get(start)? {
        b'$' => (Start::Operand, start + 1),
        b'/' => (Start::Root, start + 1),
        _ => (Start::Context, start),
    };
    let (end, count) = extent_of_steps(input, first)?;
    let (mut steps, mut at, mut prefix) = (Vec::with_capacity(count), first, None);
    while at < end {
        budget.term().ok()?;
        let (name, after) = name_at(input, at, prefix);
        let (kind, begin) = match from {
            Start::Operand if at == first => (Kind::Variable(name), start),
            _ => (Kind::Step(Axis::CHILD, Test::Name(name)), at),
        };
        steps.push(Expr::new(kind, Vec::new(), Span::new(begin, after)));
        (at, prefix) = (after + 1, name.prefix);
    }
    match (from, count) {
        (Start::Operand, 1) => steps.pop(),
        _ => Some(Expr::new(Kind::Path(from), steps, Span::new(start, end))),
    }
}

/// The end of the names that slashes join from here, and their number. None if the path may go on in another way.
fn extent_of_steps(input: &str, mut at: usize) -> Option<(usize, usize)> {
    let (mut count, mut has_prefix) = (1, false);
    loop {
        at += Some(name_length(&input[at..])).filter(|&length| length > 0)?;
        match input.as_bytes().get(at) {
            Some(b':') if !has_prefix => has_prefix = true,
            Some(b'/') => (count, has_prefix) = (count + 1, false),
            _ => break,
        }
        at += 1;
    }
    let next = input.as_bytes()[at..].iter().find(|it| !matches!(it, b' ' | b'\t' | b'\n' | b'\r'));
    matches!(next, None | Some(b')' | b']' | b'}' | b',' | b'=' | b'!')).then_some((at, count))
}

/// The qualified name here, and its end. Most steps repeat the `earlier` prefix, which then need not be looked up.
fn name_at(input: &str, at: usize, earlier: Option<Symbol>) -> (Name, usize) {
    let word = |at: usize| &input[at..at + name_length(&input[at..])];
    let first = word(at);
    let after = at + first.len();
    if !input[after..].starts_with(':') {
        return (Name { prefix: None, local: first.into(), namespace: None }, after);
    }
    let (prefix, local) = (earlier.filter(|it| *it == first).unwrap_or_else(|| first.into()), word(after + 1));
    (Name { prefix: Some(prefix), local: local.into(), namespace: None }, after + 1 + local.len())
}
