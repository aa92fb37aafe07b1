//! Threads on which a process can be analysed, however deeply it nests.

use std::cell::Cell;
use std::io;
use std::thread::{Builder, Scope, ScopedJoinHandle};

use crate::datalog::Set;
use crate::limits;
use crate::syntax::InputError;

/// Enough for the deepest nesting that the limits allow. Each job's whole stack counts against `ulimit -d`.
const STACK_BYTES: usize = 24 << 20;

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

/// Runs the analysis of a process or the estate on a large stack and within the limits. A panic becomes an error.
pub(super) fn isolated<T: Send>(
    subject: &str,
    work: impl FnOnce() -> Result<T, InputError> + Send,
) -> Result<T, InputError> {
    let limited = || limits::enforced(|| Set::with_own_store(work));
    let outcome = if IS_DEEP.get() {
        limited()
    } else {
        let joined = std::thread::scope(|scope| spawn(scope, limited).map(ScopedJoinHandle::join));
        joined.map_err(|error| InputError::new(format!("cannot start the analysis: {error}")))?.flatten()
    };
    match outcome {
        Ok(Ok(result)) => result,
        Ok(Err(excess)) => Err(InputError::new(format!("{subject} needs {excess}"))),
        Err(_) => Err(InputError::new("the analysis failed, which is a bug in bpel-audit")),
    }
}
