//! The states that have been found, breadth first, and the steps between them.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::layout::Rows;
use super::model::{Active, Model};
use super::reduction::Reduction;
use crate::bvm::automaton::Bound;

pub struct Space<'a> {
    pub model: &'a Model<'a>,
    reduction: Option<Reduction<'a>>,
    pub states: Rows,
    numbers: HashTable<u32>,
    edges: Vec<Edge>,
    /// Where the edges of each expanded state start, and where those of the last one end.
    first_edge: Vec<usize>,
    pub has_met_bound: bool,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: u32,
    transition: u32,
}

/// The transition index of the stutter step, which a state takes when no transition is enabled.
const STANDSTILL: u32 = u32::MAX;

impl Edge {
    pub fn transition(self) -> Option<usize> {
        (self.transition != STANDSTILL).then_some(self.transition as usize)
    }
}

impl<'a> Space<'a> {
    pub fn new(model: &'a Model<'a>, reduction: Option<Reduction<'a>>) -> Self {
        let (states, numbers) = (Rows::new(model.layout.words, 0), HashTable::new());
        let mut space =
            Space { model, reduction, states, numbers, edges: Vec::new(), first_edge: vec![0], has_met_bound: false };
        space.number(&model.initial_state());
        space
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// The number of states whose successors are known. They have the lowest numbers.
    pub fn expanded(&self) -> usize {
        self.first_edge.len() - 1
    }

    /// An estimate of the time spent so far: each edge costs a scan of all threads.
    pub fn work(&self) -> usize {
        self.edges.len() * self.model.automaton.threads.len()
    }

    pub fn is_complete(&self) -> bool {
        self.expanded() == self.len()
    }

    /// The estimated memory, including what labelling will need: the reversed edges, and a few words for each state.
    pub fn bytes(&self) -> usize {
        let per_state = self.model.layout.words * size_of::<u64>() + 5 * size_of::<usize>();
        let per_edge = size_of::<Edge>() + size_of::<u32>();
        self.model.bytes() + self.len() * per_state + self.edges.len() * per_edge + self.numbers.allocation_size()
    }

    pub fn edges(&self, state: usize) -> &[Edge] {
        self.first_edge.get(state..state + 2).map_or(&[], |ends| &self.edges[ends[0]..ends[1]])
    }

    pub fn bound(&self, edge: Edge) -> Bound {
        edge.transition().map_or(Bound::Within, |index| self.model.automaton.transitions[index].bound)
    }

    /// Expands states until there is none left, or `should_pause` says so.
    pub fn explore(&mut self, should_pause: impl Fn(&Self) -> bool) {
        let (model, automaton) = (self.model, self.model.automaton);
        let [mut state, mut next, mut scratch] = [(); 3].map(|()| vec![0; model.layout.words]);
        let (mut active, mut chosen) = (Vec::new(), Vec::new());
        while !self.is_complete() && !should_pause(self) {
            state.copy_from_slice(&self.states[self.expanded()]);
            active.clear();
            active.extend(model.active(&state));
            self.choose(&state, &active, &mut chosen);
            if chosen.is_empty() {
                model.layout.set(&mut state, automaton.deadlock, u32::from(!active.is_empty()));
                self.add_edge(STANDSTILL, &state);
            }
            for index in chosen.drain(..) {
                model.fire(index, &state, &mut next, &mut scratch);
                self.add_edge(index as u32, &next);
                self.has_met_bound |= matches!(automaton.transitions[index].bound, Bound::Reached | Bound::Exceeded);
            }
            self.first_edge.push(self.edges.len());
        }
    }

    fn choose(&self, state: &[u64], active: &[Active], chosen: &mut Vec<usize>) {
        if let Some(reduction) = self.reduction.as_ref().filter(|_| active.len() > 1) {
            reduction.choose(state, active, chosen);
        }
        for as_last_resort in [false, true] {
            if chosen.is_empty() {
                chosen.extend(active.iter().flat_map(|it| self.model.enabled(it.place, state, as_last_resort)));
            }
        }
    }

    fn add_edge(&mut self, transition: u32, state: &[u64]) {
        let to = self.number(state);
        self.edges.push(Edge { to, transition });
    }

    fn number(&mut self, state: &[u64]) -> u32 {
        let Space { states, numbers, .. } = self;
        let hash = |state: &[u64]| FxBuildHasher.hash_one(state);
        let entry = numbers.entry(hash(state), |&it| states[it as usize] == *state, |&it| hash(&states[it as usize]));
        let number = *entry.or_insert(states.len() as u32).get();
        if number as usize == states.len() {
            states.push(state);
        }
        number
    }
}
