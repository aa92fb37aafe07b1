//! Which catch gets which fault.

use rustc_hash::FxHashSet;

use super::assumptions::{Assumptions, Cause};
use super::fault::{Fault, Raiser};
use super::policies::Recovery;
use super::process::{Catch, Process, Scope, Step};
use super::variable::Content;
use crate::sorting::{Arrange, distinct};
use crate::syntax::QName;

#[derive(Clone, PartialEq)]
pub enum FaultClass {
    Named(Fault),
    /// Any fault from a partner, declared or not, except for those that were caught or held back earlier.
    AnyBut(Vec<Taken>),
    /// A partner's fault of this name, with any data or none.
    Called(QName),
    /// A fault that the engine raises on its own, such as selectionFailure.
    Engine,
}

/// A name whose faults have been taken out of a class: all of them, or only those with some kind of data.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Taken {
    name: QName,
    needs_data: bool,
}

impl FaultClass {
    pub const ANY: FaultClass = FaultClass::AnyBut(Vec::new());
}

/// The fault classes of an invoke that can reach the handlers. One that a fault policy holds back is weak: it gets
/// through only if, say, an operator rethrows it.
pub fn faults_of_invoke(request: &Step, process: &Process) -> Vec<(FaultClass, Cause)> {
    let link = request.operation.as_ref().map(|it| &process.channels[it.partner_link.0 as usize]);
    let recoveries = link.map_or(&[][..], |link| &link.recoveries);
    let names = distinct(recoveries.iter().filter_map(|it| it.fault.as_ref()));
    let (held, passed): (Vec<_>, Vec<_>) = names.into_iter().partition(|it| Recovery::hold_back(recoveries, Some(it)));
    let called = |names: &[&QName], cause| Vec::from_iter(names.iter().map(|&it| (FaultClass::Called(*it), cause)));
    if Recovery::hold_back(recoveries, None) {
        return [called(&passed, Cause::Firm), vec![(FaultClass::ANY, Cause::Weak)]].concat();
    }
    let taken = held.iter().map(|&&name| Taken { name, needs_data: false }).collect();
    [vec![(FaultClass::AnyBut(taken), Cause::Firm)], called(&held, Cause::Weak)].concat()
}

/// Where the faults of one class go in a scope.
pub struct Dispatch {
    /// The indices of the catches that may get the fault, each with whether that needs a weak assumption.
    pub catches: Vec<(usize, Cause)>,
    /// Set if the fault can pass every catch and reach the default handler. If it is None and `catches` is empty, the
    /// process exits.
    pub default: Option<Cause>,
}

pub fn dispatch(class: &FaultClass, scope: &Scope, assumptions: &Assumptions) -> Dispatch {
    let (catches, exits_on_standard_fault) = (&scope.catches, scope.exits_on_standard_fault);
    let exits = |raiser, name: &str| exits_on_standard_fault && raiser == Raiser::Standard && name != "joinFailure";
    let mut candidates: Vec<_> =
        (0..catches.len()).filter_map(|index| Some((fit(class, &catches[index], assumptions)?, index))).collect();
    candidates.retain(|&(_, index)| {
        catches[index].name.as_ref().is_none_or(|name| !exits(catches[index].raiser, &name.local))
    });
    candidates.arrange_by_key(|(fit, index)| (fit.rank, fit.distance, *index));

    let mut dispatch = Dispatch { catches: Vec::new(), default: Some(Cause::Firm) };
    if matches!(class, FaultClass::Named(fault) if exits(fault.raiser, &fault.name.local)) {
        return Dispatch { default: None, ..dispatch };
    }
    for (fit, index) in candidates {
        let Some(remaining) = dispatch.default else { break };
        let weak_if = |cases: &FxHashSet<String>, case| if cases.contains(case) { Cause::Weak } else { remaining };
        let (caught, missed) = match fit.case {
            Case::Certain => (remaining, None),
            Case::Open(case) => {
                (weak_if(&assumptions.weakly_caught, case), Some(weak_if(&assumptions.weakly_missed, case)))
            }
        };
        dispatch.catches.push((index, caught));
        dispatch.default = missed;
    }
    dispatch
}

/// The class of what a catch has caught, for a rethrow.
pub fn narrowed(class: &FaultClass, catch: &Catch) -> FaultClass {
    match (class, catch.name, catch.data.clone()) {
        (FaultClass::Named(_), ..) | (_, None, _) | (FaultClass::Engine, _, None) => class.clone(),
        (_, Some(name), None) => FaultClass::Called(name),
        (_, Some(name), data) => FaultClass::Named(Fault { name, data, elements: None, raiser: catch.raiser }),
    }
}

/// The class of the faults that are left once the catches with a name have taken theirs.
pub fn remaining(class: &FaultClass, catches: &[Catch]) -> FaultClass {
    let FaultClass::AnyBut(earlier) = class else { return class.clone() };
    let own = catches.iter().filter_map(|catch| Some(Taken { name: catch.name?, needs_data: catch.data.is_some() }));
    let mut taken: Vec<_> = earlier.iter().copied().chain(own).collect();
    taken.arrange();
    taken.dedup_by_key(|it| it.name);
    FaultClass::AnyBut(taken)
}

struct Fit {
    /// The standard's order of preference.
    rank: u8,
    /// Breaks ties of rank: the data's own type comes first, then its element, then each substitution group head.
    distance: usize,
    case: Case,
}

enum Case {
    Certain,
    /// The catch may or may not get the fault. The string is a value of `CatchCase` in `rules/lib/faults.dl`.
    Open(&'static str),
}

fn fit(class: &FaultClass, catch: &Catch, assumptions: &Assumptions) -> Option<Fit> {
    let rank = match (&catch.name, &catch.data) {
        (Some(_), Some(_)) => 0,
        (Some(_), None) => 1,
        (None, Some(_)) => 2,
        (None, None) => return Some(Fit { rank: 3, distance: 0, case: Case::Certain }),
    };
    let mut distance = 0;
    let case = match class {
        // A fault gets past a catch for other data, and in 1.1 one with data gets past a catch that has no variable.
        FaultClass::AnyBut(taken) if let Some(taken) = taken.iter().find(|it| Some(it.name) == catch.name) => {
            (taken.needs_data || catch.data.is_some()).then_some(Case::Open("partner-again"))?
        }
        FaultClass::AnyBut(_) if catch.raiser == Raiser::Standard => Case::Open("partner-standard"),
        FaultClass::AnyBut(_) if catch.raiser == Raiser::OwnService => Case::Open("partner-own"),
        FaultClass::Called(called) if catch.name.as_ref().is_some_and(|name| name != called) => return None,
        FaultClass::Called(_) if catch.data.is_none() => Case::Certain,
        FaultClass::Engine if !catch.raiser.is_engine() || catch.raiser == Raiser::Timeout => return None,
        FaultClass::AnyBut(_) | FaultClass::Called(_) => Case::Open("partner"),
        FaultClass::Engine => Case::Open("engine"),
        FaultClass::Named(fault) if catch.name.as_ref().is_some_and(|name| *name != fault.name) => return None,
        FaultClass::Named(fault) => match (&fault.data, &catch.data) {
            (_, None) => Case::Certain,
            (None, Some(_)) if catch.name.is_some() && catch.is_legacy => Case::Certain,
            // Engines attach data of their own to their faults.
            (None, Some(_)) if catch.name.is_some() && fault.raiser.is_engine() => Case::Open("engine-data"),
            (None, Some(_)) => return None,
            (Some(Content::Unknown), _) | (_, Some(Content::Unknown)) => Case::Open("unknown-data"),
            (thrown, wanted) if thrown == wanted => Case::Certain,
            (Some(thrown), Some(Content::Element(wanted))) => {
                let level = fault.elements.as_ref().map(|all| all.iter().position(|element| element == wanted));
                if !assumptions.takes_first_catch {
                    distance = 1 + level.flatten().unwrap_or_default();
                }
                match level {
                    Some(Some(level)) if level == 0 || !assumptions.takes_first_catch => Case::Certain,
                    None if may_wrap_an_element(thrown) => Case::Open("part-data"),
                    _ => return None,
                }
            }
            _ => return None,
        },
    };
    Some(Fit { rank, distance, case })
}

fn may_wrap_an_element(data: &Content) -> bool {
    matches!(data, Content::Message { parts, .. } if parts.as_ref().is_none_or(|parts| parts.len() == 1))
}
