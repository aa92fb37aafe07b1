//! One page for a whole estate, which needs no other file. A user's text reaches it only as JSON.

mod contents;
mod estate;
mod excerpt;
mod findings;
mod report;
mod writing;

pub use contents::View;
pub use report::Report;
