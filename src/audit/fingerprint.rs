//! Identifies a finding by names and content, so that it keeps its fingerprint when lines move.
//!
//! Baselines store fingerprints, so what goes into one must not change.

use std::hash::Hasher;

use fnv::FnvHasher;
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

/// A hash of identifying words (such as rule and activity), the process's name, the element's content and an ordinal.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Fingerprint {
    value: u64,
    /// The hasher's state just before the process's name. None if the name is not hashed.
    before_process: Option<u64>,
    signature: u64,
    /// The number of earlier findings that are otherwise indistinguishable from this one.
    ordinal: u64,
}

impl Fingerprint {
    /// The fingerprint under another process name, so that a baseline still matches after the process is renamed.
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

/// Makes fingerprints, and gives indistinguishable findings consecutive ordinals.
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
