//! The extended control flow graph, and whether two nodes are ordered, mutually exclusive or concurrent.
//!
//! It is an and-or graph. An ordinary node is reached over any one edge, while a gate needs both of its inputs.
//! Gates and the other helper nodes carry the analyses, and are hidden from the edges that users see.

mod bounds;
mod choosing;
mod decision;
mod epochs;
mod graph;
mod ids;
mod kinds;
mod lanes;
mod lower;
mod numbering;
mod order;
mod pending;
mod schedule;
mod tracking;
mod visits;

pub use decision::{DecisionId, Term, TermId};
pub use graph::*;
pub use ids::{ConstructId, NodeId};
pub use kinds::{EdgeKind, Role};
pub use lanes::Lane;
pub use lower::lower;
pub use order::Order;
pub use pending::Pending;
pub use schedule::Schedule;
pub use tracking::{Lifetimes, Tracking};
