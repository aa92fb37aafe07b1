//! Nested scopes of names, in which the nearest declaration wins.

use rustc_hash::FxHashMap;

pub struct Names<Id> {
    scopes: Vec<FxHashMap<String, Id>>,
    /// Names that were used without a declaration, so that each gets one id.
    undeclared: FxHashMap<String, Id>,
}

impl<Id> Default for Names<Id> {
    fn default() -> Self {
        Names { scopes: Vec::new(), undeclared: FxHashMap::default() }
    }
}

impl<Id: Copy> Names<Id> {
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

    /// What the name means here, and in the outermost scope that declares it.
    pub fn nearest_and_outermost(&self, name: &str) -> Option<[Id; 2]> {
        Some([self.get(name)?, *self.scopes.iter().find_map(|scope| scope.get(name))?])
    }

    /// The declaration, or the id that was invented for want of one.
    pub fn find(&self, name: &str) -> Option<Id> {
        self.get(name).or_else(|| self.undeclared.get(name).copied())
    }

    pub fn get_or_invent(&mut self, name: &str, invent: impl FnOnce() -> Id) -> Id {
        self.get(name).unwrap_or_else(|| *self.undeclared.entry(name.to_owned()).or_insert_with(invent))
    }

    pub fn visible(&self) -> Vec<Id>
    where
        Id: Ord,
    {
        let mut ids: Vec<_> =
            self.scopes.iter().flat_map(|scope| scope.keys()).filter_map(|name| self.get(name)).collect();
        ids.sort();
        ids.dedup();
        ids
    }
}
