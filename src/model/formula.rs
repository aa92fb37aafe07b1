//! A condition as a tree of and, or and not.

#[derive(Clone)]
pub enum Formula<Leaf> {
    Constant(bool),
    Unknown,
    Leaf(Leaf),
    Not(Box<Self>),
    And(Box<Self>, Box<Self>),
    Or(Box<Self>, Box<Self>),
}

impl<Leaf> Formula<Leaf> {
    pub fn constant(&self) -> Option<bool> {
        if let Formula::Constant(value) = self { Some(*value) } else { None }
    }

    pub fn can_be(&self, outcome: bool) -> bool {
        self.constant() != Some(!outcome)
    }

    pub fn negated(self) -> Self {
        self.constant().map_or_else(|| Formula::Not(Box::new(self)), |value| Formula::Constant(!value))
    }

    pub fn and(self, other: Self) -> Self {
        match (self.constant(), other.constant()) {
            (Some(false), _) | (_, Some(true)) => self,
            (Some(true), _) | (_, Some(false)) => other,
            _ => Formula::And(Box::new(self), Box::new(other)),
        }
    }

    pub fn or(self, other: Self) -> Self {
        match (self.constant(), other.constant()) {
            (Some(true), _) | (_, Some(false)) => self,
            (Some(false), _) | (_, Some(true)) => other,
            _ => Formula::Or(Box::new(self), Box::new(other)),
        }
    }

    /// Evaluates the formula with these values of its leaves. None if any part of it is unknown.
    pub fn value(&self, leaf: &impl Fn(&Leaf) -> Option<bool>) -> Option<bool> {
        match self {
            Formula::Constant(value) => Some(*value),
            Formula::Unknown => None,
            Formula::Leaf(it) => leaf(it),
            Formula::Not(inner) => inner.value(leaf).map(|it| !it),
            Formula::And(left, right) => Some(left.value(leaf)? & right.value(leaf)?),
            Formula::Or(left, right) => Some(left.value(leaf)? | right.value(leaf)?),
        }
    }

    pub fn visit_leaves<'a>(&'a self, visit: &mut impl FnMut(&'a Leaf)) {
        match self {
            Formula::Constant(_) | Formula::Unknown => {}
            Formula::Leaf(leaf) => visit(leaf),
            Formula::Not(inner) => inner.visit_leaves(visit),
            Formula::And(left, right) | Formula::Or(left, right) => {
                left.visit_leaves(visit);
                right.visit_leaves(visit);
            }
        }
    }
}
