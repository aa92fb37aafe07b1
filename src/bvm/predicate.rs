//! Predicates over one state of the automaton.

/// A variable of the automaton. Its values count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var(pub usize);

#[derive(Clone, Debug, PartialEq)]
pub enum Predicate {
    /// The variable's value lies between the two bounds, inclusive.
    Within(Var, u32, u32),
    Not(Box<Predicate>),
    All(Vec<Predicate>),
    Any(Vec<Predicate>),
}

pub const TRUE: Predicate = Predicate::All(Vec::new());
pub const FALSE: Predicate = Predicate::Any(Vec::new());

impl Var {
    pub fn is(self, value: u32) -> Predicate {
        Predicate::Within(self, value, value)
    }
}

impl Predicate {
    pub fn constant(value: bool) -> Self {
        if value { TRUE } else { FALSE }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, false)
    }

    fn joined(parts: impl IntoIterator<Item = Self>, needs_all: bool) -> Self {
        let (mut kept, decisive) = (Vec::new(), Self::constant(!needs_all));
        for part in parts {
            match (part, needs_all) {
                (Self::All(inner), true) | (Self::Any(inner), false) => kept.extend(inner),
                (part, _) if part == decisive => return decisive,
                (part, _) => kept.push(part),
            }
        }
        match kept.len() {
            1 => kept.remove(0),
            _ if needs_all => Self::All(kept),
            _ => Self::Any(kept),
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self::all([self, other])
    }

    pub fn or(self, other: Self) -> Self {
        Self::any([self, other])
    }

    pub fn holds(&self, value_of: &impl Fn(Var) -> u32) -> bool {
        match self {
            Self::Within(var, least, most) => (*least..=*most).contains(&value_of(*var)),
            Self::Not(inner) => !inner.holds(value_of),
            Self::All(parts) => parts.iter().all(|part| part.holds(value_of)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(value_of)),
        }
    }

    pub fn visit_leaves(&self, visit: &mut impl FnMut(Var, u32, u32)) {
        match self {
            Self::Within(var, least, most) => visit(*var, *least, *most),
            Self::Not(inner) => inner.visit_leaves(visit),
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.visit_leaves(visit)),
        }
    }

    pub fn variables(&self) -> Vec<Var> {
        let mut variables = Vec::new();
        self.visit_leaves(&mut |var, _, _| variables.push(var));
        variables
    }

    pub fn replacing_leaves(&self, leaf: &impl Fn(Var, u32, u32) -> Self) -> Self {
        match self {
            Self::Within(var, least, most) => leaf(*var, *least, *most),
            Self::Not(inner) => !inner.replacing_leaves(leaf),
            Self::All(parts) => Self::all(parts.iter().map(|part| part.replacing_leaves(leaf))),
            Self::Any(parts) => Self::any(parts.iter().map(|part| part.replacing_leaves(leaf))),
        }
    }
}

impl std::ops::Not for Predicate {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            _ if self == TRUE || self == FALSE => Self::constant(self == FALSE),
            _ => Self::Not(Box::new(self)),
        }
    }
}
