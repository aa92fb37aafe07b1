//! A row of a relation, and the places in it.

use super::finding::Spot;
use crate::datalog::compiler::program::Relation;
use crate::datalog::compiler::types::Type;

/// A row, and the relation that it is a row of.
pub struct Tuple<'a> {
    pub index: usize,
    pub relation: &'a Relation,
    pub row: Vec<u32>,
}

impl Tuple<'_> {
    pub fn spots(&self) -> Vec<Spot> {
        let spot = |at: usize| match &self.relation.columns[at].kind {
            Type::Id(kind) => Spot::of(kind, self.row[at]),
            _ => None,
        };
        (0..self.row.len()).filter_map(spot).collect()
    }

    pub fn variable(&self) -> Option<u32> {
        self.relation.columns_of("Var").next().map(|column| self.row[column])
    }
}
