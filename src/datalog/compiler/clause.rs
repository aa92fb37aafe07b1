//! A clause after checking, in which relations and variables are numbers.

use serde::{Deserialize, Serialize};

use super::error::Span;
use super::functions::Function;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clause {
    pub heads: Vec<Atom>,
    /// Each literal comes after those that bind what it needs.
    pub body: Vec<Literal>,
    pub variables: usize,
    /// The span of the first head, which may lie in a template.
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Atom {
    pub relation: usize,
    pub arguments: Vec<Argument>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Argument {
    Any,
    Constant(u32),
    Variable(usize),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Literal {
    Holds(Atom),
    Not(Atom),
    If(Value),
    Let(usize, Value),
    For(usize, Value),
    /// `over` is the aggregated variable, which is local to the atom.
    Aggregate {
        result: usize,
        function: Aggregator,
        over: Option<usize>,
        atom: Atom,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Aggregator {
    Count,
    Min,
    Max,
    Union,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Value {
    Constant(u32),
    Variable(usize),
    Apply(Function, Vec<Value>),
}

impl Aggregator {
    pub const ALL: [(&str, Aggregator); 4] = [
        ("count", Aggregator::Count),
        ("min", Aggregator::Min),
        ("max", Aggregator::Max),
        ("union", Aggregator::Union),
    ];

    pub fn name(self) -> &'static str {
        Aggregator::ALL[self as usize].0
    }
}

impl Clause {
    pub fn atoms(&self) -> impl Iterator<Item = &Atom> {
        self.body.iter().filter_map(Literal::atom)
    }

    /// The relations of the positive atoms. If one is empty, the clause derives nothing.
    pub fn needs(&self) -> impl Iterator<Item = usize> {
        self.body.iter().filter_map(|it| if let Literal::Holds(atom) = it { Some(atom.relation) } else { None })
    }
}

impl Literal {
    pub fn atom(&self) -> Option<&Atom> {
        match self {
            Literal::Holds(atom) | Literal::Not(atom) | Literal::Aggregate { atom, .. } => Some(atom),
            Literal::If(_) | Literal::Let(..) | Literal::For(..) => None,
        }
    }

    /// The variables that the literal binds.
    pub fn binds(&self) -> Vec<usize> {
        match self {
            Literal::Holds(atom) => atom.variables().collect(),
            Literal::Let(result, _) | Literal::For(result, _) | Literal::Aggregate { result, .. } => vec![*result],
            Literal::Not(_) | Literal::If(_) => Vec::new(),
        }
    }

    /// The variables that must be bound before the literal.
    pub fn reads(&self) -> Vec<usize> {
        match self {
            Literal::Holds(_) => Vec::new(),
            Literal::Not(atom) => atom.variables().collect(),
            Literal::If(value) | Literal::Let(_, value) | Literal::For(_, value) => value.variables(),
            Literal::Aggregate { over, atom, .. } => atom.variables().filter(|it| Some(*it) != *over).collect(),
        }
    }
}

impl Atom {
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.arguments
            .iter()
            .filter_map(|it| if let Argument::Variable(variable) = it { Some(*variable) } else { None })
    }
}

impl Value {
    fn variables(&self) -> Vec<usize> {
        match self {
            Value::Constant(_) => Vec::new(),
            Value::Variable(variable) => vec![*variable],
            Value::Apply(_, operands) => operands.iter().flat_map(Value::variables).collect(),
        }
    }
}
