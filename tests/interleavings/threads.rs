//! What is left of a run: steps in sequence and side by side, and how a fault cuts through them.

use crate::random::model::{Fault, Id};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Op {
    /// Waits for the links.
    Turn,
    Enter,
    Respond,
    Test,
    /// Evaluates the transition condition of this source.
    Evaluate(usize),
    SetLinks,
    Arm,
    Alarm,
    Disarm,
    Complete,
    Catch,
    Reraise,
    Terminate,
    /// Compensates the scope's children.
    Undo,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Run {
    Done,
    /// One step of an activity, with the fault that is being handled around it.
    Do(Op, Id, Option<Fault>),
    Then(Box<Run>, Box<Run>),
    Both(Box<Run>, Box<Run>),
    /// The body of a scope.
    Guard(Id, Box<Run>),
    Isolated(Box<Run>),
    /// A fault handler, which is left to finish.
    Handling(Box<Run>),
    /// What runs after termination. Its faults go nowhere.
    Dying(Box<Run>),
}

#[derive(Clone)]
pub enum Outcome {
    Next(Run),
    Fault(Fault),
}

/// A fault on its way out, with what must finish before it is handled.
type Raised = (Fault, Run);

impl Run {
    pub fn then(first: Run, second: Run) -> Run {
        Run::pair(first, second, Run::Then)
    }

    pub fn both(left: Run, right: Run) -> Run {
        Run::pair(left, right, Run::Both)
    }

    fn pair(one: Run, other: Run, make: fn(Box<Run>, Box<Run>) -> Run) -> Run {
        match (one, other) {
            (Run::Done, only) | (only, Run::Done) => only,
            (one, other) => make(Box::new(one), Box::new(other)),
        }
    }

    fn inside(self, wrap: impl FnOnce(Box<Run>) -> Run) -> Run {
        if self == Run::Done { self } else { wrap(Box::new(self)) }
    }

    /// The steps that are next in their thread.
    pub fn ready(&self) -> Vec<(Op, Id, Option<Fault>)> {
        match self {
            Run::Done => Vec::new(),
            Run::Do(op, id, caught) => vec![(*op, *id, *caught)],
            Run::Both(left, right) => [left.ready(), right.ready()].concat(),
            Run::Then(inner, _)
            | Run::Guard(_, inner)
            | Run::Isolated(inner)
            | Run::Handling(inner)
            | Run::Dying(inner) => inner.ready(),
        }
    }

    pub fn is_locked(&self) -> bool {
        match self {
            Run::Done | Run::Do(..) => false,
            Run::Isolated(_) => true,
            Run::Both(left, right) => left.is_locked() || right.is_locked(),
            Run::Then(inner, _) | Run::Guard(_, inner) | Run::Handling(inner) | Run::Dying(inner) => inner.is_locked(),
        }
    }

    /// The run after the ready step with this index. None once a fault has left the process.
    pub fn advanced(&self, index: usize, outcome: Outcome) -> Option<Run> {
        self.replace(index, outcome).ok()
    }

    fn replace(&self, index: usize, outcome: Outcome) -> Result<Run, Raised> {
        match (self, outcome) {
            (Run::Done | Run::Do(..), Outcome::Next(next)) => Ok(next),
            (Run::Done | Run::Do(..), Outcome::Fault(fault)) => Err((fault, Run::Done)),
            (Run::Then(first, rest), outcome) => Ok(Run::then(first.replace(index, outcome)?, *rest.clone())),
            (Run::Both(left, right), outcome) => {
                let stopping = |other: &Run, (fault, cleanup)| (fault, Run::both(cleanup, other.terminated()));
                Ok(match index.checked_sub(left.ready().len()) {
                    None => Run::both(left.replace(index, outcome).map_err(|it| stopping(right, it))?, *right.clone()),
                    Some(index) => {
                        Run::both(*left.clone(), right.replace(index, outcome).map_err(|it| stopping(left, it))?)
                    }
                })
            }
            (Run::Guard(scope, body), outcome) => Ok(match body.replace(index, outcome) {
                Ok(body) => body.inside(|body| Run::Guard(*scope, body)),
                Err((fault, cleanup)) => {
                    Run::then(cleanup, Run::Do(Op::Catch, *scope, Some(fault))).inside(Run::Handling)
                }
            }),
            (Run::Isolated(inner), outcome) => match inner.replace(index, outcome) {
                Ok(inner) => Ok(inner.inside(Run::Isolated)),
                Err((fault, cleanup)) => Err((fault, cleanup.inside(Run::Isolated))),
            },
            (Run::Handling(inner), outcome) => Ok(inner.replace(index, outcome)?.inside(Run::Handling)),
            (Run::Dying(inner), outcome) => {
                Ok(inner.replace(index, outcome).unwrap_or_else(|(_, cleanup)| cleanup).inside(Run::Dying))
            }
        }
    }

    fn terminated(&self) -> Run {
        match self {
            Run::Done | Run::Do(..) => Run::Done,
            Run::Then(first, _) => first.terminated(),
            Run::Both(left, right) => Run::both(left.terminated(), right.terminated()),
            Run::Guard(scope, body) => {
                Run::then(body.terminated(), Run::Do(Op::Terminate, *scope, None)).inside(Run::Dying)
            }
            Run::Isolated(inner) => inner.terminated().inside(Run::Isolated),
            Run::Handling(inner) | Run::Dying(inner) => Run::Dying(inner.clone()),
        }
    }
}
