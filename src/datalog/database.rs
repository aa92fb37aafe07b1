//! The tuples of every relation, and the interface to relations that are never stored.

use std::cmp::Ordering;

use super::compiler::Program;
use super::compiler::types::{Column, Type};
use super::symbols::Symbols;
use super::table::{LazyTable, MAX_ROWS, ROWS_LIMIT, Table};
use crate::limits;

pub struct Database<'p> {
    /// By relation.
    pub(super) tables: Vec<LazyTable>,
    /// Stands for each table that has not been allocated.
    empty: Box<Table>,
    pub symbols: Symbols<'p>,
}

impl<'p> Database<'p> {
    pub fn new(program: &'p Program) -> Self {
        let tables = program.relations.iter().map(|_| LazyTable::default()).collect();
        let (empty, symbols) = (Table::new(0, false), Symbols::new(&program.constants));
        let mut database = Database { tables, empty, symbols };
        for &index in &program.parameters {
            if let Some(value) = program.relations[index].parameter.as_ref().map(|it| database.symbols.of_constant(it))
            {
                database.insert(index, &[value]);
            }
        }
        database
    }

    #[inline]
    pub fn table(&self, relation: usize) -> &Table {
        self.tables[relation].get().unwrap_or(&self.empty)
    }

    /// Adds a row to an input relation, unless it is there.
    pub fn insert(&mut self, relation: usize, row: &[u32]) {
        self.tables[relation].get_or_create(row.len(), false).insert(row);
    }

    /// Like [`Database::insert`], and quicker.
    #[inline]
    pub fn insert_array<const ARITY: usize>(&mut self, relation: usize, row: &[u32; ARITY]) {
        self.tables[relation].get_or_create(ARITY, false).insert_array(row);
    }

    /// Promises that no row of this input relation will be inserted twice, which saves an index on all its columns.
    pub fn expect_no_duplicates(&mut self, relation: usize, arity: usize) {
        self.tables[relation].get_or_create(arity, false).gets_no_duplicates = true;
    }

    /// Frees the memory of relations that nothing will read again.
    pub fn discard(&mut self, relations: &[usize]) {
        relations.iter().for_each(|&relation| self.tables[relation] = LazyTable::default());
    }

    /// Orders two rows by their values, since the cell of a text depends on the order of evaluation. Keys and sets have
    /// no stable order, and compare equal.
    pub fn compare(&self, columns: &[Column], one: &[u32], other: &[u32]) -> Ordering {
        let differing = columns.iter().zip(one.iter().zip(other)).filter(|(_, (one, other))| one != other);
        let mut orders = differing.map(|(column, (&one, &other))| match column.kind {
            Type::Text => self.symbols.text(one).cmp(&self.symbols.text(other)),
            Type::Key | Type::Set(_) => Ordering::Equal,
            _ => self.symbols.number(one).cmp(&self.symbols.number(other)),
        });
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

/// Answers the on-demand relations, each of which relates two ids below [`OnDemandRelations::size`].
pub trait OnDemandRelations {
    fn size(&self) -> u32;

    fn holds(&self, relation: usize, first: u32, second: u32) -> bool;

    /// Everything that `first` is related to, if that is quicker than trying each id.
    fn lookup(&self, relation: usize, first: u32) -> Option<Vec<u32>>;

    /// The pairs of the relation that match the `known` columns. With `repeats`, both columns must be equal.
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
