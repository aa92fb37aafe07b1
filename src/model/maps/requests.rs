//! The calls of maps and the look-ups in an expression, and what their arguments mean.

use super::call::{Argument, MapCall};
use super::reading::MapSort;
use super::run::{Location, Lookup};
use crate::model::expression::{Expression, constant};
use crate::model::ids::ExpressionId;
use crate::syntax::expression::{Expr, Kind};
use crate::syntax::{Node, Span};

pub struct Request {
    pub call: MapCall,
    pub convention: Convention,
}

/// How a function passes its arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Convention {
    /// A stylesheet's source, and then pairs of a name and a value.
    SourceAndPairs,
    /// A source, and then an element that holds the parameters.
    SourceAndProperties,
    Pairs,
    /// The engine supplies further parameters by their names.
    Open,
}

impl Request {
    /// The calls of maps and the look-ups in an expression, which `element` holds.
    pub fn all_in(expression: &Expression, id: ExpressionId, element: Node<'_>) -> Vec<Request> {
        let place = |term: &Expr| {
            let span = expression.whereabouts.in_source(element, term.span);
            Location { map: None, span: span.unwrap_or(Span::from(element.range())) }
        };
        let mut requests = Vec::new();
        expression.tree.walk(&mut |term| {
            let (Kind::Call(name), Some(file)) = (&term.kind, term.operands.first()) else { return };
            let request = match Lookup::is_made_by(&name.local) {
                true => lookup(&name.local, &term.operands, place),
                false => convention(&name.local).map(|(sort, convention)| {
                    let call = MapCall::new(sort, &name.local, constant(file).map(|it| it.text), place(file));
                    with_arguments(call, convention, &term.operands[1..], expression, place)
                }),
            };
            requests
                .extend(request.map(|it| Request { call: MapCall { term: Some((id, term.number)), ..it.call }, ..it }));
        });
        requests
    }

    pub fn of_lookup(Lookup { function, location, place, columns }: Lookup) -> Self {
        let call = MapCall { columns, ..MapCall::new(MapSort::ValueMap, &function, location, place) };
        Request { call, convention: Convention::Open }
    }
}

fn convention(function: &str) -> Option<(MapSort, Convention)> {
    Some(match function {
        "doXslTransform" | "doXSLTransform" | "doXSLTransformForDoc" => {
            (MapSort::Stylesheet, Convention::SourceAndPairs)
        }
        "processXSLT" => (MapSort::Stylesheet, Convention::SourceAndProperties),
        "processXQuery10" | "processXQuery2004" => (MapSort::Query, Convention::Pairs),
        "processXQuery" => (MapSort::Query, Convention::SourceAndProperties),
        _ => return None,
    })
}

fn lookup(function: &str, arguments: &[Expr], place: impl Fn(&Expr) -> Location) -> Option<Request> {
    let texts: Vec<_> = arguments.iter().map(|it| constant(it).map(|it| it.text)).collect();
    let arguments: Vec<_> = texts.iter().zip(arguments).map(|(text, term)| (text.as_deref(), place(term))).collect();
    Lookup::new(function, &arguments).map(Request::of_lookup)
}

fn with_arguments(
    mut call: MapCall,
    convention: Convention,
    terms: &[Expr],
    expression: &Expression,
    place: impl Fn(&Expr) -> Location,
) -> Request {
    let argument = |name: &str, term: &Expr| {
        let value = expression.selections.iter().rfind(|it| it.0 == term.number).map(|it| it.1.clone());
        // Of the functions that take a variable's name, only `getVariableData` and its like return the place itself.
        let is_selection = term.call().is_none_or(|(function, _)| function.ends_with("Data"));
        Argument {
            name: name.to_owned(),
            place: place(term),
            value: value.filter(|_| is_selection),
            term: Some(term.number),
        }
    };
    let (source, rest) = terms.split_at(usize::from(convention != Convention::Pairs).min(terms.len()));
    call.arguments.extend(source.iter().map(|term| argument("", term)));
    let (pairs, odd) = rest.as_chunks::<2>();
    let names = pairs.iter().map(|[name, _]| name.literal().filter(|it| !it.is_empty())).collect::<Option<Vec<_>>>();
    let is_open = convention == Convention::SourceAndProperties && (!rest.is_empty() || call.sort == MapSort::Query);
    match names.filter(|_| odd.is_empty() && !is_open) {
        Some(names) => {
            call.arguments.extend(names.into_iter().zip(pairs).map(|(name, [_, value])| argument(name, value)));
            Request { call, convention }
        }
        None => Request { call, convention: Convention::Open },
    }
}
