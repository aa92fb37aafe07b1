//! An arrow between two boxes.

use crate::xcfg::ConstructId;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Arrow {
    /// `link` or `data`.
    pub(super) class: &'static str,
    pub(super) from: ConstructId,
    pub(super) to: ConstructId,
    pub(super) title: String,
}
