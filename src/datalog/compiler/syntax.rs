//! A rule file as it is written.

use super::error::Span;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct File {
    pub docs: String,
    /// The type parameters, if the file is a template.
    pub template: Option<Vec<Name>>,
    /// The declared id types, each with its documentation.
    pub types: Vec<(Name, String)>,
    pub vocabularies: Vec<Vocabulary>,
    pub uses: Vec<Use>,
    pub declarations: Vec<Declaration>,
    pub clauses: Vec<Clause>,
}

/// `enum NAME { "word", ... }`
#[derive(Debug)]
pub struct Vocabulary {
    pub name: Name,
    pub docs: String,
    pub public: bool,
    pub words: Vec<String>,
}

/// `use TEMPLATE<TYPE, ...> as NAME;`
#[derive(Debug)]
pub struct Use {
    pub template: Name,
    pub types: Vec<TypeName>,
    pub name: Name,
}

#[derive(Debug)]
pub struct Declaration {
    pub name: Name,
    pub docs: String,
    pub public: bool,
    /// The relation is an input of a template, which the file that uses the template derives.
    pub is_input: bool,
    pub lattice: bool,
    pub columns: Vec<(Option<Name>, TypeName)>,
    pub attributes: Vec<Attribute>,
    /// The default of a `param`, which is a relation of one value.
    pub parameter: Option<Expr>,
}

#[derive(Debug)]
pub struct TypeName {
    pub name: Name,
    /// The element type, for `Set<T>`.
    pub element: Option<Name>,
}

#[derive(Debug)]
pub struct Attribute {
    pub name: Name,
    pub arguments: Vec<(Name, Argument)>,
}

#[derive(Debug)]
pub enum Argument {
    Flag,
    Text(Name),
    /// A list of columns, each given by name or by number.
    Columns(Vec<Name>),
}

/// `heads <-- body;`, for one choice among the alternatives of the body.
#[derive(Debug)]
pub struct Clause {
    pub heads: Vec<Atom>,
    pub body: Vec<Literal>,
}

#[derive(Clone, Debug)]
pub struct Atom {
    pub name: Name,
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub enum Literal {
    Holds(Atom),
    Not(Atom),
    If(Expr),
    Let(Name, Expr),
    For(Name, Expr),
    Aggregate { result: Name, function: Name, over: Option<Name>, atom: Atom },
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Wildcard,
    Variable(String),
    Number(i64),
    Text(String),
    /// A call of a function or an operator.
    Call(Name, Vec<Expr>),
}

impl Literal {
    /// All the variables that it reads or binds, but not the result of an aggregate, a `let` or a `for`.
    pub fn variables(&self) -> Vec<(&str, Span)> {
        match self {
            Literal::Holds(atom) | Literal::Not(atom) => atom.variables(),
            Literal::If(input) | Literal::Let(_, input) | Literal::For(_, input) => input.variables(),
            Literal::Aggregate { over, atom, .. } => {
                atom.variables().into_iter().filter(|it| over.as_ref().is_none_or(|over| over.text != it.0)).collect()
            }
        }
    }
}

impl Atom {
    pub fn variables(&self) -> Vec<(&str, Span)> {
        self.arguments.iter().flat_map(Expr::variables).collect()
    }
}

impl Expr {
    pub fn variables(&self) -> Vec<(&str, Span)> {
        match &self.kind {
            Kind::Variable(name) => vec![(name, self.span)],
            Kind::Call(_, arguments) => arguments.iter().flat_map(Expr::variables).collect(),
            Kind::Wildcard | Kind::Number(_) | Kind::Text(_) => Vec::new(),
        }
    }
}
