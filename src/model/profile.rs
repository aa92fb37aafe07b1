//! The engine that a process is written for.

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Profile {
    /// The text of the standard
    Standard,
    /// Oracle SOA Suite
    Oracle,
    /// Apache ODE and WSO2 BPS
    Ode,
}

/// What an engine that has no profile lets pass.
#[derive(Clone, Copy, Hash)]
pub struct Leniency {
    /// Every copy creates the path of its destination.
    pub creates_paths: bool,
    /// A step without a prefix finds an element of any namespace.
    pub matches_bare_steps: bool,
    /// As a condition, an element of type `boolean` has its value, and is not true just because it exists.
    pub tests_booleans_by_value: bool,
}

impl Profile {
    pub fn name(self) -> &'static str {
        match self {
            Profile::Standard => "standard",
            Profile::Oracle => "oracle",
            Profile::Ode => "ode",
        }
    }
}
