//! A test with no `and`, `or` or `not` at its top, and what its outcome depends on.

use super::constant::{Sort, Template, is_read};
use super::environment::Environment;
use super::walker::Walker;
use crate::model::formula::Formula;
use crate::model::place::{Place, Segment};
use crate::syntax::expression::{Expr, Kind};

#[derive(Clone, Default)]
pub struct Atom {
    /// Equal for two tests that must agree while their variables keep their values.
    pub key: String,
    pub reads: Vec<Place>,
    /// It stands for the opposite of a comparison, such as `a < b` for `a >= b`, and both can be false: if a path
    /// selects nothing, or a text is no number.
    pub loose: bool,
    /// It agrees only with itself, among the conditions of one activity.
    pub is_local: bool,
    pub subject: Option<Subject>,
    /// It is true when the first place holds a smaller number than the second.
    pub order: Option<[Place; 2]>,
}

/// The one value that a test depends on.
#[derive(Clone)]
pub struct Subject {
    pub place: Place,
    /// Equal for two that select the same nodes at one time.
    pub key: String,
    /// What it is compared with, if the test does no more than that.
    pub literal: Option<String>,
    pub sort: Sort,
    /// The test as it is written, and whether the atom is its opposite.
    template: Template,
    is_negated: bool,
}

impl Atom {
    /// The outcome of the condition at this offset, of which nothing else is known.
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
        Some((left, "<", right)) => !is_whole_number(left, environment) || !is_whole_number(right, environment),
        _ => reads.iter().any(is_element) && test.operands.iter().all(|operand| !is_count(operand)),
    };
    let atom = Formula::Leaf(Atom {
        key: format!("{}{reads:?}", test.key()),
        loose: is_negated && are_both_false,
        is_local: false,
        subject: subject(written, is_negated, &reads, environment),
        order: order(&test, environment),
        reads,
    });
    if is_negated { atom.negated() } else { atom }
}

/// Writes every comparison with `=` or `<`, and says whether that took a negation.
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

/// WS-BPEL 2.0 says what `$name` is for each type. Engines differ on what an accessor function returns.
fn sort_of(place: &Place, test: &Expr, environment: &dyn Environment) -> Sort {
    if is_element(place) {
        return Sort::Node;
    }
    let mut has_dollar = false;
    test.walk(&mut |term| has_dollar |= matches!(term.kind, Kind::Variable(_)));
    match environment.simple_type(place).filter(|_| has_dollar).as_deref() {
        Some("boolean") => Sort::Boolean,
        Some("float" | "int" | "short" | "byte" | "unsignedInt" | "unsignedShort" | "unsignedByte") => Sort::Number,
        Some("string" | "normalizedString" | "token") => Sort::Text,
        _ => Sort::Unknown,
    }
}

/// Whether the term is surely never NaN, nor an empty list.
fn is_whole_number(term: &Expr, environment: &mut dyn Environment) -> bool {
    if let Some((left, "+" | "-" | "*", right)) = term.binary() {
        return is_whole_number(left, environment) && is_whole_number(right, environment);
    }
    let declared = selected(term, environment).filter(|it| !is_element(it)).and_then(|it| environment.simple_type(&it));
    let is_integer = |name: String| ["int", "long", "short", "byte"].iter().any(|it| name.to_lowercase().contains(it));
    term.number().is_some() || is_count(term) || declared.is_some_and(is_integer)
}

fn is_count(term: &Expr) -> bool {
    matches!(term.core_call(), Some(("count" | "string-length", _))) || matches!(term.call(), Some(("countNodes", _)))
}

fn is_element(place: &Place) -> bool {
    place.segments.iter().any(|segment| !matches!(segment, Segment::Part(_)))
}
