//! The terms of an expression.

use std::fmt::Write;

use crate::syntax::source::Span;
use crate::syntax::symbol::Symbol;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub operands: Box<[Expr]>,
    pub predicates: Box<[Expr]>,
    /// The term's range in the text of the expression, without its predicates.
    pub span: Span,
    /// The term's index in pre-order, from 0. [`Expr::bind`] sets it.
    pub number: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Number(f64),
    /// A string literal. If it holds a query, as in `getVariableData`, the parsed query is its operand.
    Text(String),
    /// A free variable. One that the expression binds itself is a `Local`.
    Variable(Name),
    Local(Name),
    Call(Name),
    /// Parentheses, around one operand or none.
    Group,
    /// An operator as written: `and`, `!=`, `div`, `eq`, `,` and so on. Unary `+` and `-` have one operand.
    Operator(&'static str),
    /// An operator such as `cast as`, with its type.
    Typed(&'static str, String),
    /// Its operands are its steps.
    Path(Start),
    Step(Axis, Test),
    /// A construct or a clause, such as `if`, `some`, `where` or `typeswitch`. `for` and `let` make a `flwor`.
    Keyword(&'static str),
    /// Binds a name to its operand for the sibling terms after it, unless the keyword is `external`.
    Binding(&'static str, Box<Bound>),
    /// The declaration of a function: its parameters, then its body.
    Function(Name),
    /// Builds an `element`, an `attribute` or another node. A computed name is the first operand.
    Constructor(&'static str, Option<Name>),
    /// Binds a prefix (`""` for the default element namespace) to a URI, throughout the parent term.
    Namespace(Symbol, Symbol),
    /// Stands for a text that does not parse, at the place where it goes wrong.
    Malformed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Name {
    pub prefix: Option<Symbol>,
    pub local: Symbol,
    /// None if nothing declares the prefix.
    pub namespace: Option<Symbol>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    pub name: Name,
    /// The source text of the declared type, with any comments that follow it.
    pub declared: Option<Box<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    Root,
    Context,
    /// The path starts at the value of its first operand, which is not an axis step.
    Operand,
}

/// An index into [`Axis::NAMES`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis(u8);

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Name(Name),
    /// `*`, `p:*` or `*:name`, with `*` for what is left open.
    Wildcard(Name),
    /// Such as `text` or `node`.
    Kind(&'static str),
}

impl Axis {
    pub const CHILD: Axis = Axis(0);
    pub const ATTRIBUTE: Axis = Axis(1);
    pub const SELF: Axis = Axis(2);
    pub const PARENT: Axis = Axis(3);
    pub const DESCENDANT: Axis = Axis(4);
    pub const DESCENDANT_OR_SELF: Axis = Axis(5);

    const NAMES: &[&str] = &[
        "child",
        "attribute",
        "self",
        "parent",
        "descendant",
        "descendant-or-self",
        "ancestor",
        "ancestor-or-self",
        "following",
        "following-sibling",
        "preceding",
        "preceding-sibling",
        "namespace",
    ];

    pub fn named(name: &str) -> Option<Axis> {
        (0..).zip(Axis::NAMES).find(|(_, known)| **known == name).map(|(index, _)| Axis(index))
    }

    pub fn name(self) -> &'static str {
        Axis::NAMES[usize::from(self.0)]
    }
}

impl Kind {
    pub fn binding(keyword: &'static str, name: Name, declared: Option<Box<str>>) -> Self {
        Kind::Binding(keyword, Box::new(Bound { name, declared }))
    }
}

impl Expr {
    pub fn new(kind: Kind, operands: Vec<Expr>, span: Span) -> Self {
        Expr { kind, operands: operands.into(), predicates: Box::default(), span, number: 0 }
    }

    /// Visits this term and its descendants in pre-order, which is the order of their numbers.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Expr)) {
        visit(self);
        self.operands.iter().chain(&self.predicates).for_each(|inner| inner.walk(visit));
    }

    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        self.operands.iter_mut().chain(&mut self.predicates).for_each(|inner| inner.walk_mut(visit));
        visit(self);
    }

    /// The term inside any enclosing parentheses that have no predicates.
    pub fn bare(&self) -> &Expr {
        match (&self.kind, &self.operands[..]) {
            (Kind::Group, [inner]) if self.predicates.is_empty() => inner.bare(),
            _ => self,
        }
    }

    /// The kind and operands of the term, looking through parentheses. None if it has predicates.
    pub fn plain(&self) -> Option<(&Kind, &[Expr])> {
        Some(self.bare()).filter(|it| it.predicates.is_empty()).map(|it| (&it.kind, &it.operands[..]))
    }

    pub fn literal(&self) -> Option<&str> {
        if let (Kind::Text(text), _) = self.plain()? { Some(text) } else { None }
    }

    /// Like `call`, but only for a function of XPath's standard library.
    pub fn core_call(&self) -> Option<(&str, &[Expr])> {
        self.call().filter(|_| self.bare().name().is_some_and(Name::is_core))
    }

    pub fn number(&self) -> Option<f64> {
        match self.plain()? {
            (Kind::Number(number), _) => Some(*number),
            (Kind::Operator("-"), [inner]) => inner.number().map(|number| -number),
            _ => None,
        }
    }

    /// The local name of the function, and its arguments.
    pub fn call(&self) -> Option<(&str, &[Expr])> {
        if let (Kind::Call(name), arguments) = self.plain()? { Some((&name.local, arguments)) } else { None }
    }

    pub fn binary(&self) -> Option<(&Expr, &'static str, &Expr)> {
        if let (Kind::Operator(operator), [left, right]) = self.plain()? { Some((left, operator, right)) } else { None }
    }

    /// The name of the term's variable, function, node test or constructed node.
    pub fn name(&self) -> Option<&Name> {
        match &self.kind {
            Kind::Variable(name) | Kind::Local(name) | Kind::Call(name) | Kind::Function(name) => Some(name),
            Kind::Step(_, Test::Name(name) | Test::Wildcard(name)) => Some(name),
            Kind::Binding(_, bound) => Some(&bound.name),
            Kind::Constructor(_, name) => name.as_ref(),
            _ => None,
        }
    }

    /// The source text of a binding's declared type.
    pub fn declared_type(&self) -> Option<&str> {
        if let Kind::Binding(_, bound) = &self.kind { bound.declared.as_deref() } else { None }
    }

    /// A key that is equal for two expressions that differ only in layout.
    pub fn key(&self) -> String {
        let mut key = String::with_capacity(256);
        self.walk(&mut |it| {
            // Most terms are of these kinds, and the general form is slow to write.
            let (sign, Name { prefix, local, namespace }) = match &it.kind {
                Kind::Step(Axis::CHILD, Test::Name(name)) if it.predicates.is_empty() => ("{", name),
                Kind::Variable(name) if it.predicates.is_empty() => ("${", name),
                kind => {
                    _ = write!(key, "{kind:?}/{}/{} ", it.operands.len(), it.predicates.len());
                    return;
                }
            };
            let [prefix, namespace] = [prefix, namespace].map(|it| it.map_or("-", Symbol::as_str));
            key.extend([sign, namespace, "}", prefix, ":", local, " "]);
        });
        key
    }
}

/// What tells two names apart: the namespace and the local name.
pub type Expanded = (Option<Symbol>, Symbol);

impl Name {
    pub fn expanded(&self) -> Expanded {
        (self.namespace, self.local)
    }

    /// Whether a function of this name is XPath's own.
    pub fn is_core(&self) -> bool {
        let is_w3 = |uri: &Symbol| uri.starts_with("http://www.w3.org/") && uri.ends_with("/xpath-functions");
        self.prefix.is_none() || self.namespace.as_ref().is_some_and(is_w3)
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.prefix.iter().try_for_each(|prefix| write!(out, "{prefix}:"))?;
        out.write_str(&self.local)
    }
}

/// Whether a sequence type is atomic, such as `xs:string?`, and not a node or item type.
pub fn is_atomic(declared: &str) -> bool {
    !declared.split("(:").next().unwrap_or(declared).contains('(')
}
