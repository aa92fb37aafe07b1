//! Which catch gets which fault.

use super::fault::{Fault, Raiser};
use super::process::Catch;
use super::variable::Content;
use crate::syntax::QName;

#[derive(Clone, PartialEq)]
pub enum FaultClass {
    Named(Fault),
    /// Whatever a partner answers, declared or not, apart from the names that have been caught on the way.
    AnyBut(Vec<QName>),
    /// A partner's fault of this name, with any data or none.
    Called(QName),
    /// One that the engine raises on its own, such as selectionFailure.
    Engine,
}

impl FaultClass {
    pub const ANY: FaultClass = FaultClass::AnyBut(Vec::new());
}

/// Whether something happens on an ordinary run, or only under a weak assumption.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Strong,
    Weak,
}

/// Where the faults of one class go in a scope.
pub struct Dispatch {
    /// Indices of catches, each with what it takes to get there.
    pub catches: Vec<(usize, Cause)>,
    /// The way to the default handler, if some get past every catch. With no way at all, the process exits.
    pub default: Option<Cause>,
}

pub fn dispatch(class: &FaultClass, catches: &[Catch], exits_on_standard_fault: bool) -> Dispatch {
    let exits = |raiser, name: &str| exits_on_standard_fault && raiser == Raiser::Standard && name != "joinFailure";
    let mut candidates: Vec<_> =
        (0..catches.len()).filter_map(|index| Some((fit(class, &catches[index])?, index))).collect();
    candidates.retain(|&(_, index)| {
        catches[index].name.as_ref().is_none_or(|name| !exits(catches[index].raiser, &name.local))
    });
    candidates.sort_by_key(|(fit, index)| (fit.rank, *index));

    let mut dispatch = Dispatch { catches: Vec::new(), default: Some(Cause::Strong) };
    if matches!(class, FaultClass::Named(fault) if exits(fault.raiser, &fault.name.local)) {
        return Dispatch { default: None, ..dispatch };
    }
    for (fit, index) in candidates {
        let Some(remaining) = dispatch.default else { break };
        dispatch.catches.push((index, if fit.chance == Chance::Unlikely { Cause::Weak } else { remaining }));
        dispatch.default = match fit.chance {
            Chance::Certain => None,
            Chance::Likely => Some(Cause::Weak),
            Chance::Possible | Chance::Unlikely => Some(remaining),
        };
    }
    dispatch
}

/// The class of what a catch has caught, for a rethrow.
pub fn narrowed(class: &FaultClass, catch: &Catch) -> FaultClass {
    match (class, catch.name.clone(), catch.data.clone()) {
        (FaultClass::Named(_), ..) | (_, None, _) | (FaultClass::Engine, _, None) => class.clone(),
        (_, Some(name), None) => FaultClass::Called(name),
        (_, Some(name), data) => FaultClass::Named(Fault { name, data, raiser: catch.raiser }),
    }
}

/// The class of what gets past the catches that name a fault.
pub fn remaining(class: &FaultClass, catches: &[Catch]) -> FaultClass {
    let FaultClass::AnyBut(caught) = class else { return class.clone() };
    let names = catches.iter().filter(|catch| catch.data.is_none()).filter_map(|catch| catch.name.as_ref());
    let mut caught: Vec<_> = caught.iter().chain(names).cloned().collect();
    caught.sort();
    caught.dedup();
    FaultClass::AnyBut(caught)
}

struct Fit {
    /// The standard's order of preference.
    rank: u8,
    chance: Chance,
}

#[derive(Clone, Copy, PartialEq)]
enum Chance {
    Certain,
    /// Not catching it would need a weak assumption.
    Likely,
    Possible,
    Unlikely,
}

fn fit(class: &FaultClass, catch: &Catch) -> Option<Fit> {
    let rank = match (&catch.name, &catch.data) {
        (Some(_), Some(_)) => 0,
        (Some(_), None) => 1,
        (None, Some(_)) => 2,
        (None, None) => return Some(Fit { rank: 3, chance: Chance::Certain }),
    };
    let chance = match class {
        // In 1.1 a fault with data gets past a catch without.
        FaultClass::AnyBut(caught) if catch.name.as_ref().is_some_and(|name| caught.contains(name)) => {
            catch.data.as_ref().map(|_| Chance::Unlikely)?
        }
        FaultClass::AnyBut(_) if matches!(catch.raiser, Raiser::Standard | Raiser::OwnService) => Chance::Unlikely,
        FaultClass::Called(called) if catch.name.as_ref().is_some_and(|name| name != called) => return None,
        FaultClass::Called(_) if catch.data.is_none() => Chance::Certain,
        FaultClass::Engine if !catch.raiser.is_engine() => return None,
        FaultClass::AnyBut(_) | FaultClass::Called(_) | FaultClass::Engine => Chance::Possible,
        FaultClass::Named(fault) if catch.name.as_ref().is_some_and(|name| *name != fault.name) => return None,
        FaultClass::Named(fault) => match (&fault.data, &catch.data) {
            (_, None) => Chance::Certain,
            (None, Some(_)) if catch.name.is_some() && catch.is_legacy => Chance::Certain,
            // Engines attach data of their own to their faults.
            (None, Some(_)) if catch.name.is_some() && fault.raiser.is_engine() => Chance::Possible,
            (None, Some(_)) => return None,
            (Some(thrown), Some(wanted)) => data_fit(thrown, wanted)?,
        },
    };
    Some(Fit { rank, chance })
}

fn data_fit(thrown: &Content, wanted: &Content) -> Option<Chance> {
    match (thrown, wanted) {
        (Content::Unknown, _) | (_, Content::Unknown) => Some(Chance::Likely),
        _ if thrown == wanted => Some(Chance::Certain),
        // A message of one part is also caught by the element of that part.
        (Content::Message { parts, .. }, Content::Element(_)) if parts.as_ref().is_none_or(|it| it.len() == 1) => {
            Some(Chance::Likely)
        }
        _ => None,
    }
}
