//! The thread that is being built: its locations, and where each leads when the thread is terminated.

use std::ops::Range;

use super::builder::{Builder, title};
use super::state::lane::{Lane, Reach, Sequel, Stop};
use super::tail::{Stage, Tail};
use crate::bvm::automaton::{FIRST, IDLE, Kind, Location, Thread, Transition};
use crate::bvm::predicate::Var;

impl<'p> Builder<'p, '_> {
    /// Builds a thread, which ends where `build` leaves the tail. Returns what terminating it affects, and its final
    /// tail, of which only `known` is left.
    pub(super) fn thread(
        &mut self,
        name: &str,
        instance: Option<String>,
        build: impl FnOnce(&mut Self),
    ) -> (Reach, Tail<'p>) {
        let thread = self.automaton.threads.len();
        let at = self.variable(Kind::Location(thread), format!("at_{name}"), 0);
        let (parent, is_shielded) = ((thread > 0).then_some(self.lane.thread), self.lane.stop.is_none());
        let around = parent.and_then(|parent| self.automaton.threads[parent].instance.clone());
        let instance = around.into_iter().chain(instance).reduce(|outer, own| format!("{outer}, {own}"));
        self.automaton.threads.push(Thread { at, parent, is_shielded, instance, locations: Vec::new() });
        let lane = Lane {
            thread,
            depth: self.open.len(),
            stop: parent.map(|_| Stop(0)),
            sequels: vec![Sequel::At(IDLE)],
            reach: Reach { threads: vec![thread], ..Reach::default() },
            ..Lane::default()
        };
        let (outer_lane, outer_tail) = (std::mem::replace(&mut self.lane, lane), self.tail.clone());
        while self.location() < FIRST {}
        self.resume_at(FIRST);
        build(self);
        self.jump(IDLE);

        let lane = std::mem::replace(&mut self.lane, outer_lane);
        let locations = &mut self.automaton.threads[thread].locations;
        for ((location, stop), here) in locations.iter_mut().zip(&lane.stops).zip(0..) {
            location.on_stop = stop.map_or(here, |stop| lane.destination(stop));
        }
        self.automaton.variables[at.0].size = locations.len() as u32;
        for &(transition, stop) in &lane.stopping {
            self.automaton.transitions[transition].to = lane.destination(stop);
        }
        (lane.reach, std::mem::replace(&mut self.tail, outer_tail))
    }

    pub(super) fn at(&self) -> Var {
        self.automaton.threads[self.lane.thread].at
    }

    pub(super) fn location(&mut self) -> u32 {
        let activity = self.open[self.lane.depth..].last().copied();
        self.automaton.threads[self.lane.thread].locations.push(Location { activity, on_stop: IDLE });
        self.lane.stops.push(self.lane.stop);
        self.lane.stops.len() as u32 - 1
    }

    /// Returns the locations that `build` adds to this thread.
    pub(super) fn spanning(&mut self, build: impl FnOnce(&mut Self)) -> Range<u32> {
        let first = self.lane.stops.len() as u32;
        build(self);
        first..self.lane.stops.len() as u32
    }

    pub(super) fn resume_at(&mut self, location: u32) {
        self.tail.drafts = vec![Transition::leaving(self.lane.thread, location)];
        self.tail.stage = Stage::Blank;
    }

    pub(super) fn jump(&mut self, to: u32) {
        for draft in std::mem::take(&mut self.tail.drafts) {
            self.grow(draft.size());
            self.automaton.transitions.push(Transition { to, ..draft });
        }
    }

    /// Ends the draft transitions at a location, so that other threads can interleave. Returns that location.
    pub(super) fn step(&mut self) -> u32 {
        match &self.tail.drafts[..] {
            [] => IDLE,
            [draft] if self.tail.stage == Stage::Blank => draft.from,
            _ => {
                let location = self.location();
                self.jump(location);
                self.resume_at(location);
                location
            }
        }
    }

    pub(super) fn can_be_terminated(&self) -> bool {
        self.lane.stop.is_some()
    }

    /// Opens a region that needs clean-up when it is terminated. Returns the enclosing region, for `close_stop`.
    pub(super) fn open_stop(&mut self) -> Option<Stop> {
        let outer = self.lane.stop?;
        self.lane.stop = Some(Stop(self.lane.sequels.len()));
        self.lane.sequels.push(Sequel::SameAs(outer));
        Some(outer)
    }

    /// Closes the region of `open_stop`. If `is_needed`, `sequel` builds its clean-up, which runs before that of
    /// `outer`.
    pub(super) fn close_stop(&mut self, outer: Option<Stop>, is_needed: bool, sequel: impl FnOnce(&mut Self)) {
        if let (Some(inner), Some(outer), true) = (self.lane.stop.take(), outer, is_needed) {
            let (interrupted, location) = (self.tail.clone(), self.location());
            self.lane.sequels[inner.0] = Sequel::At(location);
            self.resume_at(location);
            sequel(self);
            self.go_on_stopping(outer);
            self.tail = interrupted;
        }
        self.lane.stop = outer;
    }

    /// Builds a handler that termination waits for.
    pub(super) fn left_to_finish(&mut self, build: impl FnOnce(&mut Self)) {
        let Some(stop) = self.lane.stop.take() else { return build(self) };
        let mut escapes = self.framed(build);
        self.lane.stop = Some(stop);
        let notice = self.lane.reach.own_notice.unwrap_or_else(|| {
            let notice = self.variable(Kind::Control, format!("stopping_{}", title(self.current())), 2);
            self.lane.reach.notices.push(notice);
            *self.lane.reach.own_notice.insert(notice)
        });
        let stopped = self.tail.split_off(notice.is(1));
        let going_on = std::mem::replace(&mut self.tail, stopped);
        for escape in &mut escapes {
            let dropped = escape.tail.split_off(notice.is(1));
            self.swallow([escape.along(dropped)]);
        }
        self.escapes.append(&mut escapes);
        self.go_on_stopping(stop);
        self.tail = going_on;
    }

    fn go_on_stopping(&mut self, stop: Stop) {
        let first = self.automaton.transitions.len();
        self.jump(IDLE);
        self.lane.stopping.extend((first..self.automaton.transitions.len()).map(|transition| (transition, stop)));
    }
}
