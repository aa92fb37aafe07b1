//! The texts, numbers and keys that the cells of one database stand for.

use std::borrow::Cow;
use std::cell::RefCell;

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
    values: Constants,
    keys: IndexSet<[u32; 3], FxBuildHasher>,
    lease: Lease,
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
        let index = self.constants.texts.get_index_of(text).unwrap_or_else(|| {
            let Made { values, lease, .. } = &mut *self.made.borrow_mut();
            let own = values.texts.get_index_of(text).unwrap_or_else(|| {
                lease.grow(ENTRY_BYTES + text.len());
                values.texts.insert_full(text.to_owned()).0
            });
            self.constants.texts.len() + own
        });
        index as u32
    }

    #[inline]
    pub fn of_number(&self, number: i64) -> u32 {
        as_itself(number).unwrap_or_else(|| {
            let index = self.constants.numbers.get_index_of(&number).unwrap_or_else(|| {
                let Made { values, lease, .. } = &mut *self.made.borrow_mut();
                let (own, is_new) = values.numbers.insert_full(number);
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
        let made = || Some(Cow::Owned(self.made.borrow().values.texts.get_index(index - constants.len())?.clone()));
        let text = constants.get_index(index).map(|text| Cow::Borrowed(text.as_str())).or_else(made)?;
        limits::count_steps(text.len() / 16);
        Some(text)
    }

    /// The number of a cell, where an id counts as its own number. None for `NO_VALUE`.
    #[inline]
    pub fn number(&self, cell: u32) -> Option<i64> {
        let Some(index) = cell.checked_sub(FIRST_LISTED_NUMBER) else { return Some(cell.into()) };
        let (constants, index) = (&self.constants.numbers, index as usize);
        let made = || self.made.borrow().values.numbers.get_index(index - constants.len()).copied();
        constants.get_index(index).copied().or_else(made).filter(|_| cell != NO_VALUE)
    }
}
