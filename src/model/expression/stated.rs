//! An expression as a process states it.

use std::rc::Rc;

use super::functions;
use crate::model::namespaces::{XSD, XSI};
use crate::model::place::Place;
use crate::syntax::expression::{Expr, Kind, Parsed, parse};
use crate::syntax::{Element, Span, Whereabouts, Written};

/// The prefixes that XPath 2.0 and XQuery have without a declaration.
pub const PREDECLARED: [(&str, &str); 4] = [
    ("xs", XSD),
    ("xsi", XSI),
    ("fn", "http://www.w3.org/2005/xpath-functions"),
    ("local", "http://www.w3.org/2005/xquery-local-functions"),
];

pub struct Expression {
    pub whereabouts: Whereabouts,
    pub language: Language,
    /// The parsed expression, or a single `Malformed` term if there is a flaw.
    pub tree: Rc<Expr>,
    pub terms: u32,
    pub flaw: Option<Flaw>,
    /// The expression uses a construct that XPath 1.0 lacks.
    pub is_newer: bool,
    /// The place that each term selects, by its number, where that is known.
    pub selections: Vec<(u32, Place)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    XPath1,
    XPath2,
    XQuery,
    /// Java and JavaScript, in which a variable is an identifier.
    Script,
    Other,
}

pub enum Flaw {
    Empty,
    Syntax(String),
    /// The language is XPath 1.0, which lacks this construct.
    Newer(String),
    Excess(String),
}

impl Language {
    pub fn of(uri: &str) -> Self {
        let lower = uri.to_lowercase();
        let has_any = |markers: &[&str]| markers.iter().any(|marker| lower.contains(marker));
        match () {
            () if has_any(&["xquery"]) => Language::XQuery,
            () if has_any(&["xpath2"]) => Language::XPath2,
            () if has_any(&["xpath"]) => Language::XPath1,
            () if has_any(&["java", "ecmascript", "built-in"]) => Language::Script,
            () => Language::Other,
        }
    }
}

impl Flaw {
    pub fn cause(&self) -> String {
        match self {
            Flaw::Empty => "it is empty".to_owned(),
            Flaw::Syntax(cause) | Flaw::Excess(cause) => cause.clone(),
            Flaw::Newer(what) => format!("XPath 1.0 lacks {what}"),
        }
    }
}

impl Expression {
    pub fn new(written: &Written<'_>, language: Language) -> Self {
        let malformed = |span, flaw| (Expr::new(Kind::Malformed, Vec::new(), span), Some(flaw), false);
        let (mut tree, flaw, is_newer) = match parse(&written.text) {
            Ok(Parsed { newer: Some((span, what)), .. }) if language == Language::XPath1 => {
                malformed(span, Flaw::Newer(what))
            }
            Ok(Parsed { tree, newer }) => (tree, None, newer.is_some()),
            Err(_) if written.text.trim().is_empty() => malformed(Span::default(), Flaw::Empty),
            Err(error) if error.is_excess => malformed(error.span, Flaw::Excess(error.cause)),
            Err(error) => malformed(error.span, Flaw::Syntax(error.cause)),
        };
        tree.walk_mut(&mut parse_queries);
        let predeclared = |prefix: &str| {
            PREDECLARED
                .into_iter()
                .find(|&(known, _)| known == prefix && language != Language::XPath1)
                .map(|(_, uri)| uri)
        };
        let terms = tree
            .bind(&mut |prefix| written.node.namespace_of(&prefix).or_else(|| predeclared(&prefix)).map(Into::into));
        let (whereabouts, tree) = (written.whereabouts, Rc::new(tree));
        Expression { whereabouts, language, tree, terms, flaw, is_newer, selections: Vec::new() }
    }
}

/// Parses the query in `getVariableData('variable', 'part', '/query')`, and makes it the operand of its string.
fn parse_queries(call: &mut Expr) {
    let Kind::Call(name) = &call.kind else { return };
    let (takes_query, position) = (functions::names_a_variable(&name.local), call.operands.len());
    let Some(argument) = call.operands.last_mut().filter(|_| takes_query && position > 1) else { return };
    let Kind::Text(text) = &argument.kind else { return };
    let is_verbatim = text.len() + 2 == argument.span.end() - argument.span.start();
    if is_verbatim
        && (position > 2 || functions::is_query(text))
        && let Ok(Parsed { mut tree, .. }) = parse(text)
    {
        let offset = argument.span.start() + 1;
        tree.walk_mut(&mut |term| term.span = Span::new(term.span.start() + offset, term.span.end() + offset));
        argument.operands = Box::new([tree]);
    }
}
