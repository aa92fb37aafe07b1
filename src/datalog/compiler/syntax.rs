//! A rule file as it is written.

#[derive(Debug, Default)]
pub struct File {
    pub docs: String,
    /// Each with its documentation and its line.
    pub types: Vec<(String, String, usize)>,
    pub declarations: Vec<Declaration>,
    pub clauses: Vec<Clause>,
}

#[derive(Debug)]
pub struct Declaration {
    pub name: String,
    pub line: usize,
    pub docs: String,
    pub public: bool,
    pub lattice: bool,
    pub columns: Vec<Type>,
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Type {
    Number,
    Text,
    /// A kind of id that the schema declares.
    Id(String),
    /// A set. One that only picks scenarios has no element type, and fits any.
    Set(Option<Box<Type>>),
    Truth,
}

impl std::fmt::Display for Type {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Type::Number => out.write_str("Number"),
            Type::Text => out.write_str("Text"),
            Type::Id(name) => out.write_str(name),
            Type::Set(None) => out.write_str("Set"),
            Type::Set(Some(element)) => write!(out, "Set<{element}>"),
            Type::Truth => out.write_str("a condition"),
        }
    }
}

#[derive(Debug)]
pub struct Attribute {
    pub name: String,
    pub line: usize,
    pub arguments: Vec<(String, Argument)>,
}

#[derive(Debug)]
pub enum Argument {
    Flag,
    Text(String),
    Columns(Vec<usize>),
}

/// `heads <-- body;`
#[derive(Clone, Debug)]
pub struct Clause {
    pub heads: Vec<Atom>,
    pub body: Vec<Literal>,
}

#[derive(Clone, Debug)]
pub struct Atom {
    pub name: String,
    pub line: usize,
    pub arguments: Vec<Expr>,
    /// The index in `Program::relations`, which the checker fills in.
    pub relation: usize,
}

#[derive(Clone, Debug)]
pub enum Literal {
    Holds(Atom),
    Not(Atom),
    If { condition: Expr, line: usize },
    For { variable: String, set: Expr, line: usize },
    Aggregate { result: String, function: Aggregator, atom: Atom },
}

#[derive(Clone, Debug)]
pub enum Aggregator {
    Count,
    Min(String),
    Max(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Wildcard,
    Variable(String),
    Number(u32),
    Text(String),
    Call(String, Vec<Expr>),
    Not(Box<Expr>),
    Binary(&'static str, Box<Expr>, Box<Expr>),
}

impl Aggregator {
    pub fn variable(&self) -> Option<&str> {
        match self {
            Aggregator::Count => None,
            Aggregator::Min(variable) | Aggregator::Max(variable) => Some(variable),
        }
    }
}

impl Literal {
    pub fn atom(&self) -> Option<&Atom> {
        match self {
            Literal::Holds(atom) | Literal::Not(atom) | Literal::Aggregate { atom, .. } => Some(atom),
            Literal::If { .. } | Literal::For { .. } => None,
        }
    }

    pub fn line(&self) -> usize {
        match self {
            Literal::Holds(atom) | Literal::Not(atom) | Literal::Aggregate { atom, .. } => atom.line,
            Literal::If { line, .. } | Literal::For { line, .. } => *line,
        }
    }
}

impl Atom {
    pub fn variables(&self) -> Vec<&str> {
        self.arguments.iter().flat_map(Expr::variables).collect()
    }
}

impl Expr {
    pub fn variables(&self) -> Vec<&str> {
        match self {
            Expr::Variable(name) => vec![name],
            Expr::Call(_, arguments) => arguments.iter().flat_map(Expr::variables).collect(),
            Expr::Not(inner) => inner.variables(),
            Expr::Binary(_, left, right) => [left.variables(), right.variables()].concat(),
            Expr::Wildcard | Expr::Number(_) | Expr::Text(_) => Vec::new(),
        }
    }
}
