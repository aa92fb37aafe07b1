//! What a rule claims about runs, and the result of model checking it. The serialised fields are the JSON format.

use serde::Serialize;

/// The `confirm` key of a rule.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    NeverRuns,
    NeverRead,
    UnsetRead,
    ReadRace,
    WriteRace,
    JoinFailure,
    Deadlock,
    MissingReply,
    MissingRequest,
    ConflictingRequest,
    CorrelationViolation,
    RivalReceives,
}

pub const CLAIMS: [(&str, Claim); 12] = [
    ("never-runs", Claim::NeverRuns),
    ("never-read", Claim::NeverRead),
    ("unset-read", Claim::UnsetRead),
    ("read-race", Claim::ReadRace),
    ("write-race", Claim::WriteRace),
    ("join-failure", Claim::JoinFailure),
    ("deadlock", Claim::Deadlock),
    ("missing-reply", Claim::MissingReply),
    ("missing-request", Claim::MissingRequest),
    ("conflicting-request", Claim::ConflictingRequest),
    ("correlation-violation", Claim::CorrelationViolation),
    ("rival-receives", Claim::RivalReceives),
];

#[derive(Clone, Serialize)]
pub struct Confirmation {
    pub outcome: Outcome,
    pub rests_on_bound: bool,
    /// The run that confirms or refutes the finding. Empty if the outcome has no witness.
    #[serde(flatten)]
    pub trace: Trace,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Confirmed,
    Refuted,
    Unknown,
    NotApplicable,
}

#[derive(Clone, Default, Serialize)]
pub struct Trace {
    #[serde(rename = "trace")]
    pub moments: Vec<Moment>,
    /// The moments from this index on repeat for ever.
    pub repeats_from: Option<usize>,
}

#[derive(Clone, Serialize)]
pub struct Moment {
    pub activity: Option<String>,
    pub element: String,
    /// The parallel pass, or the instance of an event handler, in which the event happens.
    pub instance: Option<String>,
    pub event: &'static str,
    pub detail: Option<String>,
    pub line: usize,
    pub column: usize,
}

impl Claim {
    /// Whether the claim is that no run does something. The other claims are that some run does.
    pub fn is_never(self) -> bool {
        matches!(self, Claim::NeverRuns | Claim::NeverRead)
    }
}

impl Confirmation {
    pub fn plain(outcome: Outcome) -> Self {
        Confirmation { outcome, rests_on_bound: false, trace: Trace::default() }
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(match self {
            Outcome::Confirmed => "confirmed",
            Outcome::Refuted => "refuted",
            Outcome::Unknown => "unknown",
            Outcome::NotApplicable => "not applicable",
        })
    }
}

/// The outcome and its grounds, in one line.
impl std::fmt::Display for Confirmation {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let how = match self.outcome {
            Outcome::Unknown if self.rests_on_bound => {
                return out.write_str("unknown, as --bound cut the search short");
            }
            Outcome::Unknown => ", as the search reached a limit",
            Outcome::NotApplicable => ", as the automaton cannot test this",
            _ if self.trace.moments.is_empty() => " by a search of all states",
            _ => " by a run",
        };
        write!(out, "{}{how}{}", self.outcome, if self.rests_on_bound { ", within the bound" } else { "" })
    }
}
