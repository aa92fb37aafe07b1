//! Evaluates expressions that need no document.

use std::cmp::Ordering;

use xpath_eval::{
    AdditiveOp, EqualityOp, EvaluationContext, ExpandedName, Expr as Evaluable, FilterExpr, FunctionCall,
    MultiplicativeOp, NodeKind, PathExpr, PrimaryExpr, QName, RelationalOp, Value,
};

use super::functions;
use crate::syntax::expression::{Expr, Kind, Start};

/// The value of a constant expression.
pub struct Constant {
    pub truth: bool,
    pub number: f64,
    pub text: String,
}

pub fn constant(expression: &Expr) -> Option<Constant> {
    Template::of(expression).filter(|template| template.holes == 0)?.evaluate(Value::Boolean(false))
}

/// The type of the XPath value that reading a place gives.
#[derive(Clone, Copy, PartialEq)]
pub enum XPathType {
    Node,
    Boolean,
    Number,
    Text,
    /// A simple value of unknown type. It is read as a boolean or a number unless the expression has a string literal.
    Unknown,
}

/// An expression in which a hole stands for each read of a variable.
#[derive(Clone)]
pub struct Template {
    expression: Evaluable,
    holes: usize,
    has_string: bool,
}

impl Template {
    /// None if the expression depends on more than variables.
    pub fn of(expression: &Expr) -> Option<Template> {
        let mut template = Template { expression: hole(), holes: 0, has_string: false };
        Some(Template { expression: template.replace_reads(expression)?, ..template })
    }

    /// The truth of the expression when what it reads has this text.
    pub fn truth_given(&self, text: &str, sort: XPathType) -> Option<bool> {
        let value = match (sort, text.parse(), text.trim().parse()) {
            (XPathType::Node, ..) => Value::NodeSet(vec![Leaf(text)]),
            (XPathType::Boolean, ..) => Value::Boolean(matches!(text.trim(), "true" | "1")),
            (XPathType::Number, _, number) => Value::Number(number.unwrap_or(f64::NAN)),
            (XPathType::Unknown, Ok(truth), _) if !self.has_string => Value::Boolean(truth),
            (XPathType::Unknown, _, Ok(number)) if !self.has_string => Value::Number(number),
            _ => Value::String(text.to_owned()),
        };
        self.evaluate(value).map(|result| result.truth)
    }

    fn evaluate(&self, hole: Value<Leaf<'_>>) -> Option<Constant> {
        let lookup = |_: &QName| Some(hole.clone());
        let mut context = EvaluationContext::new(Leaf(""));
        context.variables = Some(&lookup);
        let value = xpath_eval::evaluate(&self.expression, &context).ok()?;
        Some(Constant { truth: value.to_boolean(), number: value.to_number(), text: value.to_xpath_string() })
    }

    /// Converts the term to `xpath_eval`'s tree, with a hole for each read. None if it cannot be evaluated.
    fn replace_reads(&mut self, term: &Expr) -> Option<Evaluable> {
        if is_read(term) {
            self.holes += 1;
            return Some(hole());
        }
        match (&term.kind, &term.operands[..]) {
            _ if !term.predicates.is_empty() => None,
            (Kind::Group, [inner]) => self.replace_reads(inner),
            (Kind::Number(number), _) => Some(primary(PrimaryExpr::Number(*number))),
            (Kind::Text(text), _) => {
                self.has_string = true;
                Some(primary(PrimaryExpr::Literal(text.clone())))
            }
            // Other calls without arguments use the context node. `name()` and its like are left out too: a hole has no
            // name.
            (Kind::Call(name), []) if !matches!(name.local.as_str(), "true" | "false") => None,
            (Kind::Call(name), arguments) if name.is_core() && !name.local.ends_with("name") => {
                let args = arguments.iter().map(|argument| self.replace_reads(argument)).collect::<Option<_>>()?;
                Some(primary(PrimaryExpr::Function(FunctionCall { name: unprefixed(&name.local), args })))
            }
            (Kind::Operator("-"), [inner]) => Some(Evaluable::Negate(Box::new(self.replace_reads(inner)?))),
            // XPath 1.0 orders two strings as numbers, and XPath 2.0 as strings.
            (Kind::Operator("<" | "<=" | ">" | ">="), [left, right]) if !is_numeric(left) && !is_numeric(right) => None,
            (Kind::Operator(operator), [left, right]) => {
                binary(Box::new(self.replace_reads(left)?), operator, Box::new(self.replace_reads(right)?))
            }
            _ => None,
        }
    }
}

fn is_numeric(term: &Expr) -> bool {
    matches!(term.plain(), Some((Kind::Number(_) | Kind::Operator("+" | "-" | "*" | "div" | "mod"), _)))
        || matches!(term.core_call(), Some(("number" | "count" | "string-length" | "floor" | "ceiling" | "round", _)))
}

fn binary(left: Box<Evaluable>, operator: &str, right: Box<Evaluable>) -> Option<Evaluable> {
    Some(match operator {
        "or" => Evaluable::Or(left, right),
        "and" => Evaluable::And(left, right),
        "=" => Evaluable::Equality(left, EqualityOp::Eq, right),
        "!=" => Evaluable::Equality(left, EqualityOp::Ne, right),
        "<" => Evaluable::Relational(left, RelationalOp::Lt, right),
        "<=" => Evaluable::Relational(left, RelationalOp::Le, right),
        ">" => Evaluable::Relational(left, RelationalOp::Gt, right),
        ">=" => Evaluable::Relational(left, RelationalOp::Ge, right),
        "+" => Evaluable::Additive(left, AdditiveOp::Add, right),
        "-" => Evaluable::Additive(left, AdditiveOp::Sub, right),
        "*" => Evaluable::Multiplicative(left, MultiplicativeOp::Mul, right),
        "div" => Evaluable::Multiplicative(left, MultiplicativeOp::Div, right),
        "mod" => Evaluable::Multiplicative(left, MultiplicativeOp::Mod, right),
        _ => return None,
    })
}

/// Whether the term is a variable, or a path that starts at one.
pub fn is_read(term: &Expr) -> bool {
    let start = if term.kind == Kind::Path(Start::Operand) { &term.operands[0] } else { term };
    reads_variable(&start.kind)
}

fn reads_variable(kind: &Kind) -> bool {
    match kind {
        Kind::Variable(_) => true,
        Kind::Call(name) => functions::names_a_variable(&name.local) && name.local.ends_with("Data"),
        _ => false,
    }
}

fn hole() -> Evaluable {
    primary(PrimaryExpr::Variable(unprefixed("hole")))
}

fn primary(primary: PrimaryExpr) -> Evaluable {
    Evaluable::Path(PathExpr::Filter(FilterExpr { primary, predicates: Vec::new() }))
}

fn unprefixed(local: &str) -> QName {
    QName { prefix: None, local: local.to_owned() }
}

/// A lone node with this text.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Leaf<'a>(&'a str);

impl<'a> xpath_eval::Node<'a> for Leaf<'a> {
    fn kind(self) -> NodeKind {
        NodeKind::Text
    }

    fn parent(self) -> Option<Self> {
        None
    }

    fn children(self) -> impl Iterator<Item = Self> + 'a {
        std::iter::empty()
    }

    fn attributes(self) -> impl Iterator<Item = Self> + 'a {
        std::iter::empty()
    }

    fn namespaces(self) -> impl Iterator<Item = Self> + 'a {
        std::iter::empty()
    }

    fn expanded_name(self) -> Option<ExpandedName> {
        None
    }

    fn string_value(self) -> String {
        self.0.to_owned()
    }

    fn document_order(self, _: Self) -> Ordering {
        Ordering::Equal
    }
}
