//! Evaluates expressions that need no document.

use std::cmp::Ordering;

use xpath_eval::{EvaluationContext, ExpandedName, Expr, FilterExpr, NodeKind, PathExpr, PrimaryExpr, QName, Value};

use super::functions;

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
    expression: Expr,
    holes: usize,
    has_string: bool,
}

impl Template {
    /// None if the expression depends on more than variables.
    pub fn of(expression: &Expr) -> Option<Template> {
        let mut template = Template { expression: hole(), holes: 0, has_string: false };
        let mut expression = expression.clone();
        template.punch(&mut expression)?;
        Some(Template { expression, ..template })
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

    fn punch(&mut self, expression: &mut Expr) -> Option<()> {
        match expression {
            Expr::Path(PathExpr::Filter(filter) | PathExpr::FilterLocation(filter, _))
                if reads_variable(&filter.primary) =>
            {
                self.holes += 1;
                *expression = hole();
            }
            Expr::Path(PathExpr::Filter(filter)) if filter.predicates.is_empty() => match &mut filter.primary {
                PrimaryExpr::Parenthesized(inner) => self.punch(inner)?,
                PrimaryExpr::Function(function) => {
                    let name = function.name.local.as_str();
                    // Without arguments, the others work on the context node. A hole has no name.
                    if (function.args.is_empty() && !matches!(name, "true" | "false")) || name.ends_with("name") {
                        return None;
                    }
                    // XPath 2.0 writes the same functions with a prefix.
                    function.name.prefix = None;
                    function.args.iter_mut().try_for_each(|argument| self.punch(argument))?;
                }
                PrimaryExpr::Literal(_) => self.has_string = true,
                PrimaryExpr::Number(_) | PrimaryExpr::Variable(_) => {}
            },
            Expr::Path(_) | Expr::Union(..) => return None,
            Expr::Negate(inner) => self.punch(inner)?,
            Expr::Or(left, right)
            | Expr::And(left, right)
            | Expr::Equality(left, _, right)
            | Expr::Relational(left, _, right)
            | Expr::Additive(left, _, right)
            | Expr::Multiplicative(left, _, right) => {
                self.punch(left)?;
                self.punch(right)?;
            }
        }
        Some(())
    }
}

fn reads_variable(primary: &PrimaryExpr) -> bool {
    match primary {
        PrimaryExpr::Variable(_) => true,
        PrimaryExpr::Function(function) => {
            functions::names_a_variable(&function.name.local) && function.name.local.ends_with("Data")
        }
        _ => false,
    }
}

fn hole() -> Expr {
    let primary = PrimaryExpr::Variable(QName { prefix: None, local: "hole".to_owned() });
    Expr::Path(PathExpr::Filter(FilterExpr { primary, predicates: Vec::new() }))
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
