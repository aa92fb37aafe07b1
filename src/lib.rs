//! Finds data-flow defects, deadlocks and dead code in BPEL processes.
//!
//! The library audits text in memory, with the same rules as the `bpel-audit` command.
//!
//! ```
//! use bpel_audit::{Auditor, Options, Severity};
//!
//! let process = r#"
//!     <process name="Quote" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable"
//!         xmlns:xsd="http://www.w3.org/2001/XMLSchema">
//!       <variables><variable name="price" type="xsd:int"/></variables>
//!       <sequence>
//!         <receive partnerLink="client" operation="quote" createInstance="yes"/>
//!         <reply name="Answer" partnerLink="client" operation="quote" variable="price"/>
//!       </sequence>
//!     </process>"#;
//!
//! let report = Auditor::new(Options::default())?.audit(process)?;
//!
//! let finding = &report.findings[0];
//! assert_eq!((finding.rule.as_str(), finding.severity), ("uninitialized-read", Severity::Error));
//! assert_eq!((finding.activity.as_deref(), finding.line), (Some("Answer"), 7));
//! # Ok::<(), bpel_audit::Error>(())
//! ```
#![warn(missing_docs)]

mod api;
mod audit;
mod bvm;
mod cli;
mod datalog;
mod experiment;
mod facts;
mod jobs;
mod limits;
mod model;
mod report;
mod sorting;
mod syntax;
mod xcfg;

pub use api::{Auditor, Error, Finding, Options, Report, Severity};
// For this package's own binary. It may change in any release.
#[doc(hidden)]
pub use cli::run;
