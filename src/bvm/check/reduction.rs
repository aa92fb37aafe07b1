//! Partial-order reduction: in some states, the enabled transitions of one thread are an ample set.
//!
//! They must be invisible, and independent of all that other threads may do first. A fault elsewhere can terminate the
//! thread, which would make nearly every step dependent, so a step also qualifies if termination erases its effects.

use super::layout::{Rows, intersects, subtract, unite};
use super::model::{Active, Model};
use crate::bvm::automaton::{IDLE, Kind};
use crate::bvm::predicate::{Predicate, Var};

/// What the reduction must preserve. Each level includes the ones before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Preserve {
    /// What can be reached from each state.
    Reachability,
    /// The observable paths, up to stuttering.
    Paths,
    /// The branching structure too, up to stuttering.
    Branching,
    Everything,
}

pub struct Reduction<'a> {
    model: &'a Model<'a>,
    preserve: Preserve,
    is_visible: Vec<bool>,
    /// What each transition writes, apart from locations.
    writes: Rows,
    /// By place: `now` is what its outgoing transitions access, and `ahead` what its thread may access from there on.
    now: Footprints,
    ahead: Footprints,
    last_descendant: Vec<usize>,
}

/// Read and write sets. Well-formed links are left out, since each is set once and its reader waits for that.
struct Footprints {
    reads: Rows,
    /// The variables that are set to 1. Two such writes commute, so they are kept apart from `changes`.
    raises: Rows,
    changes: Rows,
}

impl<'a> Reduction<'a> {
    pub fn new(model: &'a Model<'a>, observed: &[&Predicate], preserve: Preserve) -> Self {
        let (automaton, layout) = (model.automaton, &model.layout);
        let rows = |count| Rows::new(layout.words, count);
        let count = automaton.transitions.len();
        let (mut writes, mut each) = (rows(count), Footprints::new(|| rows(count)));
        let links = layout.mask(automaton.orderly_links.iter().copied());
        for (index, transition) in automaton.transitions.iter().enumerate() {
            unite(&mut each.reads[index], &model.reads[index]);
            // An exit erases the effects of every invisible step, so its writes conflict with none.
            for assignment in model.assignments[index].iter().filter(|_| !transition.exits) {
                let footprint = if assignment.value == 1 { &mut each.raises } else { &mut each.changes };
                layout.include(&mut footprint[index], [assignment.var]);
                layout.include(&mut writes[index], [assignment.var]);
            }
            layout.include(&mut each.changes[index], [automaton.threads[transition.thread].at]);
            subtract(&mut writes[index], &model.locations);
            each.all_mut().into_iter().for_each(|rows| subtract(&mut rows[index], &links));
        }
        let now = each.map(|each| {
            let mut now = rows(model.leaving.len());
            for (place, leaving) in model.leaving.iter().enumerate() {
                leaving.iter().for_each(|&index| unite(&mut now[place], &each[index]));
            }
            now
        });
        let ahead = each.map(|each| model.looking_ahead(|index, mask| unite(mask, &each[index])));

        let mut last_descendant: Vec<_> = (0..automaton.threads.len()).collect();
        for (index, thread) in automaton.threads.iter().enumerate().rev() {
            thread
                .parent
                .inspect(|&parent| last_descendant[parent] = last_descendant[parent].max(last_descendant[index]));
        }
        Reduction { model, preserve, is_visible: visibility(model, observed), writes, now, ahead, last_descendant }
    }

    /// Fills `chosen` with an ample set, the enabled transitions of one thread. Leaves it empty if no thread qualifies.
    pub fn choose(&self, state: &[u64], active: &[Active], chosen: &mut Vec<usize>) {
        for &candidate in active {
            chosen.extend(self.model.enabled(candidate.place, state, false));
            if !chosen.is_empty() && self.is_enough(state, active, candidate, chosen) {
                return;
            }
            chosen.clear();
        }
    }

    fn is_enough(&self, state: &[u64], active: &[Active], candidate: Active, enabled: &[usize]) -> bool {
        let transitions = &self.model.automaton.transitions;
        // The cycle proviso: steps that only go forward cannot postpone the other threads for ever.
        let goes_forward =
            |&index: &usize| transitions[index].to == IDLE || transitions[index].to > transitions[index].from;
        let keeps_enough = match self.preserve {
            Preserve::Reachability => true,
            Preserve::Paths => enabled.iter().all(goes_forward),
            Preserve::Branching => enabled.len() == 1,
            Preserve::Everything => false,
        };
        let others = || active.iter().filter(|other| !self.descends_from(candidate.thread, other.thread));
        if !keeps_enough
            || enabled.iter().any(|&index| self.is_visible[index])
            || others().any(|other| self.now.conflicts(candidate.place, &self.ahead, other.place))
        {
            return false;
        }
        let mut keys: Vec<_> = enabled.iter().copied().filter(goes_forward).collect();
        let mut raised = state.to_vec();
        others().for_each(|other| unite(&mut raised, &self.ahead.raises[other.place]));
        self.keep_those_that_survive_faults(active, candidate, &mut raised, &mut keys);
        !keys.is_empty()
    }

    /// Keeps the transitions in `keys` that are unaffected if an ancestor takes a fault, the only step that it can take
    /// while the thread runs. `raised` has the flags that may be set.
    fn keep_those_that_survive_faults(
        &self,
        active: &[Active],
        candidate: Active,
        raised: &mut [u64],
        keys: &mut Vec<usize>,
    ) {
        let (model, automaton) = (self.model, self.model.automaton);
        let (mut below, mut is_exposed) = (candidate.thread, true);
        let ancestors = active
            .iter()
            .rev()
            .filter(|it| it.thread != candidate.thread && self.descends_from(candidate.thread, it.thread));
        for &ancestor in ancestors {
            for &index in &model.leaving[ancestor.place] {
                let Some(flag) = automaton.transitions[index].takes.filter(|&flag| model.layout.get(raised, flag) != 0)
                else {
                    continue;
                };
                if is_exposed && model.on_stop(candidate) != candidate.place {
                    let mut live = None;
                    keys.retain(|&key| {
                        let after =
                            Active { place: model.place(candidate.thread, automaton.transitions[key].to), ..candidate };
                        let writes = &self.writes[key];
                        model.on_stop(after) == model.on_stop(candidate)
                            && (writes.iter().all(|&word| word == 0)
                                || !intersects(
                                    writes,
                                    live.get_or_insert_with(|| self.live_after(index, flag, active, candidate)),
                                ))
                    });
                } else if intersects(&self.now.reads[candidate.place], &self.writes[index]) {
                    keys.clear();
                }
                unite(raised, &self.writes[index]);
                model.destinations(index).for_each(|place| unite(raised, &self.ahead.raises[place]));
            }
            is_exposed &= !automaton.threads[below].is_shielded;
            below = ancestor.thread;
        }
    }

    /// The live variables once an ancestor of the candidate has taken the fault `flag` by transition `index`.
    fn live_after(&self, index: usize, flag: Var, active: &[Active], candidate: Active) -> Vec<u64> {
        let (model, taker) = (self.model, self.model.automaton.transitions[index].thread);
        let mut live = vec![0; model.layout.words];
        model.destinations(index).for_each(|place| unite(&mut live, &model.live[place]));
        for &other in active.iter().filter(|other| other.thread != taker) {
            if !self.descends_from(other.thread, taker) {
                unite(&mut live, &model.live[other.place]);
            } else if self.descends_from(candidate.thread, other.thread) {
                unite(&mut live, &model.live[model.on_stop(other)]);
            }
        }
        subtract(&mut live, &model.overwrites[index]);
        unite(&mut live, &model.reads[index]);
        model.layout.set(&mut live, flag, 0);
        live
    }

    fn descends_from(&self, thread: usize, ancestor: usize) -> bool {
        (ancestor..=self.last_descendant[ancestor]).contains(&thread)
    }
}

impl Footprints {
    fn new(rows: impl Fn() -> Rows) -> Self {
        Footprints { reads: rows(), raises: rows(), changes: rows() }
    }

    fn all_mut(&mut self) -> [&mut Rows; 3] {
        [&mut self.reads, &mut self.raises, &mut self.changes]
    }

    fn map(&self, convert: impl Fn(&Rows) -> Rows) -> Self {
        Footprints { reads: convert(&self.reads), raises: convert(&self.raises), changes: convert(&self.changes) }
    }

    fn conflicts(&self, row: usize, others: &Footprints, other: usize) -> bool {
        let (reads, raises, changes) = (&others.reads[other], &others.raises[other], &others.changes[other]);
        (0..reads.len()).any(|at| {
            self.changes[row][at] & (reads[at] | raises[at] | changes[at])
                | self.raises[row][at] & (reads[at] | changes[at])
                | self.reads[row][at] & (raises[at] | changes[at])
                != 0
        })
    }
}

/// For each transition, whether it may change one of these predicates.
fn visibility(model: &Model<'_>, observed: &[&Predicate]) -> Vec<bool> {
    let mut ranges = vec![Vec::new(); model.automaton.threads.len()];
    for predicate in observed {
        predicate.visit_leaves(&mut |var, least, most| {
            if let Kind::Location(thread) = model.kind(var) {
                ranges[thread].push(least..=most);
            }
        });
    }
    let transitions = model.automaton.transitions.iter().zip(&model.assignments);
    let visibility = transitions.map(|(transition, assignments)| {
        transition.exits
            || ranges[transition.thread].iter().any(|it| it.contains(&transition.from) != it.contains(&transition.to))
            || assignments.iter().any(|assignment| model.layout.get(&model.observed, assignment.var) != 0)
    });
    visibility.collect()
}
