//! An XPath 1.0 expression as a flat tree.

use roxmltree::Node;
use xpath_eval::{Axis, Expr, FilterExpr, LocationPath, NodeTest, PathExpr, PrimaryExpr};

use super::is_ncname;
use crate::bpel::{QName, expression};

pub struct Parsed {
    /// The whole expression comes first.
    pub terms: Vec<Term>,
    /// Its value as a string, if it is constant.
    pub value: Option<String>,
}

pub struct Term {
    /// As `xpath_term` in `rules/schema.dl` lists them, each with its text.
    pub kind: &'static str,
    pub text: String,
    /// That of a function, the one that a string spells, or the one that a path ends in.
    pub name: Option<QName>,
    pub tie: Tie,
}

/// What a term is to the term of this index.
#[derive(Clone, Copy)]
pub enum Tie {
    Whole,
    Operand(usize, u32),
    Predicate(usize),
}

struct Flattener<'a> {
    holder: Node<'a, 'a>,
    terms: Vec<Term>,
}

impl Parsed {
    pub(super) fn of<'a>(text: &str, holder: Node<'a, 'a>) -> Option<Self> {
        let (whole, mut flattener) = (expression::parse(text).ok()?, Flattener { holder, terms: Vec::new() });
        flattener.add(&whole, Tie::Whole);
        Some(Parsed { terms: flattener.terms, value: expression::constant(&whole).map(|constant| constant.text) })
    }
}

impl Flattener<'_> {
    fn add(&mut self, expression: &Expr, tie: Tie) {
        let (kind, operands): (_, &[&Expr]) = match expression {
            Expr::Or(left, right) | Expr::And(left, right) => ("logic", &[left, right]),
            Expr::Equality(left, _, right) => ("equality", &[left, right]),
            Expr::Relational(left, _, right) => ("comparison", &[left, right]),
            Expr::Additive(left, _, right) | Expr::Multiplicative(left, _, right) => ("arithmetic", &[left, right]),
            Expr::Negate(inner) => ("negative", &[inner]),
            Expr::Union(left, right) => ("union", &[left, right]),
            Expr::Path(PathExpr::Location(steps)) => {
                self.path("location", steps, tie);
                return;
            }
            Expr::Path(PathExpr::Filter(filter)) => return self.filter(filter, tie),
            Expr::Path(PathExpr::FilterLocation(filter, steps)) => {
                let path = self.path("path", steps, tie);
                return self.filter(filter, Tie::Operand(path, 1));
            }
        };
        let term = self.push(kind, "", None, tie);
        self.operands(term, operands.iter().copied());
    }

    fn filter(&mut self, filter: &FilterExpr, tie: Tie) {
        let term = match &filter.primary {
            PrimaryExpr::Variable(name) => self.push("variable", &name.local, None, tie),
            PrimaryExpr::Number(number) => self.push("number", &number.to_string(), None, tie),
            PrimaryExpr::Literal(text) => self.push("string", text, self.spelt(text), tie),
            PrimaryExpr::Parenthesized(inner) => {
                let group = self.push("group", "", None, tie);
                self.operands(group, [&**inner])
            }
            PrimaryExpr::Function(function) => {
                let call = self.push("call", &function.name.local, self.expanded(&function.name), tie);
                self.operands(call, &function.args)
            }
        };
        filter.predicates.iter().for_each(|predicate| self.add(predicate, Tie::Predicate(term)));
    }

    fn path(&mut self, kind: &'static str, path: &LocationPath, tie: Tie) -> usize {
        let (selected, name) = match path.steps.last().map(|step| (step.axis, &step.node_test)) {
            Some((Axis::Attribute, _)) => ("attribute", None),
            Some((_, NodeTest::Text)) => ("text", None),
            Some((_, NodeTest::QName(name))) => ("element", self.expanded(name)),
            _ => ("node", None),
        };
        let term = self.push(kind, selected, name, tie);
        path.steps.iter().flat_map(|step| &step.predicates).for_each(|it| self.add(it, Tie::Predicate(term)));
        term
    }

    fn operands<'e>(&mut self, term: usize, operands: impl IntoIterator<Item = &'e Expr>) -> usize {
        (1..).zip(operands).for_each(|(position, operand)| self.add(operand, Tie::Operand(term, position)));
        term
    }

    fn push(&mut self, kind: &'static str, text: &str, name: Option<QName>, tie: Tie) -> usize {
        self.terms.push(Term { kind, text: text.to_owned(), name, tie });
        self.terms.len() - 1
    }

    /// XPath 1.0 has no default namespace.
    fn expanded(&self, name: &xpath_eval::QName) -> Option<QName> {
        let namespace = name.prefix.as_deref().map_or(Some(""), |it| self.holder.lookup_namespace_uri(Some(it)))?;
        Some(QName::new(namespace.trim(), &name.local))
    }

    fn spelt(&self, text: &str) -> Option<QName> {
        let (prefix, local) = text.split_once(':').map_or((None, text), |(prefix, local)| (Some(prefix), local));
        let namespace = self.holder.lookup_namespace_uri(prefix).or(prefix.is_none().then_some(""))?;
        is_ncname(local).then(|| QName::new(namespace.trim(), local))
    }
}
