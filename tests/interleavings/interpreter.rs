//! Runs every interleaving of a process, straight from the meaning of BPEL. It shares nothing with the analysis.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::random::model::*;
use crate::threads::{Op, Outcome, Run};

/// What happens on at least one run.
#[derive(Default)]
pub struct Observed {
    pub started: BTreeSet<Id>,
    pub failed_joins: BTreeSet<Id>,
    pub unset_reads: BTreeSet<(Id, Var)>,
    pub set_reads: BTreeSet<(Id, Var)>,
    pub writes: BTreeSet<(Id, Var)>,
    pub used_writes: BTreeSet<(Id, Var)>,
    /// Each activity that is ready to touch the variable while another is too.
    pub write_write: BTreeSet<(Id, Var)>,
    pub read_write: BTreeSet<(Id, Var)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Store {
    writers: Vec<Option<Id>>,
    links: Vec<Option<bool>>,
    shared: bool,
    /// The completed scopes that can still be compensated, in the order of their completion.
    installed: Vec<Id>,
    /// The scopes whose alarm can still go off.
    armed: BTreeSet<Id>,
}

struct Interpreter<'a> {
    process: &'a Process,
    weak_faults: bool,
    observed: Observed,
}

pub fn explore(process: &Process, weak_faults: bool) -> Observed {
    let mut interpreter = Interpreter { process, weak_faults, observed: Observed::default() };
    let (writers, links) = (vec![None; process.variables], vec![None; process.links]);
    let store = Store { writers, links, shared: false, installed: Vec::new(), armed: BTreeSet::new() };
    let root = Run::Guard(PROCESS, Box::new(Run::Do(Op::Turn, 0, None)));
    let mut pending = vec![(root.clone(), Store { shared: true, ..store.clone() }), (root, store)];
    let mut seen = FxHashSet::default();
    while let Some((run, store)) = pending.pop() {
        let ready = run.ready();
        interpreter.observe_races(&ready);
        // A step that no other thread can tell from none may as well go first.
        let silent = ready.iter().position(|&(op, id, _)| interpreter.is_silent(op, id));
        for (index, &(op, id, caught)) in
            ready.iter().enumerate().filter(|(it, _)| silent.is_none_or(|only| only == *it))
        {
            if op == Op::Enter && interpreter.scope(id).is_some_and(|scope| scope.isolated) && run.is_locked() {
                continue;
            }
            for (outcome, store) in interpreter.step(op, id, caught, store.clone()) {
                let next = run.advanced(index, outcome).map(|run| (run, store));
                pending.extend(next.filter(|state| seen.insert(state.clone())));
            }
        }
    }
    interpreter.observed
}

/// The process as a scope.
const PROCESS: Id = Id::MAX;

impl<'a> Interpreter<'a> {
    /// Every way in which one step can go. There is none while it has to wait.
    fn step(&mut self, op: Op, id: Id, caught: Option<Fault>, mut store: Store) -> Vec<(Outcome, Store)> {
        let (read, write) = self.accesses(op, id);
        if let Some(variable) = read {
            let (reader, writer) = (self.reader(op, id), store.writers[variable]);
            if writer.is_some() { &mut self.observed.set_reads } else { &mut self.observed.unset_reads }
                .insert((reader, variable));
            self.observed.used_writes.extend(writer.map(|writer| (writer, variable)));
        }
        let mut steps = Vec::new();
        if self.weak_faults && self.can_fail_weakly(op, id) {
            steps.push((Outcome::Fault(Fault::Other), store.clone()));
        }
        if let Some(variable) = write {
            store.writers[variable] = Some(id);
            self.observed.writes.insert((id, variable));
        }
        let to = |op, id| Run::Do(op, id, caught);
        let next = match op {
            Op::Turn => return self.join(id, caught, store),
            Op::Enter => return [steps, self.enter(id, caught, store)].concat(),
            Op::Test => return [steps, self.test(id, caught, store)].concat(),
            Op::Evaluate(_) | Op::Respond | Op::Arm => Run::Done,
            Op::SetLinks => return self.set_links(id, store),
            Op::Alarm if store.armed.remove(&id) => to(Op::Turn, self.scope(id).unwrap().alarm.unwrap()),
            Op::Alarm => Run::Done,
            Op::Disarm => {
                store.armed.remove(&id);
                Run::Done
            }
            Op::Complete => {
                let scope = self.scope(id).unwrap();
                scope.catches.iter().for_each(|&(_, handler)| self.falsify(self.span(handler), &mut store));
                if self.can_be_compensated(id) {
                    store.installed.push(id);
                }
                Run::Done
            }
            Op::Catch => self.catch(id, caught.unwrap(), &mut store),
            Op::Terminate => self.scope(id).unwrap().termination.map_or(to(Op::Undo, id), |it| to(Op::Turn, it)),
            Op::Undo => match store.installed.iter().rposition(|&scope| self.owner(scope) == id) {
                Some(latest) => {
                    let child = store.installed.remove(latest);
                    let handler =
                        self.scope(child).unwrap().compensation.map_or(to(Op::Undo, child), |it| to(Op::Turn, it));
                    Run::then(handler, to(Op::Undo, id))
                }
                None => Run::Done,
            },
            Op::Reraise => return vec![(Outcome::Fault(caught.unwrap()), store)],
        };
        steps.push((Outcome::Next(next), store));
        steps
    }

    fn join(&mut self, id: Id, caught: Option<Fault>, mut store: Store) -> Vec<(Outcome, Store)> {
        let activity = &self.process.activities[id];
        let Some(statuses) = activity.targets.iter().map(|&link| store.links[link]).collect::<Option<Vec<_>>>() else {
            return Vec::new();
        };
        let enters = match activity.join {
            _ if statuses.is_empty() => true,
            Join::Any => statuses.contains(&true),
            Join::All => !statuses.contains(&false),
            Join::NotFirst => !statuses[0],
        };
        let outcome = if enters {
            let conditions = (0..activity.sources.len()).filter(|&source| activity.sources[source].1.is_some());
            let ops = conditions.map(Op::Evaluate).chain((!activity.sources.is_empty()).then_some(Op::SetLinks));
            Outcome::Next(ops.map(|op| Run::Do(op, id, None)).fold(Run::Do(Op::Enter, id, caught), Run::then))
        } else if activity.suppresses {
            self.falsify(self.span(id), &mut store);
            Outcome::Next(Run::Done)
        } else {
            self.observed.failed_joins.insert(id);
            Outcome::Fault(Fault::Other)
        };
        vec![(outcome, store)]
    }

    fn enter(&mut self, id: Id, caught: Option<Fault>, mut store: Store) -> Vec<(Outcome, Store)> {
        self.observed.started.insert(id);
        let (to, turn) = (|op| Run::Do(op, id, caught), |&child: &Id| Run::Do(Op::Turn, child, caught));
        let outcomes = match &self.process.activities[id].kind {
            Kind::Empty | Kind::Assign(..) => vec![Outcome::Next(Run::Done)],
            Kind::Invoke(..) => {
                let faults = [Fault::Named(0), Fault::Named(1), Fault::Other].map(Outcome::Fault);
                faults.into_iter().chain([Outcome::Next(to(Op::Respond))]).collect()
            }
            Kind::Throw(fault) => vec![Outcome::Fault(*fault)],
            Kind::Rethrow => vec![Outcome::Fault(caught.unwrap())],
            Kind::Exit => Vec::new(),
            Kind::Compensate(scope) => vec![Outcome::Next(Run::Do(Op::Undo, *scope, None))],
            Kind::Sequence(children) => vec![Outcome::Next(children.iter().map(turn).fold(Run::Done, Run::then))],
            Kind::Flow(links, branches) => {
                links.iter().for_each(|&link| store.links[link] = None);
                vec![Outcome::Next(branches.iter().map(turn).fold(Run::Done, Run::both))]
            }
            Kind::If(..) | Kind::While(..) => vec![Outcome::Next(to(Op::Test))],
            Kind::Scope(scope) => {
                scope.local.into_iter().for_each(|variable| store.writers[variable] = None);
                let mut body = turn(&scope.body);
                if scope.alarm.is_some() {
                    store.armed.insert(id);
                    body = Run::then(to(Op::Arm), Run::both(Run::then(body, to(Op::Disarm)), to(Op::Alarm)));
                }
                let guarded = Run::Guard(id, Box::new(Run::then(body, to(Op::Complete))));
                vec![Outcome::Next(if scope.isolated { Run::Isolated(Box::new(guarded)) } else { guarded })]
            }
        };
        outcomes.into_iter().map(|outcome| (outcome, store.clone())).collect()
    }

    fn test(&self, id: Id, caught: Option<Fault>, store: Store) -> Vec<(Outcome, Store)> {
        let turn = |child: Id| Run::Do(Op::Turn, child, caught);
        let branch = |truth: bool| {
            let mut store = store.clone();
            let next = match self.process.activities[id].kind {
                Kind::If(_, then, otherwise) => {
                    let (taken, untaken) = if truth { (Some(then), otherwise) } else { (otherwise, Some(then)) };
                    untaken.into_iter().for_each(|untaken| self.falsify(self.span(untaken), &mut store));
                    taken.map_or(Run::Done, turn)
                }
                Kind::While(_, body) if truth => Run::then(turn(body), Run::Do(Op::Test, id, caught)),
                _ => Run::Done,
            };
            (Outcome::Next(next), store)
        };
        truths(self.condition(Op::Test, id), &store).into_iter().map(branch).collect()
    }

    fn set_links(&self, id: Id, store: Store) -> Vec<(Outcome, Store)> {
        let mut stores = vec![store];
        for &(link, condition) in &self.process.activities[id].sources {
            let with = |store: &Store, truth| {
                let mut store = store.clone();
                store.links[link] = Some(truth);
                store
            };
            stores = stores
                .iter()
                .flat_map(|store| truths(condition, store).into_iter().map(|it| with(store, it)))
                .collect();
        }
        stores.into_iter().map(|store| (Outcome::Next(Run::Done), store)).collect()
    }

    fn catch(&self, id: Id, fault: Fault, store: &mut Store) -> Run {
        store.armed.remove(&id);
        let catches = self.scope(id).map_or(&[][..], |scope| &scope.catches);
        let Some(&(_, handler)) = catches.iter().find(|(name, _)| name.is_none_or(|name| name == fault)) else {
            // That another branch acts on these links before the fault stops it too is a weak assumption.
            if let Some(scope) = self.scope(id).filter(|_| self.weak_faults) {
                self.falsify(self.span(scope.body), store);
            }
            return Run::then(Run::Do(Op::Undo, id, None), Run::Do(Op::Reraise, id, Some(fault)));
        };
        self.falsify(id + 1..handler, store);
        self.falsify(self.span(handler).end..self.span(id).end, store);
        Run::Do(Op::Turn, handler, Some(fault))
    }

    fn falsify(&self, dead: Range<Id>, store: &mut Store) {
        for &(link, _) in self.process.activities[dead].iter().flat_map(|activity| &activity.sources) {
            store.links[link].get_or_insert(false);
        }
    }

    fn observe_races(&mut self, ready: &[(Op, Id, Option<Fault>)]) {
        for (one, &(op, writer, _)) in ready.iter().enumerate() {
            let (_, Some(variable)) = self.accesses(op, writer) else { continue };
            for (_, &(op, other, _)) in ready.iter().enumerate().filter(|&(index, _)| index != one) {
                let (read, write) = self.accesses(op, other);
                if write == Some(variable) {
                    self.observed.write_write.insert((writer, variable));
                }
                if read == Some(variable) {
                    let reader = self.reader(op, other);
                    self.observed.read_write.extend([(writer, variable), (reader, variable)]);
                }
            }
        }
    }

    fn accesses(&self, op: Op, id: Id) -> (Option<Var>, Option<Var>) {
        match (op, self.process.activities.get(id).map(|it| &it.kind), self.condition(op, id)) {
            (Op::Enter, Some(&Kind::Assign(from, to)), _) => (from, Some(to)),
            (Op::Enter, Some(&Kind::Invoke(input, _)), _) => (input, None),
            (Op::Respond, Some(&Kind::Invoke(_, output)), _) => (None, output),
            (.., Some(Condition::Free(variable))) => (variable, None),
            _ => (None, None),
        }
    }

    fn condition(&self, op: Op, id: Id) -> Option<Condition> {
        let activity = self.process.activities.get(id)?;
        match (op, &activity.kind) {
            (Op::Test, Kind::If(condition, ..) | Kind::While(condition, _)) => Some(*condition),
            (Op::Evaluate(source), _) => activity.sources[source].1,
            _ => None,
        }
    }

    fn is_silent(&self, op: Op, id: Id) -> bool {
        self.process.activities.get(id).is_some_and(|activity| match (op, &activity.kind) {
            (Op::Turn, _) => activity.targets.is_empty(),
            (Op::Enter, Kind::Sequence(_) | Kind::Flow(..) | Kind::If(..) | Kind::While(..)) => true,
            (Op::Respond, Kind::Invoke(_, output)) => output.is_none(),
            _ => false,
        })
    }

    /// What a read is known by.
    fn reader(&self, op: Op, id: Id) -> Id {
        if let Op::Evaluate(source) = op { TRANSITIONS + self.process.activities[id].sources[source].0 } else { id }
    }

    fn can_fail_weakly(&self, op: Op, id: Id) -> bool {
        let is_plain = |it: &Activity| matches!(it.kind, Kind::Assign(..) | Kind::Exit | Kind::Compensate(_));
        matches!(op, Op::Test | Op::Evaluate(_) | Op::Arm)
            || (op == Op::Enter && is_plain(&self.process.activities[id]))
    }

    /// Whether the scope, or one inside it, has a compensation handler.
    fn can_be_compensated(&self, id: Id) -> bool {
        self.span(id).filter_map(|inner| self.scope(inner)).any(|scope| scope.compensation.is_some())
    }

    fn owner(&self, id: Id) -> Id {
        (0..id).rev().find(|&outer| self.scope(outer).is_some() && self.span(outer).contains(&id)).unwrap_or(PROCESS)
    }

    fn scope(&self, id: Id) -> Option<&'a Scope> {
        if let Kind::Scope(scope) = &self.process.activities.get(id)?.kind { Some(scope) } else { None }
    }

    fn span(&self, id: Id) -> Range<Id> {
        id..self.process.activities[id].end
    }
}

fn truths(condition: Option<Condition>, store: &Store) -> Vec<bool> {
    match condition {
        None => vec![true],
        Some(Condition::Constant(truth)) => vec![truth],
        Some(Condition::Shared(truth)) => vec![truth == store.shared],
        Some(Condition::Free(_)) => vec![false, true],
    }
}
