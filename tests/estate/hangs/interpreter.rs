//! Runs an estate in every possible way, by rewriting what each process has left to do. It shares nothing with the
//! tool.

use std::collections::{BTreeSet, HashSet};

use super::generate::{Activity, EMPTY, Estate};

/// A reply to an operation has its number plus this.
const REPLY: u32 = 1000;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Instance {
    Unborn,
    Running(Activity),
    Ended,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    instances: Vec<Instance>,
    /// The operations that have been sent and not taken, sorted.
    messages: Vec<u32>,
}

#[derive(Clone, Copy)]
enum Effect {
    None,
    Open(usize),
    Put(u32),
    Take(u32),
}

enum Rest {
    Left(Activity),
    Fault,
    Exit,
}

/// For each state in which nothing can move and some instance has not ended, the names of what waits.
pub fn hangs(estate: &Estate) -> BTreeSet<BTreeSet<String>> {
    let mut instances = vec![Instance::Unborn; estate.len()];
    instances[0] = Instance::Running(estate[0].1.clone());
    let (mut pending, mut seen, mut hangs) =
        (vec![State { instances, messages: Vec::new() }], HashSet::new(), BTreeSet::new());
    while let Some(state) = pending.pop() {
        let (mut successors, mut waiting) = (Vec::new(), BTreeSet::new());
        for (index, instance) in state.instances.iter().enumerate() {
            let Instance::Running(activity) = instance else { continue };
            let moves = if *activity == EMPTY {
                vec![(Effect::None, Rest::Exit)]
            } else {
                moves(activity, &state, &mut waiting)
            };
            successors.extend(moves.into_iter().map(|(effect, rest)| after(&state, index, effect, rest, estate)));
        }
        hangs.extend((successors.is_empty() && !waiting.is_empty()).then_some(waiting));
        pending.extend(successors.into_iter().filter(|it| seen.insert(it.clone())));
    }
    hangs
}

fn after(state: &State, index: usize, effect: Effect, rest: Rest, estate: &Estate) -> State {
    let mut next = state.clone();
    next.instances[index] = if let Rest::Left(rest) = rest { Instance::Running(rest) } else { Instance::Ended };
    match effect {
        Effect::None => {}
        Effect::Open(child) => next.instances[child] = Instance::Running(estate[child].1.clone()),
        Effect::Put(message) => next.messages.push(message),
        Effect::Take(message) => _ = next.messages.remove(state.messages.binary_search(&message).unwrap()),
    }
    next.messages.sort_unstable();
    next
}

fn moves(activity: &Activity, state: &State, waiting: &mut BTreeSet<String>) -> Vec<(Effect, Rest)> {
    let only = |effect, rest: &Activity| vec![(effect, Rest::Left(rest.clone()))];
    let mut inside = |all: &[Activity], at: usize, rebuild: fn(Vec<Activity>) -> Activity| -> Vec<_> {
        let replaced = |new: Activity| {
            let parts =
                Vec::from_iter([&all[..at], &[new], &all[at + 1..]].concat().into_iter().filter(|it| *it != EMPTY));
            if parts.is_empty() { EMPTY } else { rebuild(parts) }
        };
        let own = if all[at] == EMPTY { only(Effect::None, &EMPTY) } else { moves(&all[at], state, waiting) };
        own.into_iter()
            .map(|(effect, rest)| (effect, if let Rest::Left(it) = rest { Rest::Left(replaced(it)) } else { rest }))
            .collect()
    };
    match activity {
        Activity::Sequence(all) => inside(all, 0, Activity::Sequence),
        Activity::Flow(all) => (0..all.len()).flat_map(|at| inside(all, at, Activity::Flow)).collect(),
        Activity::Either(two) => two.iter().flat_map(|it| only(Effect::None, it)).collect(),
        Activity::Guarded(two) => {
            let guarded = |(effect, rest)| match rest {
                Rest::Left(body) if body != EMPTY => {
                    (effect, Rest::Left(Activity::Guarded(Box::new([body, two[1].clone()]))))
                }
                Rest::Fault => (effect, Rest::Left(two[1].clone())),
                other => (effect, other),
            };
            moves(&two[0], state, waiting).into_iter().map(guarded).collect()
        }
        Activity::Open(child) => only(Effect::Open(*child), &EMPTY),
        Activity::Send(_, operation) => only(Effect::Put(*operation), &EMPTY),
        Activity::Reply(_, operation) => only(Effect::Put(REPLY + operation), &EMPTY),
        Activity::Call(to, it) => {
            only(Effect::Put(*it), &Activity::Wait(REPLY + it, *to, vec![(REPLY + it, EMPTY)], None))
        }
        Activity::Wait(name, from, options, alarm) => {
            waiting.insert(name.checked_sub(REPLY).map_or(format!("wait{name}"), |it| format!("call{it}")));
            let ready = options
                .iter()
                .filter(|(it, _)| state.messages.contains(it))
                .flat_map(|(it, body)| only(Effect::Take(*it), body));
            let mut moves: Vec<_> = ready.chain(alarm.iter().flat_map(|body| only(Effect::None, body))).collect();
            // A synchronous call of an instance that is not running fails.
            let fails = *name >= REPLY && moves.is_empty() && !matches!(state.instances[*from], Instance::Running(_));
            moves.extend(fails.then_some((Effect::None, Rest::Fault)));
            moves
        }
        Activity::Outside => vec![(Effect::None, Rest::Left(EMPTY)), (Effect::None, Rest::Fault)],
        Activity::Exit => vec![(Effect::None, Rest::Exit)],
        Activity::Throw => vec![(Effect::None, Rest::Fault)],
    }
}
