//! How much memory and work one process may take, so that no file ends a run or stalls it.
//!
//! The limits count the analysis' own allocations and steps, so they are the same on every machine. Exceeding one
//! unwinds the stack to [`enforced`], since the code that ascent generates cannot return an error.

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

/// The limit that was exceeded, worded to complete "more than the limit of ...".
#[derive(Debug, thiserror::Error)]
#[error("more than the limit of {0}")]
pub struct Excess(pub &'static str);

/// Memory that counts against the limit until this is dropped.
#[derive(Default)]
pub struct Lease(usize);

/// Runs the work for one process with a fresh step count. The outer error is a panic, and the inner an exceeded limit.
pub fn enforced<T>(work: impl FnOnce() -> T) -> std::thread::Result<Result<T, Excess>> {
    STEPS.set(0);
    let outcome = catch_unwind(AssertUnwindSafe(|| caught(work)));
    TURN.take();
    outcome
}

/// Runs `work`, and catches a [`stop`] whose reason is an `E`. Any other unwinding continues.
pub fn caught<T, E: 'static>(work: impl FnOnce() -> T) -> Result<T, E> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| *payload.downcast().unwrap_or_else(|it| resume_unwind(it)))
}

/// Unwinds to the nearest [`caught`] for `E`. Unlike a panic, this prints nothing.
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

/// Whether the system could allocate twice `bytes` more, for work that holds `bytes` under a memory limit of its own.
pub fn has_room_to_grow(bytes: usize) -> bool {
    await_turn_for(bytes);
    bytes <= MAX_SHARED_BYTES || Vec::<u8>::new().try_reserve_exact(2 * bytes).is_ok()
}

/// If `bytes` exceeds `MAX_SHARED_BYTES`, waits for the lock that admits one large process at a time.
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

    /// Call this before allocating. It may block until another thread has finished its process.
    pub fn grow(&mut self, bytes: usize) {
        self.0 += bytes;
        BYTES.set(BYTES.get() + bytes);
        require(BYTES.get() <= MAX_BYTES, "768 MiB of memory");
        await_turn_for(BYTES.get());
    }

    /// Reserves room for `more` items with amortised growth, and charges the growth to this lease.
    #[inline]
    pub fn reserve<T>(&mut self, items: &mut Vec<T>, more: usize) {
        if items.len() + more > items.capacity() {
            self.reallocate(items, more);
        }
    }

    #[cold]
    fn reallocate<T>(&mut self, items: &mut Vec<T>, more: usize) {
        // While the vector is small, moving it costs more than the room that it wastes.
        let factor = if items.capacity() * size_of::<T>() < 4 << 10 { 4 } else { 2 };
        let capacity = (factor * items.capacity()).max(items.len() + 8 * more);
        self.grow((capacity - items.capacity()) * size_of::<T>());
        items.reserve_exact(capacity - items.len());
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        BYTES.set(BYTES.get().saturating_sub(self.0));
    }
}
