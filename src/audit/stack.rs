//! Threads on which a process can be analysed, however deeply it nests.

use std::cell::Cell;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::{Builder, Scope, ScopedJoinHandle};

use crate::bpel::InputError;
use crate::datalog::Set;

/// Enough for the deepest nesting that the limits allow. Only the pages that are touched take memory.
const STACK_BYTES: usize = 512 << 20;

thread_local! {
    static IS_DEEP: Cell<bool> = const { Cell::new(false) };
}

pub fn spawn<'s, T: Send + 's>(
    scope: &'s Scope<'s, '_>,
    work: impl FnOnce() -> T + Send + 's,
) -> io::Result<ScopedJoinHandle<'s, T>> {
    Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
        IS_DEEP.set(true);
        work()
    })
}

/// Does the work on one process with a deep stack and no sets of another, and keeps a bug from ending the run.
pub(super) fn isolated<T: Send>(work: impl FnOnce() -> Result<T, InputError> + Send) -> Result<T, InputError> {
    let outcome = if IS_DEEP.get() {
        Set::discard_all();
        catch_unwind(AssertUnwindSafe(work))
    } else {
        let joined = std::thread::scope(|scope| spawn(scope, work).map(ScopedJoinHandle::join));
        joined.map_err(|error| InputError::new(format!("cannot start the analysis: {error}")))?
    };
    outcome.unwrap_or_else(|_| Err(InputError::new("the analysis failed, which is a bug in bpel-audit")))
}
