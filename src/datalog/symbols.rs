//! The texts, numbers and keys that the cells of one database stand for.

use std::borrow::Cow;
use std::cell::RefCell;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::compiler::types::{Constant, Constants, FIRST_LISTED_NUMBER, NO_VALUE, as_itself};
use crate::limits::{self, Lease};

/// The approximate size of an interned value, without the bytes of its text.
const ENTRY_BYTES: usize = 48;

pub struct Symbols<'p> {
    constants: &'p Constants,
    /// The values interned at run time, even while tables are borrowed. Their indices follow those of the constants.
    made: RefCell<Made>,
}

#[derive(Default)]
struct Made {
    /// The new texts end to end, and where each ends.
    texts: String,
    ends: Vec<usize>,
    /// The hash and the cell of each text that has been looked up, even a constant. Few are, so this stays in the
    /// cache.
    cells: HashTable<(u32, u32)>,
    numbers: IndexSet<i64, FxBuildHasher>,
    keys: IndexSet<[u32; 3], FxBuildHasher>,
    lease: Lease,
}

impl Made {
    fn text<'a>(&'a self, constants: &'a Constants, cell: u32) -> Option<&'a str> {
        let Some(own) = (cell as usize).checked_sub(constants.texts.len()) else {
            return constants.texts.get_index(cell as usize).map(String::as_str);
        };
        let end = *self.ends.get(own)?;
        Some(&self.texts[own.checked_sub(1).map_or(0, |earlier| self.ends[earlier])..end])
    }
}

impl<'p> Symbols<'p> {
    pub fn new(constants: &'p Constants) -> Self {
        Symbols { constants, made: RefCell::default() }
    }

    pub fn of_constant(&self, constant: &Constant) -> u32 {
        match constant {
            Constant::Number(number) => self.of_number(*number),
            Constant::Text(text) => self.of_text(text),
        }
    }

    pub fn of_text(&self, text: &str) -> u32 {
        let (made, hash) = (&mut *self.made.borrow_mut(), FxBuildHasher.hash_one(text) as u32);
        let widened = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let is_it = |&(own, cell): &(u32, u32)| own == hash && made.text(self.constants, cell) == Some(text);
        if let Some(&(_, cell)) = made.cells.find(widened(hash), is_it) {
            return cell;
        }
        made.lease.grow(ENTRY_BYTES + text.len());
        let cell = self.constants.texts.get_index_of(text).unwrap_or_else(|| {
            made.texts += text;
            made.ends.push(made.texts.len());
            self.constants.texts.len() + made.ends.len() - 1
        }) as u32;
        made.cells.insert_unique(widened(hash), (hash, cell), |&(hash, _)| widened(hash));
        cell
    }

    #[inline]
    pub fn of_number(&self, number: i64) -> u32 {
        as_itself(number).unwrap_or_else(|| {
            let index = self.constants.numbers.get_index_of(&number).unwrap_or_else(|| {
                let Made { numbers, lease, .. } = &mut *self.made.borrow_mut();
                let (own, is_new) = numbers.insert_full(number);
                lease.grow(ENTRY_BYTES * usize::from(is_new));
                self.constants.numbers.len() + own
            });
            FIRST_LISTED_NUMBER + index as u32
        })
    }

    pub fn of_key(&self, parts: [u32; 3]) -> u32 {
        let Made { keys, lease, .. } = &mut *self.made.borrow_mut();
        let (index, is_new) = keys.insert_full(parts);
        lease.grow(ENTRY_BYTES * usize::from(is_new));
        index as u32
    }

    /// The text of a cell. None for `NO_VALUE`.
    pub fn text(&self, cell: u32) -> Option<Cow<'p, str>> {
        let (constants, index) = (&self.constants.texts, cell as usize);
        let made = || Some(Cow::Owned(self.made.borrow().text(self.constants, cell)?.to_owned()));
        let text = constants.get_index(index).map(|text| Cow::Borrowed(text.as_str())).or_else(made)?;
        limits::count_steps(text.len() / 16);
        Some(text)
    }

    /// The number of a cell, where an id counts as its own number. None for `NO_VALUE`.
    #[inline]
    pub fn number(&self, cell: u32) -> Option<i64> {
        let Some(index) = cell.checked_sub(FIRST_LISTED_NUMBER) else { return Some(cell.into()) };
        let (constants, index) = (&self.constants.numbers, index as usize);
        let made = || self.made.borrow().numbers.get_index(index - constants.len()).copied();
        constants.get_index(index).copied().or_else(made).filter(|_| cell != NO_VALUE)
    }
}
