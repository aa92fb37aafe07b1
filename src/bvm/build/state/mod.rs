//! What the builder keeps for each of its concerns.

pub mod escape;
pub mod frames;
pub mod lane;
pub mod listeners;
pub mod observed;
pub mod outcomes;
pub mod routines;
