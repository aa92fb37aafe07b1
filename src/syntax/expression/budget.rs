//! Counts the depth, operators and terms of one parse against limits, so that no walk of its tree overflows the stack.

use std::cell::{Cell, RefCell};

const MAX_DEPTH: usize = 200;
/// Bounds chains of operators, which nest without brackets.
const MAX_OPERATORS: usize = 2_000;

/// The most terms that a text may have, and the error message for exceeding that.
pub type TermLimit = (usize, &'static str);

pub struct Budget {
    /// The open nesting levels, the outermost first.
    levels: RefCell<Vec<Level>>,
    terms: Cell<usize>,
    passes: Cell<u8>,
    most_terms: TermLimit,
    /// The message of the first limit that was exceeded. Once it is set, every further check fails.
    pub excess: Cell<Option<&'static str>>,
    /// The first comment, exponent or doubled quote, which XPath 1.0 lacks and the tree does not show.
    pub newer_token: Cell<Option<(usize, &'static str)>>,
}

/// The operator counts of one nesting level, such as a pair of brackets.
#[derive(Clone, Copy, Default)]
struct Level {
    own: usize,
    /// The highest operator count of any level nested in this one.
    inner: usize,
}

type Spent = Result<(), &'static str>;

impl Budget {
    pub fn new(most_terms: TermLimit) -> Self {
        let (levels, terms, passes, excess, newer_token) = Default::default();
        Budget { levels, terms, passes, most_terms, excess, newer_token }
    }

    pub fn enter(&self) -> Spent {
        let mut levels = self.levels.borrow_mut();
        levels.push(Level::default());
        self.require(levels.len() <= MAX_DEPTH + 1, "it nests deeper than the limit of 200 levels")
    }

    pub fn leave(&self) {
        let Level { own, inner } = self.levels.borrow_mut().pop().unwrap_or_default();
        let _ = self.add_operators(|level| level.inner = level.inner.max(own + inner));
    }

    pub fn operator(&self) -> Spent {
        self.add_operators(|level| level.own += 1)
    }

    pub fn term(&self) -> Spent {
        self.terms.update(|count| count + 1);
        self.require(self.terms.get() <= self.most_terms.0, self.most_terms.1)
    }

    pub fn note_newer(&self, offset: usize, what: &'static str) {
        self.newer_token.update(|first| first.or(Some((offset, what))));
    }

    /// Resets the counts, since `peg` parses a failing text a second time to locate the error.
    pub fn start_afresh(&self) {
        self.levels.borrow_mut().clear();
        self.terms.set(0);
        self.passes.update(|passes| passes + 1);
    }

    pub fn is_second_pass(&self) -> bool {
        self.passes.get() > 1
    }

    fn add_operators(&self, add: impl FnOnce(&mut Level)) -> Spent {
        let count = self.levels.borrow_mut().last_mut().map_or(0, |level| {
            add(level);
            level.own + level.inner
        });
        self.require(count <= MAX_OPERATORS, "it has more than the limit of 2,000 operators")
    }

    fn require(&self, is_within: bool, limit: &'static str) -> Spent {
        self.excess.update(|excess| excess.or((!is_within).then_some(limit)));
        self.excess.get().map_or(Ok(()), Err)
    }
}
