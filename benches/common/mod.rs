//! Runs a program, and says what that took.

use std::io::read_to_string;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

pub const BINARY: &str = env!("CARGO_BIN_EXE_bpel-audit");

#[allow(dead_code, reason = "each benchmark uses a part of this")]
pub struct Usage {
    pub cpu: Duration,
    pub elapsed: Duration,
    pub megabytes: u64,
    pub status: ExitStatus,
    pub stderr: String,
}

/// None if the program is not installed.
pub fn run(command: &mut Command) -> Option<Usage> {
    let started = Instant::now();
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().ok()?;
    let (stderr, used) = (read_to_string(child.stderr.take()?).unwrap_or_default(), child.wait4().ok()?);
    let (cpu, megabytes) = (used.rusage.utime + used.rusage.stime, used.rusage.maxrss >> 20);
    Some(Usage { cpu, elapsed: started.elapsed(), megabytes, status: used.status, stderr })
}
