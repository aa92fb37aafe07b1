//! Runs rules on the descriptors of an estate and on the summaries of its processes.

mod analysis;
mod auditing;
mod ownership;
mod survey;

pub use analysis::EstateAnalysis;
pub use survey::{Scope, Survey};
