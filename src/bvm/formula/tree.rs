//! A formula as a tree.

use crate::bvm::automaton::Atom;

#[derive(Clone, Copy, PartialEq)]
pub enum Logic {
    Ctl,
    Ltl,
}

/// The operators of LTL have no quantifier.
pub enum Formula {
    Constant(bool),
    Atom(Atom),
    Not(Box<Formula>),
    Binary(Connective, Box<Formula>, Box<Formula>),
    Unary(Option<Quantifier>, Temporal, Box<Formula>),
    Until(Option<Quantifier>, Box<Formula>, Box<Formula>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Connective {
    And,
    Or,
    Implies,
    Iff,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Quantifier {
    All,
    Some,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Temporal {
    Next,
    Eventually,
    Always,
}

impl Formula {
    pub fn visit_atoms(&self, visit: &mut impl FnMut(Atom)) {
        match self {
            Formula::Constant(_) => {}
            Formula::Atom(atom) => visit(*atom),
            Formula::Not(inner) | Formula::Unary(_, _, inner) => inner.visit_atoms(visit),
            Formula::Binary(_, left, right) | Formula::Until(_, left, right) => {
                left.visit_atoms(visit);
                right.visit_atoms(visit);
            }
        }
    }
}

impl Connective {
    pub fn symbol(self) -> &'static str {
        match self {
            Connective::And => "&",
            Connective::Or => "|",
            Connective::Implies => "->",
            Connective::Iff => "<->",
        }
    }
}

impl Quantifier {
    pub fn symbol(quantifier: Option<Self>) -> &'static str {
        match quantifier {
            Some(Quantifier::All) => "A",
            Some(Quantifier::Some) => "E",
            None => "",
        }
    }
}

impl Temporal {
    pub fn symbol(self) -> &'static str {
        match self {
            Temporal::Next => "X",
            Temporal::Eventually => "F",
            Temporal::Always => "G",
        }
    }

    pub fn dual(self) -> Self {
        match self {
            Temporal::Next => Temporal::Next,
            Temporal::Eventually => Temporal::Always,
            Temporal::Always => Temporal::Eventually,
        }
    }
}
