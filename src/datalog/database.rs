//! The tuples of every relation, and the interface to relations that are never stored.

use rustc_hash::FxHashMap;

use super::compiler::Program;

/// The rows of one relation, end to end.
pub struct Table {
    arity: usize,
    length: usize,
    values: Vec<u32>,
}

impl Table {
    pub fn rows(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.length).map(|row| self.row(row))
    }

    pub fn row(&self, row: usize) -> &[u32] {
        &self.values[row * self.arity..][..self.arity]
    }

    pub fn len(&self) -> usize {
        self.length
    }

    fn remove_duplicates(&mut self) {
        let mut rows: Vec<_> = self.rows().collect();
        rows.sort_unstable();
        rows.dedup();
        (self.length, self.values) = (rows.len(), rows.concat());
    }
}

pub struct Database {
    tables: Vec<Table>,
    texts: Vec<String>,
    text_ids: FxHashMap<String, u32>,
}

impl Database {
    pub fn new(program: &Program) -> Self {
        let tables =
            program.relations.iter().map(|it| Table { arity: it.columns.len(), length: 0, values: Vec::new() });
        let mut database = Database { tables: tables.collect(), texts: Vec::new(), text_ids: FxHashMap::default() };
        for text in &program.texts {
            database.intern(text);
        }
        database
    }

    pub fn table(&self, relation: usize) -> &Table {
        &self.tables[relation]
    }

    pub fn insert(&mut self, relation: usize, row: &[u32]) {
        let table = &mut self.tables[relation];
        table.values.extend_from_slice(row);
        table.length += 1;
    }

    /// Raises the value of a lattice.
    pub fn replace_last(&mut self, relation: usize, row: usize, value: u32) {
        let table = &mut self.tables[relation];
        table.values[(row + 1) * table.arity - 1] = value;
    }

    /// Makes each table a set, which `count` relies on.
    pub fn remove_duplicates(&mut self) {
        self.tables.iter_mut().for_each(Table::remove_duplicates);
    }

    pub fn intern(&mut self, text: &str) -> u32 {
        if let Some(&id) = self.text_ids.get(text) {
            return id;
        }
        let id = self.texts.len() as u32;
        self.texts.push(text.to_owned());
        self.text_ids.insert(text.to_owned(), id);
        id
    }

    pub fn text(&self, id: u32) -> &str {
        &self.texts[id as usize]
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
            let tried = || candidates(second).filter(|&second| self.holds(relation, first, second)).collect();
            pairs.extend(seconds.unwrap_or_else(tried).into_iter().map(|second| [first, second]));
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
