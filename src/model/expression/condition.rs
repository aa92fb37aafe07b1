//! Conditions as formulas of and, or and not.

use super::constant::{Template, constant};
use super::environment::Environment;
use super::walker::Walker;
use crate::model::formula::Formula;
use crate::model::ids::LinkId;
use crate::model::place::{Place, Segment};
use crate::syntax::expression::{Expr, Kind};

/// A test with no `and`, `or` or `not` at its top.
#[derive(Clone)]
pub struct Atom {
    /// Equal for two tests that must agree while their variables keep their values.
    pub key: String,
    pub reads: Vec<Place>,
    /// It stands for the opposite of a comparison, such as `a = b` for `a != b`. Both are false if a path selects nothing.
    pub loose: bool,
    /// It agrees only with itself, among the conditions of one activity.
    pub is_local: bool,
    template: Option<Template>,
}

impl Atom {
    /// The outcome of the condition at this offset, of which nothing else is known.
    pub fn outcome_at(offset: usize) -> Self {
        Atom { key: offset.to_string(), reads: Vec::new(), loose: false, is_local: true, template: None }
    }

    /// The outcome of the test after this constant is written to this place, if that settles it.
    pub fn outcome_given(&self, place: &Place, constant: &str) -> Option<bool> {
        let settles = place.is_exact() && self.reads.iter().all(|read| read == place);
        self.template.as_ref().filter(|_| settles)?.truth_given(constant, is_element(place))
    }
}

fn is_element(place: &Place) -> bool {
    place.segments.iter().any(|segment| !matches!(segment, Segment::Part(_)))
}

pub fn condition(expression: &Expr, environment: &mut dyn Environment) -> Formula<Atom> {
    connectives(expression, &mut |test| test_formula(test, environment))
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
    match (expression.binary(), expression.call()) {
        (Some((left, "and", right)), _) => connectives(left, test).and(connectives(right, test)),
        (Some((left, "or", right)), _) => connectives(left, test).or(connectives(right, test)),
        (_, Some(("not", [inner]))) => connectives(inner, test).negated(),
        (_, Some(("boolean", [inner]))) => connectives(inner, test),
        _ => constant(expression).map_or_else(|| test(expression.bare()), |value| Formula::Constant(value.truth)),
    }
}

fn test_formula(test: &Expr, environment: &mut dyn Environment) -> Formula<Atom> {
    let (test, negated) = normal_form(test);
    let mut walker = Walker::new(environment);
    walker.read(&test, None);
    if walker.volatile || (walker.reads.is_empty() && walker.calls_out) {
        return Formula::Unknown;
    }
    let reads: Vec<_> = walker.reads.into_iter().map(|read| read.place).collect();
    let loose = negated && reads.iter().any(is_element);
    let atom = Formula::Leaf(Atom {
        key: format!("{}{reads:?}", test.key()),
        template: Template::of(&test),
        reads,
        loose,
        is_local: false,
    });
    if negated { atom.negated() } else { atom }
}

/// Writes every comparison with `=` or `<`, and says whether that took a negation.
fn normal_form(test: &Expr) -> (Expr, bool) {
    let Some((left, operator, right)) = test.binary() else { return (test.clone(), false) };
    let (normal, is_swapped, is_negated) = match operator {
        "=" | "!=" => ("=", right.bare().key() < left.bare().key(), operator == "!="),
        "<" | ">" | ">=" | "<=" => ("<", matches!(operator, ">" | "<="), operator.ends_with('=')),
        _ => return (test.clone(), false),
    };
    let operands = if is_swapped { [right, left] } else { [left, right] }.map(|operand| operand.bare().clone());
    (Expr::new(Kind::Operator(normal), operands.into(), test.span), is_negated)
}
