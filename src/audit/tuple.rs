//! A row of a relation, and the places in it.

use super::outcome::Spot;
use crate::datalog::compiler::program::Relation;

/// A row, and the relation that it is a row of.
pub struct Tuple<'a> {
    pub index: usize,
    pub relation: &'a Relation,
    pub row: Vec<u32>,
}

impl Tuple<'_> {
    pub fn spots(&self) -> Vec<Spot> {
        let spot = |at: usize| match &self.relation.columns[at].kind {
            kind if kind.is_id("Node") => Spot::Node(self.row[at]),
            kind if kind.is_id("Element") => Spot::Element(self.row[at]),
            _ => Spot::Location(self.row[at]),
        };
        self.relation.places().map(spot).collect()
    }

    pub fn variable(&self) -> Option<u32> {
        self.relation.columns_of("Var").next().map(|column| self.row[column])
    }
}
