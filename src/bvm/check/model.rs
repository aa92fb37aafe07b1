//! An automaton reduced to the cone of influence of some predicates, and prepared to run on packed states.

use super::layout::{Layout, Rows, subtract, unite};
use crate::bvm::automaton::{Assignment, Automaton, FIRST, IDLE, Kind, Transition};
use crate::bvm::predicate::{Predicate, TRUE, Var};
use crate::limits;

pub struct Model<'a> {
    pub automaton: &'a Automaton<'a>,
    pub layout: Layout,
    /// By transition: its assignments to variables in the cone of influence.
    pub assignments: Vec<Vec<&'a Assignment>>,
    /// A *place* is a location in one numbering across all threads. This is the first place of each thread.
    first_place: Vec<usize>,
    pub leaving: Vec<Vec<usize>>,
    /// By transition: the variables that it may read, and those that it must overwrite.
    pub reads: Rows,
    pub overwrites: Rows,
    /// By place: the live variables, which its thread, or a thread that it starts, may read before they are
    /// overwritten.
    pub live: Rows,
    pub observed: Vec<u64>,
    pub locations: Vec<u64>,
}

/// A thread that is not idle, and its place.
#[derive(Clone, Copy)]
pub struct Active {
    pub thread: usize,
    pub place: usize,
}

impl<'a> Model<'a> {
    /// None if the model's tables alone would take more than `memory` bytes, or more than is available.
    pub fn new(automaton: &'a Automaton<'a>, observed: &[&Predicate], memory: usize) -> Option<Self> {
        let layout = Layout::new(automaton, &automaton.cone(observed.iter().copied()));
        let (mut first_place, mut places) = (Vec::new(), 0);
        for thread in &automaton.threads {
            first_place.push(places);
            places += thread.locations.len();
        }
        let bytes = table_bytes(&layout, automaton.transitions.len() + places);
        if bytes > memory || !limits::has_room_to_grow(bytes) {
            return None;
        }
        let rows = |count| Rows::new(layout.words, count);
        let mut model = Model {
            automaton,
            assignments: Vec::new(),
            first_place,
            leaving: vec![Vec::new(); places],
            reads: rows(automaton.transitions.len()),
            overwrites: rows(automaton.transitions.len()),
            live: rows(places),
            observed: layout.mask(observed.iter().flat_map(|predicate| predicate.variables())),
            locations: layout.mask(automaton.threads.iter().map(|thread| thread.at)),
            layout,
        };
        automaton.transitions.iter().enumerate().for_each(|(index, transition)| model.add(index, transition));
        model.live = model.looking_ahead(|index, mask| {
            subtract(mask, &model.overwrites[index]);
            unite(mask, &model.reads[index]);
        });
        Some(model)
    }

    pub fn bytes(&self) -> usize {
        table_bytes(&self.layout, self.assignments.len() + self.leaving.len())
    }

    fn add(&mut self, index: usize, transition: &'a Transition<'a>) {
        let (layout, place) = (&self.layout, self.place(transition.thread, transition.from));
        let kept: Vec<_> = transition.assignments.iter().filter(|assignment| layout.has(assignment.var)).collect();
        let looked_at = kept.iter().map(|assignment| &assignment.when).chain([&transition.guard]);
        layout.include(&mut self.reads[index], looked_at.flat_map(Predicate::variables));
        layout.include(&mut self.overwrites[index], kept.iter().filter(|it| it.when == TRUE).map(|it| it.var));
        self.assignments.push(kept);
        self.leaving[place].push(index);
    }

    pub fn place(&self, thread: usize, location: u32) -> usize {
        self.first_place[thread] + location as usize
    }

    /// The place that termination takes the thread to.
    pub fn on_stop(&self, Active { thread, place }: Active) -> usize {
        self.place(thread, self.automaton.threads[thread].locations[place - self.first_place[thread]].on_stop)
    }

    /// A backward may analysis: the least fixed point, as a mask for each place. `before` is the transfer function,
    /// which turns the mask after a transition into the mask before it.
    pub fn looking_ahead(&self, before: impl Fn(usize, &mut [u64])) -> Rows {
        let mut masks = Rows::new(self.layout.words, self.leaving.len());
        for (thread, count) in self.automaton.threads.iter().map(|it| it.locations.len()).enumerate().rev() {
            let mut has_grown = true;
            while std::mem::take(&mut has_grown) {
                for place in (self.first_place[thread]..self.first_place[thread] + count).rev() {
                    let mut mask = masks[self.on_stop(Active { thread, place })].to_vec();
                    for &index in &self.leaving[place] {
                        let mut ahead = vec![0; self.layout.words];
                        self.destinations(index).for_each(|place| unite(&mut ahead, &masks[place]));
                        before(index, &mut ahead);
                        unite(&mut mask, &ahead);
                    }
                    has_grown |= masks[place] != mask;
                    masks[place].copy_from_slice(&mask);
                }
            }
        }
        masks
    }

    /// The place that a transition leads to, and those of the threads that it starts.
    pub fn destinations(&self, index: usize) -> impl Iterator<Item = usize> {
        let Transition { thread, to, .. } = self.automaton.transitions[index];
        let started = self.assignments[index].iter().filter_map(|it| match self.kind(it.var) {
            Kind::Location(thread) if it.value == FIRST => Some(self.place(thread, FIRST)),
            _ => None,
        });
        started.chain([self.place(thread, to)])
    }

    pub fn kind(&self, var: Var) -> Kind {
        self.automaton.variables[var.0].kind
    }

    pub fn initial_state(&self) -> Vec<u64> {
        let mut state = vec![0; self.layout.words];
        self.layout.set(&mut state, self.automaton.threads[0].at, FIRST);
        state
    }

    pub fn active(&self, state: &[u64]) -> impl Iterator<Item = Active> {
        self.automaton.threads.iter().enumerate().filter_map(move |(thread, it)| {
            let location = self.layout.get(state, it.at);
            (location != IDLE).then(|| Active { thread, place: self.place(thread, location) })
        })
    }

    pub fn holds(&self, predicate: &Predicate, state: &[u64]) -> bool {
        predicate.holds(&|var| self.layout.get(state, var))
    }

    pub fn enabled(&self, place: usize, state: &[u64], as_last_resort: bool) -> impl Iterator<Item = usize> {
        self.leaving[place].iter().copied().filter(move |&index| {
            let transition = &self.automaton.transitions[index];
            transition.is_last_resort == as_last_resort && self.holds(&transition.guard, state)
        })
    }

    /// Writes the successor state to `next`, with every dead variable set to 0.
    pub fn fire(&self, index: usize, state: &[u64], next: &mut [u64], scratch: &mut [u64]) {
        let transition = &self.automaton.transitions[index];
        next.copy_from_slice(state);
        for assignment in self.assignments[index].iter().filter(|it| self.holds(&it.when, state)) {
            self.layout.set(next, assignment.var, assignment.value);
        }
        self.layout.set(next, self.automaton.threads[transition.thread].at, transition.to);
        scratch.copy_from_slice(&self.observed);
        unite(scratch, &self.locations);
        self.active(next).for_each(|active| unite(scratch, &self.live[active.place]));
        next.iter_mut().zip(scratch).for_each(|(word, kept)| *word &= *kept);
    }
}

/// An upper bound on the size of the masks kept for each place and transition, including the reduction's.
fn table_bytes(layout: &Layout, places_and_transitions: usize) -> usize {
    const MASKS: usize = 7;
    MASKS * places_and_transitions * layout.words * size_of::<u64>()
}
