//! The terms of an expression that name a variable of the process.

use super::environment::split_reference;
use super::functions;
use crate::syntax::expression::{Expr, Kind};

pub struct Mention<'e> {
    pub term: u32,
    pub variable: &'e str,
    pub part: Option<&'e str>,
    /// The part was given as a function's argument, which is a query instead if the variable has no parts.
    pub may_be_query: bool,
}

pub fn variables_in<'e>(tree: &'e Expr, is_declared: impl Fn(&str) -> bool) -> Vec<Mention<'e>> {
    let mut mentions = Vec::new();
    tree.walk(&mut |term| match &term.kind {
        Kind::Variable(name) if name.prefix.is_none() => {
            let (variable, part) = split_reference(&name.local, &is_declared);
            mentions.push(Mention { term: term.number, variable, part, may_be_query: false });
        }
        Kind::Call(name) if functions::names_a_variable(&name.local) || functions::reads_a_property(&name.local) => {
            let Some(variable) = term.operands.first().and_then(Expr::literal) else { return };
            let part =
                term.operands.get(1).and_then(Expr::literal).filter(|it| !it.is_empty() && !functions::is_query(it));
            let part = part.filter(|_| functions::names_a_variable(&name.local));
            mentions.push(Mention { term: term.number, variable, part, may_be_query: true });
        }
        _ => {}
    });
    mentions
}
