//! Works on several inputs at once, and hands over the results in the order of the inputs.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};
use std::thread;

use super::stack;
use crate::syntax::InputError;

/// How many results may wait behind one slow input, which bounds the memory that they take.
const WINDOW_PER_JOB: usize = 64;

pub fn in_order<'a, T: Sync, R: Send>(
    inputs: &'a [T],
    jobs: Option<NonZero<usize>>,
    work: impl Fn((usize, &'a T)) -> R + Sync,
    mut take: impl FnMut((usize, &'a T), R) -> ControlFlow<()>,
) -> Result<(), InputError> {
    let jobs = jobs.or(thread::available_parallelism().ok()).map_or(1, NonZero::get).min(inputs.len());
    // Each input gets a channel for its one result. The queue of their receivers keeps the order.
    let (tickets, queue) = mpsc::sync_channel(jobs * WINDOW_PER_JOB);
    let dispenser = Mutex::new((inputs.iter().enumerate(), tickets));
    let next = || {
        let (inputs, tickets) = &mut *dispenser.lock().ok()?;
        let (input, (sender, receiver)) = (inputs.next()?, mpsc::sync_channel(1));
        tickets.send((input, receiver)).ok().map(|()| (input, sender))
    };
    let worker = || std::iter::from_fn(next).all(|(input, sender)| sender.send(work(input)).is_ok());
    thread::scope(|scope| {
        let queue = queue.into_iter();
        let started = (0..jobs).try_for_each(|_| stack::spawn(scope, worker).map(drop));
        started.map_err(|error| InputError::new(format!("cannot start the analysis: {error}; try fewer --jobs")))?;
        let mut results = queue.take(inputs.len()).map_while(|(input, receiver)| Some((input, receiver.recv().ok()?)));
        let _ = results.try_for_each(|(input, result)| take(input, result));
        Ok(())
    })
}

/// A parallel map that collects the results in the order of the inputs.
pub fn map<T: Sync, R: Send>(
    inputs: &[T],
    jobs: Option<NonZero<usize>>,
    work: impl Fn(&T) -> R + Sync,
) -> Result<Vec<R>, InputError> {
    let mut results = Vec::new();
    let take = |_, result| {
        results.push(result);
        ControlFlow::Continue(())
    };
    in_order(inputs, jobs, |(_, input)| work(input), take).map(|()| results)
}
