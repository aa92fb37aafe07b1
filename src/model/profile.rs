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

impl Profile {
    pub fn name(self) -> &'static str {
        match self {
            Profile::Standard => "standard",
            Profile::Oracle => "oracle",
            Profile::Ode => "ode",
        }
    }
}
