//! What one parse has used of the limits, which keep every walk over its tree within the stack.

use std::cell::Cell;

const MAX_DEPTH: usize = 200;
/// Bounds chains of operators, which nest without brackets.
const MAX_OPERATORS: usize = 2_000;
const MAX_TERMS: usize = 100_000;

#[derive(Default)]
pub struct Budget {
    depth: Cell<usize>,
    operators: Cell<usize>,
    terms: Cell<usize>,
    /// The first limit that was passed, after which every rule fails.
    pub excess: Cell<Option<&'static str>>,
    /// The first comment, exponent or doubled quote, which XPath 1.0 lacks and the tree does not show.
    pub newer_token: Cell<Option<(usize, &'static str)>>,
}

type Spent = Result<(), &'static str>;

impl Budget {
    pub fn enter(&self) -> Spent {
        self.spend(&self.depth, MAX_DEPTH + 1, "it nests deeper than the limit of 200 levels")
    }

    pub fn leave(&self) {
        self.depth.update(|depth| depth - 1);
    }

    pub fn operator(&self) -> Spent {
        self.spend(&self.operators, MAX_OPERATORS, "it has more than the limit of 2,000 operators")
    }

    pub fn term(&self) -> Spent {
        self.spend(&self.terms, MAX_TERMS, "it has more than the limit of 100,000 terms")
    }

    pub fn note_newer(&self, offset: usize, what: &'static str) {
        self.newer_token.update(|first| first.or(Some((offset, what))));
    }

    /// A text that fails is parsed a second time, to find the place.
    pub fn start_afresh(&self) {
        [&self.depth, &self.operators, &self.terms].iter().for_each(|count| count.set(0));
    }

    fn spend(&self, count: &Cell<usize>, most: usize, limit: &'static str) -> Spent {
        count.update(|count| count + 1);
        self.excess.update(|excess| excess.or((count.get() > most).then_some(limit)));
        self.excess.get().map_or(Ok(()), Err)
    }
}
