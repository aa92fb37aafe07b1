//! Atomic conditions: tests with no `and`, `or` or `not` at the top, and what their outcomes depend on.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::constant::{Template, XPathType, is_read};
use super::environment::Environment;
use super::walker::Walker;
use crate::model::formula::Formula;
use crate::model::place::{Place, Segment};
use crate::syntax::Symbol;
use crate::syntax::expression::{Expr, Kind};

#[derive(Clone, Default)]
pub struct Atom {
    /// Equal for two tests that must agree while their variables keep their values.
    pub key: String,
    pub reads: Vec<Place>,
    /// The test was normalised by negation, as `a >= b` to `not(a < b)`, and yet both comparisons can be false: if a
    /// path selects nothing, or a text is not a number.
    pub loose: bool,
    /// The outcome is shared only among the conditions of one activity, and not between activities.
    pub is_local: bool,
    pub subject: Option<Subject>,
    /// Set if the atom is `first < second`, for two exact places.
    pub order: Option<[Place; 2]>,
}

/// The one value that a test depends on.
#[derive(Clone)]
pub struct Subject {
    pub place: Place,
    /// Equal for two subjects that select the same nodes in the same state.
    pub key: String,
    /// The literal that the value is compared with, if the test is just that comparison.
    pub literal: Option<String>,
    pub sort: XPathType,
    /// The test as written. `is_negated` says whether the atom is its negation.
    template: Template,
    is_negated: bool,
}

impl Atom {
    /// An opaque atom for the outcome of the condition at this offset.
    pub fn outcome_at(offset: usize) -> Self {
        Atom { key: offset.to_string(), is_local: true, ..Atom::default() }
    }

    /// The outcome of the test after this constant is written to this place, if that settles it.
    pub fn outcome_given(&self, place: &Place, constant: &str) -> Option<bool> {
        self.subject.as_ref().filter(|it| it.place == *place && place.is_exact())?.outcome_given(constant)
    }
}

impl Subject {
    pub fn outcome_given(&self, value: &str) -> Option<bool> {
        self.template.truth_given(value, self.sort).map(|truth| truth != self.is_negated)
    }
}

/// The number that a literal or a constant spells, if others can lie on both sides of it.
pub fn finite_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|it: &f64| it.is_finite())
}

/// The atom of a test, or its negation.
pub(super) fn formula_of(written: &Expr, environment: &mut dyn Environment) -> Formula<Atom> {
    let (test, is_negated) = normal_form(written);
    let mut walker = Walker::new(environment);
    walker.read(&test, None);
    if walker.volatile || walker.calls_out {
        return Formula::Unknown;
    }
    let reads: Vec<_> = walker.reads.into_iter().map(|read| read.place).collect();
    let are_both_false = match test.binary() {
        Some((left, "<", right)) => !is_always_a_number(left, environment) || !is_always_a_number(right, environment),
        _ => reads.iter().any(is_element) && test.operands.iter().all(|operand| !is_count(operand)),
    };
    let atom = Formula::Leaf(Atom {
        key: format!("{}{}", test.key(), FxBuildHasher.hash_one(&reads)),
        loose: is_negated && are_both_false,
        is_local: false,
        subject: subject(written, is_negated, &reads, environment),
        order: order(&test, environment),
        reads,
    });
    if is_negated { atom.negated() } else { atom }
}

/// Rewrites a comparison to use `=` or `<`, and returns whether the result is the negation of the test.
fn normal_form(test: &Expr) -> (Expr, bool) {
    let Some((left, operator, right)) = test.binary() else { return (test.clone(), false) };
    let (normal, is_swapped, is_negated) = match operator {
        "=" | "!=" => ("=", right.bare().key() < left.bare().key(), operator == "!="),
        "<" | ">" | ">=" | "<=" => ("<", matches!(operator, ">" | "<="), operator.ends_with('=')),
        _ => return (test.clone(), false),
    };
    let [left, right] = if is_swapped { [right, left] } else { [left, right] }.map(|operand| operand.bare().clone());
    let whole = |term: &Expr| term.number().filter(|number| number.fract() == 0.0);
    // There are many ways to say that a list is not empty, and each becomes `0 < count`.
    match (whole(&left), normal, whole(&right)) {
        (_, "<", Some(bound)) if is_count(&left) => (exceeds(left, bound - 1.0), !is_negated),
        (_, "=", Some(0.0)) if is_count(&left) => (exceeds(left, 0.0), !is_negated),
        (Some(0.0), "=", _) if is_count(&right) => (exceeds(right, 0.0), !is_negated),
        _ => (Expr::new(Kind::Operator(normal), vec![left, right], test.span), is_negated),
    }
}

/// The test `bound < term`.
pub fn exceeds(term: Expr, bound: f64) -> Expr {
    let span = term.span;
    Expr::new(Kind::Operator("<"), vec![Expr::new(Kind::Number(bound), Vec::new(), span), term], span)
}

fn subject(test: &Expr, is_negated: bool, reads: &[Place], environment: &mut dyn Environment) -> Option<Subject> {
    let template = Template::of(test)?;
    let spelling = |term: &Expr| term.literal().map(str::to_owned).or_else(|| term.number().map(|it| it.to_string()));
    let compared = test.binary().filter(|it| matches!(it.1, "=" | "!=" | "<" | "<=" | ">" | ">=")).and_then(|it| {
        let mut sides = [(it.0, it.2), (it.2, it.0)].into_iter();
        sides.find_map(|(read, other)| Some((read.bare(), selected(read, environment)?, spelling(other)?)))
    });
    let (place, key, literal) = match compared {
        Some((read, place, literal)) => {
            let key = if place.is_exact() { String::new() } else { read.key() };
            (place, key, Some(literal))
        }
        None => {
            let only = reads.first().filter(|&first| first.is_exact() && reads.iter().all(|read| read == first))?;
            (only.clone(), String::new(), None)
        }
    };
    let sort = sort_of(&place, test, environment);
    Some(Subject { key: format!("{place:?}{key}"), place, literal, sort, template, is_negated })
}

fn order(test: &Expr, environment: &mut dyn Environment) -> Option<[Place; 2]> {
    let (left, "<", right) = test.binary()? else { return None };
    Some([selected(left, environment)?, selected(right, environment)?]).filter(|it| it.iter().all(Place::is_exact))
}

fn selected(term: &Expr, environment: &mut dyn Environment) -> Option<Place> {
    is_read(term.bare()).then(|| Walker::new(environment).select(term.bare(), None))?
}

/// The XPath type that reading the place gives. WS-BPEL 2.0 defines it for `$name`, but engines differ on
/// `getVariableData` and the like.
fn sort_of(place: &Place, test: &Expr, environment: &dyn Environment) -> XPathType {
    if is_element(place) {
        return XPathType::Node;
    }
    let mut has_dollar = false;
    test.walk(&mut |term| has_dollar |= matches!(term.kind, Kind::Variable(_)));
    match environment.simple_type(place).filter(|_| has_dollar).as_deref() {
        Some("boolean") => XPathType::Boolean,
        Some("float" | "int" | "short" | "byte" | "unsignedInt" | "unsignedShort" | "unsignedByte") => {
            XPathType::Number
        }
        Some("string" | "normalizedString" | "token") => XPathType::Text,
        _ => XPathType::Unknown,
    }
}

/// Whether the term is certainly a number: never NaN, nor an empty node set.
fn is_always_a_number(term: &Expr, environment: &mut dyn Environment) -> bool {
    if let Some((left, "+" | "-" | "*", right)) = term.binary() {
        return is_always_a_number(left, environment) && is_always_a_number(right, environment);
    }
    let declared = selected(term, environment).filter(|it| !is_element(it)).and_then(|it| environment.simple_type(&it));
    let is_integer = |name: Symbol| ["int", "long", "short", "byte"].iter().any(|it| name.to_lowercase().contains(it));
    term.number().is_some() || is_count(term) || declared.is_some_and(is_integer)
}

fn is_count(term: &Expr) -> bool {
    matches!(term.core_call(), Some(("count" | "string-length", _))) || matches!(term.call(), Some(("countNodes", _)))
}

fn is_element(place: &Place) -> bool {
    place.segments.iter().any(|segment| !matches!(segment, Segment::Part(_)))
}
