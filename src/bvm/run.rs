//! A run of the automaton, and its translation to a trace with the source's names and lines.

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Event, Mark, Transition};
use super::predicate::{Predicate, Var};
use crate::audit::{Moment, Trace};
use crate::sorting::Arrange;
use crate::syntax::{Position, Source};

#[derive(Default)]
pub struct Run {
    /// Indices of transitions, and None where none is enabled.
    pub steps: Vec<Option<usize>>,
    /// The steps from this one on repeat for ever.
    pub repeats_from: Option<usize>,
}

/// Replays a run, and builds the trace that users see.
pub struct Narrator<'a> {
    automaton: &'a Automaton<'a>,
    source: &'a Source,
    values: Vec<u32>,
    /// The trace entries of posted faults, by flag. They are added when the fault is taken, and dropped if another
    /// wins.
    in_flight: FxHashMap<Var, (usize, &'a [Event<'a>])>,
    pub trace: Trace,
}

impl<'a> Narrator<'a> {
    /// Replays the run. None if a step is not enabled, which only a run from an external checker can cause.
    pub fn after(run: &Run, automaton: &'a Automaton<'a>, source: &'a Source) -> Option<Self> {
        let values = (0..automaton.variables.len()).map(|var| automaton.initial_value(Var(var))).collect();
        let mut narrator =
            Narrator { automaton, source, values, in_flight: FxHashMap::default(), trace: Trace::default() };
        let mut has_stood_still = false;
        for (position, step) in run.steps.iter().enumerate() {
            if run.repeats_from == Some(position) && step.is_some() {
                narrator.trace.repeats_from = Some(narrator.trace.moments.len());
            }
            match step {
                Some(index) => narrator.follow(automaton.transitions.get(*index)?, position + 1 == run.steps.len())?,
                None if std::mem::replace(&mut has_stood_still, true) => {}
                None => narrator.stand_still(),
            }
        }
        Some(narrator)
    }

    pub fn holds(&self, predicate: &Predicate) -> bool {
        predicate.holds(&|var| self.values[var.0])
    }

    pub fn tell(&mut self, thread: usize, Event { activity, offset, what, detail }: &Event<'_>) {
        let Position { line, column } = self.source.position(*offset);
        self.trace.moments.push(Moment {
            activity: activity.name.clone(),
            element: activity.element.clone(),
            instance: self.automaton.threads[thread].instance.clone(),
            event: what,
            detail: detail.clone(),
            line,
            column,
        });
    }

    /// Takes a last transition, and keeps only its first `told` events in the trace.
    pub fn follow_in_part(&mut self, transition: &'a Transition<'a>, told: usize) -> Option<()> {
        self.follow(transition, true)?;
        self.trace.moments.truncate(self.trace.moments.len() + told - transition.events.len());
        Some(())
    }

    fn follow(&mut self, transition: &'a Transition<'a>, is_last: bool) -> Option<()> {
        if !self.holds(&self.automaton.is_ready(transition)) || !self.holds(&transition.guard) {
            return None;
        }
        let mut next = self.values.clone();
        transition.assignments.iter().filter(|it| self.holds(&it.when)).for_each(|it| next[it.var.0] = it.value);
        if let Some(flag) = transition.takes {
            let (thread, faults) = self.in_flight.remove(&flag).unwrap_or_default();
            faults.iter().for_each(|event| self.tell(thread, event));
            self.tell_terminated(&next);
        }
        next[self.automaton.threads[transition.thread].at.0] = transition.to;
        self.in_flight.retain(|flag, _| next[flag.0] == 1);
        self.values = next;

        let mut events = &transition.events[..];
        if let Some(flag) = transition.posts.filter(|_| !is_last) {
            let faults = events.iter().rev().take_while(|event| event.what == "faulted").count();
            let (now, later) = events.split_at(events.len() - faults);
            self.in_flight.entry(flag).or_insert((transition.thread, later));
            events = now;
        }
        events.iter().for_each(|event| self.tell(transition.thread, event));
        Some(())
    }

    fn tell_terminated(&mut self, next: &[u32]) {
        for (index, thread) in self.automaton.threads.iter().enumerate().rev() {
            let location = self.values[thread.at.0];
            if let Some(activity) =
                thread.locations[location as usize].activity.filter(|_| next[thread.at.0] != location)
            {
                self.tell(index, &Event { activity, offset: activity.offset(), what: "terminated", detail: None });
            }
        }
    }

    /// Names the activities that wait for a link or for isolation, once nothing can move.
    fn stand_still(&mut self) {
        let ready = self.automaton.transitions.iter().filter(|it| self.holds(&self.automaton.is_ready(it)));
        let awaiting = |mark: &Mark<'a>| if let Mark::Awaits(activity) = mark { Some(*activity) } else { None };
        let mut waiting: Vec<_> = ready.filter_map(|it| Some((it.marks().find_map(awaiting)?, it.thread))).collect();
        waiting.arrange_by_key(|&(activity, thread)| (activity.offset(), thread));
        waiting.dedup_by_key(|&mut (activity, thread)| (activity.offset(), thread));
        for (activity, thread) in waiting {
            self.tell(thread, &Event { activity, offset: activity.offset(), what: "stuck", detail: None });
        }
    }
}
