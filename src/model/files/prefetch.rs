//! Fills shared caches on several cores, ahead of a loop that then finds its answers there.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Fewer small files or folders than this are read in less time than a thread takes to start.
const ITEMS_PER_THREAD: usize = 32;
/// More threads mostly wait for the locks of the caches.
const MAX_THREADS: usize = 4;

/// Calls `fetch` on each item, or on none if there are too few items or cores for that to pay.
pub fn prefetch<T: Sync>(items: &[T], fetch: impl Fn(&T) + Sync) {
    let wanted = (items.len() / ITEMS_PER_THREAD).min(MAX_THREADS);
    let threads = if wanted > 1 { thread::available_parallelism().map_or(1, NonZero::get).min(wanted) } else { 1 };
    if threads == 1 {
        return;
    }
    let next = AtomicUsize::new(0);
    let work = || std::iter::from_fn(|| items.get(next.fetch_add(1, Ordering::Relaxed))).for_each(&fetch);
    thread::scope(|scope| {
        // The share of a thread that cannot be started falls to the others.
        (1..threads).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, work));
        work();
    });
}
