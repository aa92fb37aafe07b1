//! The back end for `build.rs`: Rust source for the inputs of a program, and ascent programs for its files.

mod clause;
mod inputs;
mod programs;

pub use inputs::inputs;
pub use programs::programs;
