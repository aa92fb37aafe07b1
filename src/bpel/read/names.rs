//! Nested scopes of names, in which the nearest declaration wins.

use rustc_hash::FxHashMap;

pub struct Names<Id> {
    scopes: Vec<FxHashMap<String, Id>>,
    /// Names that were used without a declaration, so that each gets one id.
    undeclared: FxHashMap<String, Id>,
}

impl<Id: Copy> Names<Id> {
    pub fn new() -> Self {
        Names { scopes: Vec::new(), undeclared: FxHashMap::default() }
    }

    pub fn open(&mut self) {
        self.scopes.push(FxHashMap::default());
    }

    pub fn close(&mut self) {
        self.scopes.pop();
    }

    pub fn depth(&self) -> usize {
        self.scopes.len()
    }

    pub fn declare(&mut self, name: &str, id: Id) {
        self.scopes.last_mut().expect("a declaration lies in a scope").insert(name.to_owned(), id);
    }

    pub fn get(&self, name: &str) -> Option<Id> {
        self.get_with_depth(name).map(|(id, _)| id)
    }

    /// The declaration, and how many scopes enclose the one that holds it.
    pub fn get_with_depth(&self, name: &str) -> Option<(Id, usize)> {
        self.scopes.iter().enumerate().rev().find_map(|(depth, scope)| Some((*scope.get(name)?, depth)))
    }

    pub fn get_or_invent(&mut self, name: &str, invent: impl FnOnce() -> Id) -> Id {
        self.get(name).unwrap_or_else(|| *self.undeclared.entry(name.to_owned()).or_insert_with(invent))
    }
}
