//! Orders a body so that each literal stands where its variables are bound.
//!
//! Stored relations keep the order in which they are written. Everything else runs as early as it can.

use super::error::{Checked, mistake};
use super::program::{OnDemand, Relation};
use super::syntax::{Atom, Expr, Literal};

pub(super) fn order(mut waiting: Vec<Literal>, relations: &[Relation]) -> Checked<Vec<Literal>> {
    let mut ordered = Vec::new();
    let mut bound: Vec<String> = Vec::new();
    while !waiting.is_empty() {
        let is_ready = |literal: &Literal| unbound_input(literal, &bound, relations).is_none();
        // When nothing else can bind its arguments, an on-demand relation has to be enumerated.
        let can_enumerate = |literal: &Literal| matches!(literal, Literal::Holds(_));
        let Some(next) = waiting.iter().position(is_ready).or_else(|| waiting.iter().position(can_enumerate)) else {
            let variable = unbound_input(&waiting[0], &bound, relations).unwrap_or_default();
            return mistake(waiting[0].line(), unbound(variable));
        };
        let literal = waiting.remove(next);
        bound.extend(binds(&literal).into_iter().map(str::to_owned));
        ordered.push(literal);
    }
    Ok(ordered)
}

/// The order in which a back end joins a body, starting from one of its literals.
/// The written order stands, except that a literal waits until something connects it to those before.
pub fn joined_from<'a>(first: usize, body: &'a [Literal], relations: &[Relation]) -> Vec<&'a Literal> {
    let (mut waiting, mut ordered, mut bound) = (Vec::from_iter(body), Vec::new(), Vec::new());
    let mut next = (first < waiting.len()).then_some(first);
    while let Some(literal) = next.map(|at| waiting.remove(at)) {
        bound.extend(binds(literal));
        ordered.push(literal);
        next = (0..waiting.len()).min_by_key(|&at| cost(waiting[at], &bound, relations));
    }
    ordered
}

fn cost(literal: &Literal, bound: &[&str], relations: &[Relation]) -> u8 {
    let all_bound = |names: Vec<&str>| names.iter().all(|name| bound.contains(name));
    let Literal::Holds(atom) = literal else {
        let is_ready = all_bound(inputs(literal, relations));
        return if is_ready { u8::from(!binds(literal).is_empty()) } else { u8::MAX };
    };
    match relations[atom.relation].on_demand {
        _ if all_bound(atom.variables()) => 0,
        None if atom.variables().iter().any(|name| bound.contains(name)) => 1,
        Some(OnDemand::Lookup) if all_bound(atom.arguments[0].variables()) => 1,
        None => 2,
        Some(_) => 3,
    }
}

pub fn unbound(variable: &str) -> String {
    format!(
        "variable `{variable}` is unbound: no positive relation of the body gives it a value; bind it in one, or write `_`"
    )
}

/// The variables that have a value after the literal.
pub fn binds(literal: &Literal) -> Vec<&str> {
    match literal {
        Literal::Holds(atom) => atom.variables(),
        Literal::For { variable, .. } | Literal::Aggregate { result: variable, .. } => vec![variable],
        Literal::Not(_) | Literal::If { .. } => Vec::new(),
    }
}

fn unbound_input<'a>(literal: &'a Literal, bound: &[String], relations: &[Relation]) -> Option<&'a str> {
    inputs(literal, relations).into_iter().find(|input| !bound.iter().any(|variable| variable == input))
}

/// The variables that need a value before the literal.
fn inputs<'a>(literal: &'a Literal, relations: &[Relation]) -> Vec<&'a str> {
    match literal {
        Literal::Holds(atom) => on_demand_inputs(atom, relations[atom.relation].on_demand),
        Literal::Not(atom) => atom.variables(),
        Literal::If { condition: input, .. } | Literal::For { set: input, .. } => input.variables(),
        Literal::Aggregate { function, atom, .. } => {
            atom.variables().into_iter().filter(|&variable| Some(variable) != function.variable()).collect()
        }
    }
}

fn on_demand_inputs(atom: &Atom, on_demand: Option<OnDemand>) -> Vec<&str> {
    match on_demand {
        None => Vec::new(),
        Some(OnDemand::Lookup) if atom.arguments[0] != Expr::Wildcard => atom.arguments[0].variables(),
        Some(_) => atom.variables(),
    }
}
