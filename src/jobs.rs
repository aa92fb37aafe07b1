//! How many threads may work at once, and a parallel map for many small pieces of work.

use std::num::NonZero;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Fewer small files or folders than this are read in less time than a thread takes to start.
const ITEMS_PER_THREAD: usize = 32;
/// More threads mostly wait for the locks of the caches.
const MAX_THREADS: usize = 4;

static JOBS: OnceLock<usize> = OnceLock::new();

/// Sets the number of jobs for the whole program. It has no effect once work has started.
pub fn set(jobs: NonZero<usize>) {
    _ = JOBS.set(jobs.get());
}

/// One for each core, unless another number has been set.
pub fn count() -> usize {
    *JOBS.get_or_init(|| thread::available_parallelism().map_or(1, NonZero::get))
}

/// Maps items that take as little work as a small file. It starts threads, with ordinary stacks, only where that pays.
pub fn map_small<T: Sync, R: Send + Sync>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let results = Vec::from_iter(items.iter().map(|_| OnceLock::new()));
    for_each_index(items.len(), &|at| _ = results[at].set(work(&items[at])));
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

fn for_each_index(length: usize, work: &(dyn Fn(usize) + Sync)) {
    let (threads, next) = ((length / ITEMS_PER_THREAD).min(MAX_THREADS).min(count()), AtomicUsize::new(0));
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&at| at < length);
    let worker = || std::iter::from_fn(take).for_each(work);
    thread::scope(|scope| {
        // The share of a thread that cannot be started falls to the others.
        (1..threads).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, worker));
        worker();
    });
}

#[cfg(test)]
mod tests {
    #[test]
    fn results_keep_the_order_of_their_items() {
        for length in [0, 1, 1000] {
            let items = Vec::from_iter(0..length);
            assert_eq!(super::map_small(&items, |it| 2 * it), Vec::from_iter((0..length).map(|it| 2 * it)));
        }
    }
}
