//! How much memory and work one process may take, so that no file ends a run or stalls it.
//!
//! The counts are of the analysis' own structures and steps, so they are the same on every machine. Passing a limit
//! unwinds the stack to [`enforced`], since code that ascent generates has no other way out.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

const MAX_BYTES: usize = 768 << 20;
const MAX_STEPS: u64 = 500_000_000;
/// Only one process at a time may hold more than this, so that more jobs take little more memory.
const MAX_SHARED_BYTES: usize = 48 << 20;

static LARGE_PROCESS: Mutex<()> = Mutex::new(());

thread_local! {
    static BYTES: Cell<usize> = const { Cell::new(0) };
    static STEPS: Cell<u64> = const { Cell::new(0) };
    static TURN: RefCell<Option<MutexGuard<'static, ()>>> = const { RefCell::new(None) };
}

/// The limit that was passed, as in "more than the limit of ...".
#[derive(Debug, thiserror::Error)]
#[error("more than the limit of {0}")]
pub struct Excess(pub &'static str);

/// Memory that counts against the limit until this is dropped.
#[derive(Default)]
pub struct Lease(usize);

/// Does the work on one process.
pub fn enforced<T>(work: impl FnOnce() -> T) -> std::thread::Result<Result<T, Excess>> {
    STEPS.set(0);
    let outcome = catch_unwind(AssertUnwindSafe(|| caught(work)));
    TURN.take();
    outcome
}

/// Runs work that may be stopped by [`stop`] with an `E`. Any other unwinding goes on.
pub fn caught<T, E: 'static>(work: impl FnOnce() -> T) -> Result<T, E> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| *payload.downcast().unwrap_or_else(|it| resume_unwind(it)))
}

/// Unlike a panic, this prints nothing.
#[cold]
pub fn stop<E: Send + 'static>(reason: E) -> ! {
    resume_unwind(Box::new(reason))
}

#[inline]
pub fn require(is_within: bool, limit: &'static str) {
    if !is_within {
        stop(Excess(limit));
    }
}

#[inline]
pub fn count_steps(steps: usize) {
    let total = STEPS.get() + steps as u64;
    STEPS.set(total);
    require(total <= MAX_STEPS, "500,000,000 steps");
}

/// Whether work with a limit of its own, which holds this much, could get as much again twice over.
pub fn has_room_to_grow(bytes: usize) -> bool {
    await_turn_for(bytes);
    bytes <= MAX_SHARED_BYTES || Vec::<u8>::new().try_reserve_exact(2 * bytes).is_ok()
}

/// Waits until this thread may hold so much.
pub fn await_turn_for(bytes: usize) {
    if bytes > MAX_SHARED_BYTES {
        let wait = || LARGE_PROCESS.lock().unwrap_or_else(PoisonError::into_inner);
        TURN.with_borrow_mut(|turn| _ = turn.get_or_insert_with(wait));
    }
}

impl Lease {
    pub fn new(bytes: usize) -> Self {
        let mut lease = Lease(0);
        lease.grow(bytes);
        lease
    }

    /// To call before allocating. It may wait for another thread to finish its process.
    pub fn grow(&mut self, bytes: usize) {
        self.0 += bytes;
        BYTES.set(BYTES.get() + bytes);
        require(BYTES.get() <= MAX_BYTES, "768 MiB of memory");
        await_turn_for(BYTES.get());
    }

    /// Makes room for more items, as a push would.
    #[inline]
    pub fn reserve<T>(&mut self, items: &mut Vec<T>, more: usize) {
        if items.len() + more > items.capacity() {
            let capacity = (2 * items.capacity()).max(items.len() + 4 * more);
            self.grow((capacity - items.capacity()) * size_of::<T>());
            items.reserve_exact(capacity - items.len());
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        BYTES.set(BYTES.get().saturating_sub(self.0));
    }
}
