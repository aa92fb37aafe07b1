//! The tuples of every relation, and the interface to relations that are never stored.

use super::compiler::Program;
use super::compiler::program::Texts;
use super::table::{MAX_ROWS, ROWS_LIMIT, Table};
use crate::limits;

pub struct Database<'p> {
    tables: Vec<Table>,
    constants: &'p Texts,
    /// The texts of the facts that are no constant of a rule. Their values follow those of the constants.
    texts: Texts,
}

impl<'p> Database<'p> {
    pub fn new(program: &'p Program) -> Self {
        let tables = program.relations.iter().map(|relation| Table::new(relation.columns.len()));
        Database { tables: tables.collect(), constants: &program.texts, texts: Texts::default() }
    }

    pub fn table(&self, relation: usize) -> &Table {
        &self.tables[relation]
    }

    pub fn table_mut(&mut self, relation: usize) -> &mut Table {
        &mut self.tables[relation]
    }

    /// Frees the memory of a relation that nothing will read again.
    pub fn discard(&mut self, relation: usize) {
        self.tables[relation] = Table::new(0);
    }

    pub fn intern(&mut self, text: &str) -> u32 {
        let own = self.constants.get_index_of(text).unwrap_or_else(|| {
            let known = self.texts.get_index_of(text);
            self.constants.len() + known.unwrap_or_else(|| self.texts.insert_full(text.to_owned()).0)
        });
        own as u32
    }

    pub fn text(&self, id: u32) -> &str {
        self.constants.get_index(id as usize).unwrap_or_else(|| &self.texts[id as usize - self.constants.len()])
    }
}

/// Answers the on-demand relations, each of which relates two ids below [`Oracle::size`].
pub trait Oracle {
    fn size(&self) -> u32;

    fn holds(&self, relation: usize, first: u32, second: u32) -> bool;

    /// Everything that `first` is related to, if that is quicker than trying each id.
    fn lookup(&self, relation: usize, first: u32) -> Option<Vec<u32>>;

    /// The pairs that have the known values, and two equal ones if `repeats`.
    fn pairs(&self, relation: usize, known: [Option<u32>; 2], repeats: bool) -> Vec<[u32; 2]> {
        let candidates = |value: Option<u32>| value.map_or(0..self.size(), |value| value..value + 1);
        let mut pairs = Vec::new();
        for first in candidates(known[0]) {
            let second = if repeats { Some(first) } else { known[1] };
            let seconds = second.is_none().then(|| self.lookup(relation, first)).flatten();
            limits::count_steps(seconds.as_ref().map_or(candidates(second).len(), Vec::len));
            let tried = || candidates(second).filter(|&second| self.holds(relation, first, second)).collect();
            pairs.extend(seconds.unwrap_or_else(tried).into_iter().map(|second| [first, second]));
            limits::require(pairs.len() <= MAX_ROWS, ROWS_LIMIT);
        }
        pairs
    }

    fn any(&self, relation: usize, known: [Option<u32>; 2], repeats: bool) -> bool {
        match known {
            [Some(first), Some(second)] => self.holds(relation, first, second),
            _ => !self.pairs(relation, known, repeats).is_empty(),
        }
    }
}
