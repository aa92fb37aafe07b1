//! Conditions as formulas of and, or and not.

use super::atom::{self, Atom};
use super::constant::constant;
use super::environment::Environment;
use crate::model::formula::Formula;
use crate::model::ids::LinkId;
use crate::syntax::expression::{Expr, Kind};

pub fn condition(expression: &Expr, environment: &mut dyn Environment) -> Formula<Atom> {
    connectives(expression, &mut |test| atom::formula_of(test, environment))
}

/// A join condition, in which `$name` and `getLinkStatus('name')` are links.
pub fn join_condition(expression: &Expr, link: &impl Fn(&str) -> Option<LinkId>) -> Formula<LinkId> {
    connectives(expression, &mut |test| {
        let status = |name| link(name).map_or(Formula::Unknown, Formula::Leaf);
        match (test.binary(), test.plain(), test.call()) {
            (_, Some((Kind::Variable(name), _)), _) => status(&name.local),
            (_, _, Some(("getLinkStatus", [name]))) => name.literal().map_or(Formula::Unknown, status),
            (Some((left, operator @ ("=" | "!="), right)), ..) => {
                let (left, right) = (join_condition(left, link), join_condition(right, link));
                let equal = match (left.constant(), right.constant(), &left, &right) {
                    (Some(true), ..) => right,
                    (_, Some(true), ..) => left,
                    (Some(false), ..) => right.negated(),
                    (_, Some(false), ..) => left.negated(),
                    (.., Formula::Leaf(_), Formula::Leaf(_)) => {
                        left.clone().and(right.clone()).or(left.or(right).negated())
                    }
                    _ => Formula::Unknown,
                };
                if operator == "=" { equal } else { equal.negated() }
            }
            _ => Formula::Unknown,
        }
    })
}

fn connectives<Leaf>(expression: &Expr, test: &mut dyn FnMut(&Expr) -> Formula<Leaf>) -> Formula<Leaf> {
    match (expression.binary(), expression.core_call()) {
        (Some((left, "and", right)), _) => connectives(left, test).and(connectives(right, test)),
        (Some((left, "or", right)), _) => connectives(left, test).or(connectives(right, test)),
        (_, Some(("not", [inner]))) => connectives(inner, test).negated(),
        (_, Some(("boolean", [inner]))) => connectives(inner, test),
        _ => constant(expression).map_or_else(|| test(expression.bare()), |value| Formula::Constant(value.truth)),
    }
}
