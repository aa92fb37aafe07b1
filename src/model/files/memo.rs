//! A memo table that the threads of a run share. Each value is computed once.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

pub struct Memo<Key, Value>(Mutex<FxHashMap<Key, Arc<OnceLock<Value>>>>);

impl<Key, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        Memo(Mutex::default())
    }
}

impl<Key: Eq + Hash, Value: Clone> Memo<Key, Value> {
    /// `work` may ask for other keys, but never for this one.
    pub fn get<Borrowed>(&self, key: &Borrowed, work: impl FnOnce() -> Value) -> Value
    where
        Borrowed: ToOwned<Owned = Key> + Eq + Hash + ?Sized,
        Key: Borrow<Borrowed>,
    {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = match slots.get(key) {
            Some(slot) if let Some(value) = slot.get() => return value.clone(),
            _ => slots.entry(key.to_owned()).or_default().clone(),
        };
        drop(slots);
        slot.get_or_init(work).clone()
    }
}
