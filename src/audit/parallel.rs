//! Works on several inputs at once, and hands over the results in the order of the inputs.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError, mpsc};
use std::{mem, thread};

use super::stack;
use crate::jobs;
use crate::syntax::InputError;

/// How many results may wait behind one slow input, which bounds the memory that they take.
const WINDOW_PER_JOB: usize = 64;

pub fn in_order<'a, T: Sync, R: Send>(
    inputs: &'a [T],
    work: impl Fn((usize, &'a T)) -> R + Sync,
    mut take: impl FnMut((usize, &'a T), R) -> ControlFlow<()>,
) -> Result<(), InputError> {
    let slots: Vec<_> = inputs.iter().map(|_| Mutex::new(None)).collect();
    let swap = |at: usize, result| mem::replace(&mut *slots[at].lock().unwrap_or_else(PoisonError::into_inner), result);
    let fill = |at: usize| _ = swap(at, Some(Box::new(work((at, &inputs[at])))));
    let mut empty = |at: usize| take((at, &inputs[at]), *swap(at, None).expect("its work is done"));
    by_index(inputs.len(), &fill, &mut empty)
}

/// Calls `take` on each index in turn, once `work` on it is done. It is not generic, so that it is compiled once.
fn by_index(
    count: usize,
    work: &(dyn Fn(usize) + Sync),
    take: &mut dyn FnMut(usize) -> ControlFlow<()>,
) -> Result<(), InputError> {
    let jobs = jobs::count().min(count);
    // Each index gets a channel that signals its end. The queue of their receivers keeps the order.
    let (tickets, queue) = mpsc::sync_channel(jobs * WINDOW_PER_JOB);
    let dispenser = Mutex::new((0..count, tickets));
    let next = || {
        let (indices, tickets) = &mut *dispenser.lock().ok()?;
        let (index, (sender, receiver)) = (indices.next()?, mpsc::sync_channel(1));
        tickets.send(receiver).ok().map(|()| (index, sender))
    };
    let worker = || {
        std::iter::from_fn(next).all(|(index, sender)| {
            work(index);
            sender.send(index).is_ok()
        })
    };
    thread::scope(|scope| {
        let queue = queue.into_iter();
        let started = (0..jobs).try_for_each(|_| stack::spawn(scope, worker).map(drop));
        started.map_err(|error| InputError::new(format!("cannot start the analysis: {error}; try fewer --jobs")))?;
        let _ = queue.take(count).map_while(|receiver| receiver.recv().ok()).try_for_each(take);
        Ok(())
    })
}

/// A parallel map that collects the results in the order of the inputs.
pub fn map<T: Sync, R: Send>(inputs: &[T], work: impl Fn(&T) -> R + Sync) -> Result<Vec<R>, InputError> {
    let mut results = Vec::new();
    let take = |_, result| {
        results.push(result);
        ControlFlow::Continue(())
    };
    in_order(inputs, |(_, input)| work(input), take).map(|()| results)
}
