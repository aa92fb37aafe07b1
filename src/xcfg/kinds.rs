//! The kinds of node and of edge, and their names for users.

use crate::model::Cause;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Start,
    Copy,
    Response,
    Condition,
    Initialiser,
    Timer,
    Transition,
    SkipCondition,
    Trace,
    End,
    /// Control has reached the activity, which waits for its incoming links.
    Join,
    Skip,
    JoinFailure,
    /// Where the path that skipped an activity meets the path that ran it.
    Resume,
    /// A fault has stopped a scope or a parallel construct.
    Faulted,
    Declaration,
    Helper,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EdgeKind {
    Sequence,
    Choice,
    Concurrency,
    Compensation,
    Termination,
    /// Taken in place of completing the node, so without its writes.
    Fault,
    /// A fault edge that needs a weak assumption.
    Weak,
}

impl Role {
    /// Whether the node is a step of its activity, as opposed to a join, a merge, a declaration or the like.
    pub fn is_step(self) -> bool {
        use Role::*;
        matches!(
            self,
            Start | Copy | Response | Condition | Initialiser | Timer | Transition | SkipCondition | Trace | End
        )
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Role::Start => "start",
            Role::Copy => "copy",
            Role::Response => "response",
            Role::Condition => "condition",
            Role::Initialiser => "initialiser",
            Role::Timer => "timer",
            Role::Transition => "transition",
            Role::SkipCondition => "skip-condition",
            Role::Trace => "trace",
            Role::End => "end",
            Role::Join => "join",
            Role::Skip => "skip",
            Role::JoinFailure => "join-failure",
            Role::Resume => "resume",
            Role::Faulted => "faulted",
            Role::Declaration => "declaration",
            Role::Helper => "helper",
        }
    }
}

impl EdgeKind {
    pub fn of_fault(cause: Cause) -> Self {
        if cause == Cause::Weak { EdgeKind::Weak } else { EdgeKind::Fault }
    }

    pub fn name(self) -> &'static str {
        match self {
            EdgeKind::Sequence => "sequence",
            EdgeKind::Choice => "choice",
            EdgeKind::Concurrency => "concurrency",
            EdgeKind::Compensation => "compensation",
            EdgeKind::Termination => "termination",
            EdgeKind::Fault => "fault",
            EdgeKind::Weak => "weak",
        }
    }

    pub fn is_fault(self) -> bool {
        matches!(self, EdgeKind::Fault | EdgeKind::Weak)
    }
}
