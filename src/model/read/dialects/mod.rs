//! What vendors add to BPEL, one file each.

pub mod abstract_process;
mod detection;
mod dialect;
pub mod ibm;
pub mod ode;
pub mod open_esb;
pub mod oracle;
mod people;

pub use detection::{declared_namespaces, detect_profile, leniency, of};
