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

    /// The truth of the expression when what it reads has this text. An element is a node whatever its text, while
    /// a simple variable is a boolean or a number unless it is compared with a string.
    pub fn truth_given(&self, text: &str, is_element: bool) -> Option<bool> {
        let value = match (text.parse(), text.trim().parse()) {
            _ if is_element => Value::NodeSet(vec![Leaf(text)]),
            (Ok(truth), _) if !self.has_string => Value::Boolean(truth),
            (_, Ok(number)) if !self.has_string => Value::Number(number),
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

    /// The term in the evaluator's own form.
    fn replace_reads(&mut self, term: &Expr) -> Option<Evaluable> {
        let start = if term.kind == Kind::Path(Start::Operand) { &term.operands[0] } else { term };
        if reads_variable(&start.kind) {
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
            // Without arguments, the others work on the context node. A hole has no name.
            (Kind::Call(name), []) if !matches!(name.local.as_str(), "true" | "false") => None,
            (Kind::Call(name), arguments) if !name.local.ends_with("name") => {
                let args = arguments.iter().map(|argument| self.replace_reads(argument)).collect::<Option<_>>()?;
                // XPath 2.0 writes the same functions with a prefix.
                Some(primary(PrimaryExpr::Function(FunctionCall { name: unprefixed(&name.local), args })))
            }
            (Kind::Operator("-"), [inner]) => Some(Evaluable::Negate(Box::new(self.replace_reads(inner)?))),
            (Kind::Operator(operator), [left, right]) => {
                binary(Box::new(self.replace_reads(left)?), operator, Box::new(self.replace_reads(right)?))
            }
            _ => None,
        }
    }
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
