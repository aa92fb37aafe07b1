//! The imported files that a run has read lately, shared by its threads.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::document::Loaded;

/// A file is kept until this much other text has been imported twice over without it, so that memory does not grow with
/// the number of processes.
const GENERATION_BYTES: usize = 16 << 20;
/// What a small or unreadable file counts as.
const LEAST_BYTES: usize = 4 << 10;

type Generation = FxHashMap<PathBuf, Arc<OnceLock<Loaded>>>;

#[derive(Default)]
pub struct Cache(Mutex<Generations>);

#[derive(Default)]
struct Generations {
    current: Generation,
    previous: Generation,
    /// Of the files that were read during the current generation.
    bytes: usize,
}

impl Cache {
    pub fn get_or_read(&self, file: &Path, read: impl FnOnce() -> Loaded) -> Loaded {
        let slot = self.with(|Generations { current, previous, .. }| {
            current.entry(file.to_owned()).or_insert_with(|| previous.remove(file).unwrap_or_default()).clone()
        });
        let counted = || {
            let loaded = read();
            let bytes = loaded.as_ref().map_or(0, |document| document.source().text().len());
            self.with(|generations| generations.bytes += bytes.max(LEAST_BYTES));
            loaded
        };
        slot.get_or_init(counted).clone()
    }

    /// To call between processes, so that none outgrows the cache by itself.
    pub fn age(&self) {
        self.with(|generations| {
            if generations.bytes > GENERATION_BYTES {
                (generations.previous, generations.bytes) = (std::mem::take(&mut generations.current), 0);
            }
        })
    }

    fn with<T>(&self, work: impl FnOnce(&mut Generations) -> T) -> T {
        work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
