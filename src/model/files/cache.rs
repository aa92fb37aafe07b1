//! The imported files that a run has read lately, shared by its threads.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

/// The size that a small or unreadable file counts as.
const LEAST_BYTES: usize = 4 << 10;

type Generation<Key, File> = FxHashMap<Key, Arc<OnceLock<File>>>;

/// A new generation starts once `GENERATION_BYTES` of text have been read. A file is dropped after a whole generation
/// without use, so memory does not grow with the number of processes.
pub struct Cache<Key, File, const GENERATION_BYTES: usize>(Mutex<Generations<Key, File>>);

struct Generations<Key, File> {
    current: Generation<Key, File>,
    previous: Generation<Key, File>,
    /// The total size of the files that were read during the current generation.
    bytes: usize,
}

impl<Key, File, const GENERATION_BYTES: usize> Default for Cache<Key, File, GENERATION_BYTES> {
    fn default() -> Self {
        Cache(Mutex::new(Generations { current: Generation::default(), previous: Generation::default(), bytes: 0 }))
    }
}

impl<Key: Eq + Hash, File: Clone, const GENERATION_BYTES: usize> Cache<Key, File, GENERATION_BYTES> {
    /// `read` also gives the size of the file.
    pub fn get_or_read(&self, key: Key, read: impl FnOnce() -> (File, usize)) -> File {
        let slot = self.with(|Generations { current, previous, .. }| {
            current.entry(key).or_insert_with_key(|key| previous.remove(key).unwrap_or_default()).clone()
        });
        let counted = || {
            let (file, bytes) = read();
            self.with(|generations| generations.bytes += bytes.max(LEAST_BYTES));
            file
        };
        slot.get_or_init(counted).clone()
    }

    /// Starts a new generation if this one is full. Call it only between processes, so that none evicts its own files.
    pub fn age(&self) {
        let evicted = self.with(|Generations { current, previous, bytes }| {
            (*bytes > GENERATION_BYTES).then(|| {
                *bytes = 0;
                std::mem::replace(previous, std::mem::take(current))
            })
        });
        // Freeing the trees takes long, so it is done outside the lock.
        drop(evicted);
    }

    fn with<T>(&self, work: impl FnOnce(&mut Generations<Key, File>) -> T) -> T {
        work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
