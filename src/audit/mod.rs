//! Runs the chosen rules on the facts, and turns their tuples into findings.

mod analysis;
mod assumptions;
mod auditor;
pub mod baseline;
mod chain;
pub mod comparison;
mod confirmation;
mod coverage;
pub mod data_flow;
pub mod expectations;
pub mod explanation;
mod findings;
mod fingerprint;
mod fingerprinting;
pub mod lineage;
mod merging;
mod outcome;
mod places;
mod precision;
mod relocation;
mod rules;
pub mod sources;
pub mod stack;
mod steps;
pub mod suppression;
mod timings;
mod tuple;
mod underlines;

pub use analysis::{Analysis, Engine};
pub use auditor::Auditor;
pub use confirmation::{Claim, Confirmation, Moment, Outcome, Trace};
pub use findings::collect as findings;
pub use outcome::{
    Audit, Consequence, Coverage, Finding, NotUnderstood, Place, Related, RelatedKind, Severity, Withheld,
};
pub use rules::{PROPERTIES, Preset, Rule, RuleSet};
pub use timings::Timings;
