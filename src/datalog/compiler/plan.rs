//! Orders a body so that each literal stands where its variables are bound.
//!
//! Stored relations keep the order in which they are written. Everything else runs as early as it can.

use super::program::{OnDemand, Relation};
use super::syntax::{Atom, Expr, Literal};
use super::{Checked, mistake};

pub fn order(mut waiting: Vec<Literal>, relations: &[Relation]) -> Checked<Vec<Literal>> {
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
    let inputs = match literal {
        Literal::Holds(atom) => on_demand_inputs(atom, relations[atom.relation].on_demand),
        Literal::Not(atom) => atom.variables(),
        Literal::If { condition: input, .. } | Literal::For { set: input, .. } => input.variables(),
        Literal::Aggregate { function, atom, .. } => {
            atom.variables().into_iter().filter(|&variable| Some(variable) != function.variable()).collect()
        }
    };
    inputs.into_iter().find(|input| !bound.iter().any(|variable| variable == input))
}

fn on_demand_inputs(atom: &Atom, on_demand: Option<OnDemand>) -> Vec<&str> {
    match on_demand {
        None => Vec::new(),
        Some(OnDemand::Lookup) if atom.arguments[0] != Expr::Wildcard => atom.arguments[0].variables(),
        Some(_) => atom.variables(),
    }
}
