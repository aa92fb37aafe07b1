//! Finds data-flow defects, deadlocks and dead code in BPEL processes.
//!
//! The supported interface is the `bpel-audit` command. `docs/architecture.md` describes the modules.

mod audit;
mod bpel;
mod bvm;
mod cli;
mod datalog;
mod experiment;
mod facts;
mod report;
mod source;
mod xcfg;

// For this package's own binary and benchmarks. They may change in any release.
#[doc(hidden)]
pub use {audit::stages, cli::Disk, cli::run};
