//! What expressions read, and what can be known of their value.

mod condition;
mod constant;
mod functions;
pub mod lexical;
pub mod script;
mod xpath;

use xpath_eval::{Expr, FilterExpr, FunctionCall, PathExpr, PrimaryExpr};

pub use condition::{Atom, condition, join_condition};
pub use constant::constant;
pub use xpath::Walker;

use super::{Place, VarId};

const MAX_DEPTH: usize = 200;
/// Bounds chains of operators, which nest without brackets.
const MAX_OPERATORS: usize = 2000;
const MAX_CODE_BYTES: usize = 32 << 10;

/// The names that an expression can see.
pub trait Environment {
    fn declared(&self, name: &str) -> Option<VarId>;

    /// A variable, or one part of it. An undeclared name becomes a variable of its own.
    fn place(&mut self, name: &str, part: Option<&str>) -> Place;

    /// The part and the query at which a variable holds a property.
    fn alias(&self, variable: VarId, property: &str) -> Option<(Option<String>, Option<String>)>;

    /// The namespace of a prefix, if that is known.
    fn namespace(&self, _prefix: &str) -> Option<String> {
        None
    }

    /// The local name of the element that a variable or a part is declared to hold.
    fn root_name(&self, _unit: &Place) -> Option<String> {
        None
    }

    /// The place that `$name` or `$name.part` stands for.
    fn reference(&mut self, name: &str) -> Place {
        match name.split_once('.') {
            Some((variable, part)) if self.declared(name).is_none() => self.place(variable, Some(part)),
            _ => self.place(name, None),
        }
    }
}

/// Parses XPath 1.0, or says why not.
pub fn parse(text: &str) -> Result<Expr, String> {
    let (mut depth, mut length, mut operators) = (0_usize, 0, 0);
    for (code, _) in lexical::pieces(text).filter(|(_, quoted)| !quoted) {
        length += code.len();
        for character in code.chars() {
            match character {
                '(' | '[' if depth == MAX_DEPTH => {
                    return Err(format!("it nests deeper than the limit of {MAX_DEPTH} levels"));
                }
                '(' | '[' => depth += 1,
                ')' | ']' => depth = depth.saturating_sub(1),
                '+' | '-' | '*' | '|' | '=' | '<' | '>' => operators += 1,
                _ => {}
            }
        }
        let words = code.split(|it: char| !it.is_alphabetic());
        operators += words.filter(|word| matches!(*word, "and" | "or" | "div" | "mod")).count();
    }
    if operators > MAX_OPERATORS {
        return Err("it has more than the limit of 2,000 operators".to_owned());
    }
    if length > MAX_CODE_BYTES {
        return Err(format!("it is longer than the limit of {} KiB outside strings", MAX_CODE_BYTES >> 10));
    }
    xpath_eval::parse(text).map_err(|error| error.message)
}

/// The expression as a lone variable, constant or call, looking through parentheses.
fn primary(expression: &Expr) -> Option<&PrimaryExpr> {
    match unwrapped(expression) {
        Expr::Path(PathExpr::Filter(FilterExpr { primary, predicates })) if predicates.is_empty() => Some(primary),
        _ => None,
    }
}

fn unwrapped(expression: &Expr) -> &Expr {
    match expression {
        Expr::Path(PathExpr::Filter(FilterExpr { primary: PrimaryExpr::Parenthesized(inner), predicates }))
            if predicates.is_empty() =>
        {
            unwrapped(inner)
        }
        _ => expression,
    }
}

fn literal(expression: &Expr) -> Option<&str> {
    if let PrimaryExpr::Literal(text) = primary(expression)? { Some(text) } else { None }
}

fn call(expression: &Expr) -> Option<(&str, &[Expr])> {
    if let PrimaryExpr::Function(FunctionCall { name, args }) = primary(expression)? {
        Some((&name.local, args))
    } else {
        None
    }
}
