//! Identifies a finding by names and content, so that it keeps its fingerprint when lines move.
//!
//! Baselines store fingerprints, so what goes into one must not change.

use std::hash::Hasher;

use fnv::FnvHasher;
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

/// A hash of some words, the name of the process, the element's content and an ordinal.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Fingerprint {
    value: u64,
    /// The hasher's state before the name of the process, if that name goes in.
    before_process: Option<u64>,
    signature: u64,
    /// Counts the earlier findings that nothing else tells from this one.
    ordinal: u64,
}

impl Fingerprint {
    /// What it would be in a process of this name, which a baseline needs after a renaming.
    pub fn under(self, process: &str) -> String {
        let Some(state) = self.before_process else { return self.to_string() };
        let mut hasher = FnvHasher::with_key(state);
        write_words(&mut hasher, Some(process).filter(|name| !name.is_empty()));
        hasher.write(&self.signature.to_le_bytes());
        hasher.write(&self.ordinal.to_le_bytes());
        Fingerprint { value: hasher.finish(), ..self }.to_string()
    }
}

impl std::fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:016x}", self.value)
    }
}

impl Serialize for Fingerprint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Numbers the findings that nothing else tells apart, in the order given.
#[derive(Default)]
pub(super) struct Counter(FxHashMap<u64, u64>);

impl Counter {
    pub(super) fn fingerprint(&mut self, words: &[&str], process: Option<&str>, signature: u64) -> Fingerprint {
        let mut hasher = FnvHasher::default();
        write_words(&mut hasher, words.iter().copied());
        let before_process = process.map(|_| hasher.finish());
        write_words(&mut hasher, process.filter(|name| !name.is_empty()));
        hasher.write(&signature.to_le_bytes());
        let ordinal = *self.0.entry(hasher.finish()).and_modify(|count| *count += 1).or_default();
        hasher.write(&ordinal.to_le_bytes());
        Fingerprint { value: hasher.finish(), before_process, signature, ordinal }
    }
}

fn write_words<'a>(hasher: &mut FnvHasher, words: impl IntoIterator<Item = &'a str>) {
    for word in words {
        hasher.write(word.as_bytes());
        hasher.write(&[0]);
    }
}
