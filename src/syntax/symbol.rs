//! Interned names.
//!
//! An estate repeats a few thousand names and namespaces millions of times. As symbols they are copied, compared and
//! hashed without touching their text. They are never freed, so only names may become symbols, and not a file's
//! content.

use std::cell::Cell;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{LazyLock, Mutex, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

const RECENT_SLOTS: usize = 8192;

static ALL: Mutex<HashTable<Symbol>> = Mutex::new(HashTable::new());

thread_local! {
    /// A direct-mapped cache in front of `ALL`, so that threads rarely meet at its lock.
    static RECENT: [Cell<Option<Symbol>>; RECENT_SLOTS] = const { [const { Cell::new(None) }; RECENT_SLOTS] };
}

/// Its hash and its order depend only on its text, so no result depends on which thread interned it first.
#[derive(Clone, Copy)]
pub struct Symbol(&'static Entry);

struct Entry {
    hash: u64,
    text: Box<str>,
}

impl Symbol {
    pub fn new(text: &str) -> Self {
        let hash = FxBuildHasher.hash_one(text);
        let is_it = |symbol: &Symbol| symbol.0.hash == hash && *symbol.0.text == *text;
        RECENT.with(|recent| {
            let slot = &recent[hash as usize % RECENT_SLOTS];
            slot.get().filter(is_it).unwrap_or_else(|| {
                let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
                let new = || Symbol(Box::leak(Box::new(Entry { hash, text: text.into() })));
                let symbol = *all.entry(hash, is_it, |it| it.0.hash).or_insert_with(new).get();
                slot.set(Some(symbol));
                symbol
            })
        })
    }

    pub fn as_str(self) -> &'static str {
        &self.0.text
    }
}

impl Deref for Symbol {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl Default for Symbol {
    fn default() -> Self {
        static EMPTY: LazyLock<Symbol> = LazyLock::new(|| Symbol::new(""));
        *EMPTY
    }
}

impl From<&str> for Symbol {
    fn from(text: &str) -> Self {
        Symbol::new(text)
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Symbol {}

impl PartialEq<str> for Symbol {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Symbol {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl PartialEq<Symbol> for &str {
    fn eq(&self, other: &Symbol) -> bool {
        *self == other.as_str()
    }
}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0.hash);
    }
}

impl Ord for Symbol {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other)
    }
}

impl PartialOrd for Symbol {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self)
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        ["\"", self, "\""].into_iter().try_for_each(|piece| out.write_str(piece))
    }
}

#[cfg(test)]
mod tests {
    use super::{RECENT_SLOTS, Symbol};

    #[test]
    fn equal_texts_are_one_symbol_in_every_thread() {
        let intern = || Vec::from_iter((0..3 * RECENT_SLOTS).map(|number| Symbol::new(&format!("name{number}"))));
        let (own, other) = (intern(), std::thread::spawn(intern).join().unwrap());
        assert_eq!(own, other);
        assert!(own.iter().enumerate().all(|(number, symbol)| **symbol == format!("name{number}")));
    }
}
