//! Finds the states in which a CTL formula is true, and a run that shows why.
//!
//! The state space may be partial, so the labelling is three-valued. A state is *open* if it may have unknown
//! successors, and each formula gets two sets: the states where it must be true, and those where it may be.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ctl::{Ctl, Node};
use super::space::{Edge, Space};
use crate::bvm::automaton::Bound;
use crate::bvm::run::Run;

/// A state space restricted to its trusted edges. Edges past the bound count only if `trusts_bound`.
pub struct View<'a> {
    space: &'a Space<'a>,
    trusts_bound: bool,
    open: FixedBitSet,
    first_predecessor: Vec<usize>,
    predecessors: Vec<u32>,
}

pub struct Labelling<'a> {
    view: &'a View<'a>,
    ctl: &'a Ctl,
    /// For each subformula: the states where it must be true, and those where it may be.
    sets: Vec<[FixedBitSet; 2]>,
}

impl<'a> View<'a> {
    pub fn new(space: &'a Space<'a>, trusts_bound: bool) -> Self {
        let (open, first_predecessor) = (FixedBitSet::with_capacity(space.len()), vec![0; space.len() + 1]);
        let mut view = View { space, trusts_bound, open, first_predecessor: Vec::new(), predecessors: Vec::new() };
        let mut ends = first_predecessor;
        for state in 0..space.len() {
            let most_trusted = if trusts_bound { Bound::Exceeded } else { Bound::Within };
            let hides_steps = || space.edges(state).iter().any(|&edge| space.bound(edge) > most_trusted);
            view.open.set(state, state >= space.expanded() || hides_steps());
            view.edges(state).for_each(|edge| ends[edge.to as usize] += 1);
        }
        (1..ends.len()).for_each(|state| ends[state] += ends[state - 1]);
        let mut predecessors = vec![0; ends[space.len()]];
        for state in 0..space.len() {
            for edge in view.edges(state) {
                ends[edge.to as usize] -= 1;
                predecessors[ends[edge.to as usize]] = state as u32;
            }
        }
        View { first_predecessor: ends, predecessors, ..view }
    }

    fn edges(&self, state: usize) -> impl Iterator<Item = Edge> {
        let most_real = if self.trusts_bound { Bound::Exceeded } else { Bound::Reached };
        self.space.edges(state).iter().copied().filter(move |&edge| self.space.bound(edge) <= most_real)
    }

    fn predecessors(&self, state: usize) -> impl Iterator<Item = usize> {
        self.predecessors[self.first_predecessor[state]..self.first_predecessor[state + 1]]
            .iter()
            .map(|&it| it as usize)
    }

    fn states_where(&self, holds: impl Fn(usize) -> bool) -> FixedBitSet {
        let mut states = FixedBitSet::with_capacity(self.space.len());
        states.extend((0..self.space.len()).filter(|&state| holds(state)));
        states
    }

    pub fn label(&'a self, ctl: &'a Ctl) -> Labelling<'a> {
        let mut sets: Vec<[FixedBitSet; 2]> = Vec::new();
        let is_closed = self.open.is_clear();
        for node in &ctl.nodes {
            let surely = self.satisfying(node, &sets, false);
            let is_exact = is_closed || matches!(node, Node::State(_));
            let maybe = if is_exact { surely.clone() } else { self.satisfying(node, &sets, true) };
            sets.push([surely, maybe]);
        }
        Labelling { view: self, ctl, sets }
    }

    fn satisfying(&self, node: &Node, sets: &[[FixedBitSet; 2]], is_hopeful: bool) -> FixedBitSet {
        let of = |node: usize| &sets[node][usize::from(is_hopeful)];
        let hopes = |state: usize| is_hopeful && self.open[state];
        match *node {
            Node::State(ref predicate) => {
                self.states_where(|it| self.space.model.holds(predicate, &self.space.states[it]))
            }
            Node::Not(inner) => complement(&sets[inner][usize::from(!is_hopeful)]),
            Node::And(left, right) => of(left) & of(right),
            Node::SomeNext(inner) => {
                self.states_where(|state| hopes(state) || self.edges(state).any(|edge| of(inner)[edge.to as usize]))
            }
            Node::SomeUntil(left, right) => {
                let mut found = self.states_where(|state| of(right)[state] || (of(left)[state] && hopes(state)));
                let mut pending: Vec<_> = found.ones().collect();
                while let Some(state) = pending.pop() {
                    pending
                        .extend(self.predecessors(state).filter(|&earlier| of(left)[earlier] && !found.put(earlier)));
                }
                found
            }
            Node::SomeAlways(inner) => self.without_dead_ends(of(inner).clone(), hopes),
        }
    }

    fn without_dead_ends(&self, mut states: FixedBitSet, hopes: impl Fn(usize) -> bool) -> FixedBitSet {
        let count = |state| self.edges(state).filter(|edge| states[edge.to as usize]).count() as u32;
        let mut ways_on: Vec<_> = (0..self.space.len()).map(|state| count(state) + u32::from(hopes(state))).collect();
        let mut pending: Vec<_> = states.ones().filter(|&state| ways_on[state] == 0).collect();
        while let Some(state) = pending.pop() {
            states.remove(state);
            for earlier in self.predecessors(state) {
                ways_on[earlier] -= 1;
                pending.extend(Some(earlier).filter(|&earlier| ways_on[earlier] == 0 && states[earlier]));
            }
        }
        states
    }
}

impl Labelling<'_> {
    /// The truth value of the formula in the initial state. None if the explored space does not decide it.
    pub fn verdict(&self) -> Option<bool> {
        [true, false].into_iter().find(|&truth| self.is_surely(self.ctl.root(), truth, 0))
    }

    /// A counterexample to the formula, or as much of one as a single run can show.
    pub fn counterexample(&self) -> Run {
        let mut run = Run::default();
        self.show(self.ctl.root(), false, 0, &mut run, &mut FxHashSet::default());
        run
    }

    fn is_surely(&self, node: usize, truth: bool, state: usize) -> bool {
        self.sets[node][usize::from(!truth)][state] == truth
    }

    fn show(&self, node: usize, truth: bool, state: usize, run: &mut Run, tried: &mut FxHashSet<(usize, usize)>) {
        if !tried.insert((node, run.steps.len())) {
            return;
        }
        match self.ctl.nodes[node] {
            Node::Not(inner) => self.show(inner, !truth, state, run, tried),
            Node::And(left, right) => {
                let length = run.steps.len();
                for side in [right, left].into_iter().filter(|&side| self.is_surely(side, truth, state)) {
                    if run.steps.len() == length {
                        self.show(side, truth, state, run, tried);
                    }
                }
            }
            Node::SomeNext(inner) if truth => {
                if let Some(edge) = self.view.edges(state).find(|edge| self.is_surely(inner, true, edge.to as usize)) {
                    run.steps.push(edge.transition());
                    self.show(inner, true, edge.to as usize, run, tried);
                }
            }
            Node::SomeUntil(_, right) if truth => {
                let end = self.walk_to(state, node, |state| self.is_surely(right, true, state), run);
                self.show(right, true, end, run, tried);
            }
            Node::SomeAlways(_) if truth => self.walk_for_ever(state, node, true, run),
            // No run can show that a goal is out of reach, but one can show what happens instead.
            Node::SomeUntil(left, _)
                if self.ctl.is_true(left) && (node != self.ctl.root() || self.ctl.shows_any_run) =>
            {
                self.walk_for_ever(state, node, false, run);
            }
            _ => {}
        }
    }

    /// Extends `run` by a shortest path to a goal, through states where subformula `node` holds. Returns the last
    /// state.
    fn walk_to(&self, start: usize, node: usize, is_goal: impl Fn(usize) -> bool, run: &mut Run) -> usize {
        const UNSEEN: u32 = u32::MAX;
        let (mut parents, mut pending, mut end) = (vec![UNSEEN; self.view.space.len()], VecDeque::new(), start);
        parents[start] = start as u32;
        while !is_goal(end) {
            for next in self.view.edges(end).map(|edge| edge.to as usize) {
                if parents[next] == UNSEEN && self.is_surely(node, true, next) {
                    parents[next] = end as u32;
                    pending.push_back(next);
                }
            }
            end = pending.pop_front().expect("the node is true, so a goal lies ahead");
        }
        let mut states: Vec<_> =
            std::iter::successors(Some(end), |&it| (it != start).then(|| parents[it] as usize)).collect();
        states.reverse();
        let steps = states.windows(2).filter_map(|pair| self.view.edges(pair[0]).find(|it| it.to as usize == pair[1]));
        run.steps.extend(steps.map(Edge::transition));
        end
    }

    fn walk_for_ever(&self, mut state: usize, node: usize, truth: bool, run: &mut Run) {
        let mut positions = FxHashMap::default();
        while !positions.contains_key(&state) {
            positions.insert(state, run.steps.len());
            let ways = self.view.edges(state).filter(|edge| self.is_surely(node, truth, edge.to as usize));
            // States are numbered as they are found, so the lowest closes a loop soonest.
            let edge = ways.min_by_key(|edge| edge.to).expect("its truth is sure, so a way goes on");
            run.steps.push(edge.transition());
            state = edge.to as usize;
        }
        run.repeats_from = Some(positions[&state]);
    }
}

fn complement(states: &FixedBitSet) -> FixedBitSet {
    let mut others = states.clone();
    others.toggle_range(..);
    others
}
