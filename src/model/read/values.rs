//! What is known of the value that a from-spec yields.

use crate::model::access::{Access, Tree, Value};
use crate::model::assumptions::Assumptions;
use crate::model::expression::{constant, is_read};
use crate::model::namespaces::{Version, version_of};
use crate::model::place::Name;
use crate::syntax::expression::Expr;
use crate::syntax::{Element, Node, Source, Xml};

/// The value of a literal from-spec. None if it has several elements, or a text that looks like XML.
pub fn of_literal(holder: Node<'_>) -> Option<Value> {
    match holder.elements().collect::<Vec<_>>()[..] {
        // Some engines parse text that looks like XML.
        [] => Some(holder.own_text()).filter(|text| !text.trim_start().starts_with('<')).map(Value::Constant),
        [element] => Some(Value::Element(tree(element))),
        _ => None,
    }
}

pub fn of_expression(expression: &Expr, reads: &[Access], assumptions: &Assumptions) -> Option<Value> {
    if let Some((function, [text])) = expression.call()
        && assumptions.parses_xml.contains(function)
    {
        return Some(Value::Parsed(tree(Xml::new(Source::new(constant(text)?.text)).root().ok()?)));
    }
    constant(expression).map(|constant| Value::Constant(constant.text)).or_else(|| sum(expression, reads))
}

fn sum(expression: &Expr, reads: &[Access]) -> Option<Value> {
    let ([read], (left, operator, right)) = (reads, expression.binary()?) else { return None };
    let (operand, amount) = match (operator, left.number(), right.number()) {
        ("+", _, Some(amount)) => (left, amount),
        ("+", Some(amount), _) => (right, amount),
        ("-", _, Some(amount)) => (left, -amount),
        _ => return None,
    };
    let operand = if let Some(("number", [inner])) = operand.core_call() { inner } else { operand };
    (amount.fract() == 0.0 && is_read(operand.bare())).then(|| Value::Sum(read.place.clone(), amount as i64))
}

fn tree(element: Node<'_>) -> Tree {
    // A literal in 1.1 often has the process's own namespace by accident, and engines overlook that.
    let name = |local: String, namespace: &str| {
        let is_accident = !namespace.is_empty() && version_of(namespace) == Some(Version::One);
        Name { local: local.as_str().into(), namespace: (!is_accident).then(|| namespace.into()) }
    };
    let attribute = |it: roxmltree::Attribute<'_, '_>| {
        (name(format!("@{}", it.name()), it.namespace().unwrap_or_default()), Tree::default())
    };
    let children = element.elements().map(|child| (name(child.local().to_owned(), child.namespace()), tree(child)));
    Tree(element.attributes().map(attribute).chain(children).collect())
}
